"""How Recommender's RMSE on validation data, with one setting varied at a time.

    python benchmarks/tuning.py

The validation ratings are cut from the training part of the MovieLens split that `accuracy.py`
uses. Its test part is never looked at here. A star marks the value that Recommender has.
"""

import pandas as pd
from accuracy import show

import cflesson as cf

SEEDS = (1, 2)
CHOICES = {
    "k": (10, 40, 80),
    "shrinkage": (25, 100, 400),
    "damping": (0, 0.1, 0.3, 1),
}


def variants(setting):
    """A Recommender for each value of `setting`, by name."""
    models = {}
    for value in CHOICES[setting]:
        model = cf.Recommender()
        star = " *" if getattr(model, setting) == value else ""
        setattr(model, setting, value)
        models[f"{setting} = {value}{star}"] = model
    return models


def validated(models, train):
    splits = (cf.random_split(train, seed=seed) for seed in SEEDS)
    tables = [cf.compare(models, *split, ranking=False, baselines=False) for split in splits]
    return pd.concat(tables).groupby("model", sort=False).mean()[["rmse"]]


def main():
    train, _ = cf.random_split(cf.datasets.movielens())
    models = {name: model for setting in CHOICES for name, model in variants(setting).items()}
    show(validated(models, train), "Setting")


if __name__ == "__main__":
    main()
