"""Neighbourhood collaborative filtering, with plain pandas in and out.

Start with `formulas.py`. It has every similarity measure and both prediction formulas, written
out as in the lessons, and then a whole predictor made of them. `knn.py` has the same predictors
as models, and `evaluation.py` scores them. Names that start with `_` are there for speed and for
checking input: you do not need them to understand the method.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
