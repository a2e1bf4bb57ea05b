"""How Recommender's settings score on validation data, one setting varied at a time.

    python benchmarks/tuning.py

The validation ratings are cut from the training part of the MovieLens split that `accuracy.py`
uses. Its test part is never looked at here. A star marks the value that Recommender has.
"""

import pandas as pd
from accuracy import show

import cflesson as cf

SEEDS = (1, 2)
CHOICES = {
    "k": (10, 20, 40, 80),
    "shrinkage": (25, 100, 400),
    "damping": (0, 0.1, 0.3, 1),
    "voters": (20, 40, 60, 100, 200),
    "indifference": (0, 0.1, 0.2, 0.3),
}


def main():
    models = {}
    for setting, values in CHOICES.items():
        for value in values:
            model = cf.Recommender()
            star = " *" if getattr(model, setting) == value else ""
            setattr(model, setting, value)
            models[f"{setting} = {value}{star}"] = model
    train, _ = cf.random_split(cf.datasets.movielens())
    tables = [
        cf.compare(models, *cf.random_split(train, seed=seed), baselines=False) for seed in SEEDS
    ]
    show(pd.concat(tables).groupby("model", sort=False).mean()[["rmse", "ndcg@10"]], "Setting")


if __name__ == "__main__":
    main()
