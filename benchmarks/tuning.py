"""How Recommender's settings score on validation data, one setting varied at a time.

    python benchmarks/tuning.py

The validation ratings are cut from the training part of the MovieLens split that `accuracy.py`
uses. Its test part is never looked at here. A star marks the value that Recommender has.
"""

import pandas as pd
from accuracy import LIKED, show

import cflesson as cf

SEEDS = (1, 2)
CHOICES = {
    "k": (10, 40, 80),
    "shrinkage": (25, 100, 400),
    "damping": (0, 0.1, 0.3, 1),
    "voters": (40, 60, 100, 200),
    "indifference": (0, 0.1, 0.2),
    "discount": (0, 0.5, 0.8, 1),
    "crowd": (0, 2, 8, 32),
}
REVEALED = (3, 5, 10)


def variants(setting):
    """A Recommender for each value of `setting`, by name."""
    models = {}
    for value in CHOICES[setting]:
        model = cf.Recommender()
        star = " *" if getattr(model, setting) == value else ""
        setattr(model, setting, value)
        models[f"{setting} = {value}{star}"] = model
    return models


def for_newcomers(model, train):
    """Lists for a quarter of the users, left out of the fit, from a few of their ratings."""
    new = train["user"] % 4 == 0
    model.fit(train[~new])
    counts = train.loc[~new, "item"].value_counts()
    people = train[new & train["item"].isin(counts.index)].sample(frac=1, random_state=0)
    rows = []
    for _, own in people.groupby("user"):
        ratings = own.set_index("item")["rating"]
        for n in REVEALED:
            top, rest = model.recommend_for(ratings.iloc[:n]), ratings.iloc[n:]
            famous = top["item"].isin(counts.index[:20]).mean()
            gain = cf.ndcg_at(top, rest.index[rest >= LIKED])
            rows.append({f"ndcg@10, {n:2} ratings": gain, "share from the 20 most rated": famous})
    return pd.DataFrame(rows).mean().sort_index()


def validated(models, train):
    splits = (cf.random_split(train, seed=seed) for seed in SEEDS)
    tables = [cf.compare(models, *split, baselines=False) for split in splits]
    return pd.concat(tables).groupby("model", sort=False).mean()[["rmse", "ndcg@10"]]


def main():
    train, _ = cf.random_split(cf.datasets.movielens())
    models = {name: model for setting in CHOICES for name, model in variants(setting).items()}
    show(validated(models, train), "Setting")
    models = {"most popular": cf.MostPopular(), **variants("crowd")}
    show(validated(models, train.sample(frac=1 / 8, random_state=1)), "An eighth of the ratings")
    models = {"most popular": cf.MostPopular(), **variants("discount")}
    show(pd.DataFrame({name: for_newcomers(m, train) for name, m in models.items()}).T, "Newcomers")


if __name__ == "__main__":
    main()
