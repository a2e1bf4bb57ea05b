"""The fast engine behind the models: sparse ratings, worked on a block at a time.

It gives the results of `recsys/formulas.py`, and is tested against them.
"""
