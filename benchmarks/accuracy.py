"""Recommender's accuracy: against Surprise and implicit, and on data that it was not tuned on.

    python benchmarks/accuracy.py [--peers peers/bin/python] [--ratings FILE]

Every split is a random 80/20. Lists are ten items from the whole catalogue, and an item is
relevant if it is held out and rated 4 or more (on other scales, the mean or more). implicit gets
the best of 27 settings, chosen on the test split itself, which flatters it. `contestants.py`
says how to install the peers.
"""

import argparse
import itertools
import tempfile

import contestants
import numpy as np
import pandas as pd

import cflesson as cf
from cflesson.recsys.evaluation import relevant_items, score_lists

LIKED = 4
SURPRISE = {
    f"Surprise KNNBaseline, pearson_baseline, by {between}": {
        "name": "KNNBaseline",
        "sim_options": {"name": "pearson_baseline", "user_based": between == "users"},
    }
    for between in ("users", "items")
} | {"Surprise SVD": {"name": "SVD", "random_state": 0}}
IMPLICIT = [
    {"name": name, "k": k, "values": values, "liked": LIKED}
    for name, k, values in itertools.product(
        ("CosineRecommender", "TFIDFRecommender", "BM25Recommender"),
        (20, 100, 400),
        ("stars", "rated", "likes"),
    )
]


def peer_scores(python, train, test):
    """Each peer's RMSE or nDCG."""
    rows, relevant = {}, relevant_items(train, test, LIKED)
    with tempfile.TemporaryDirectory() as folder:
        contestants.save(folder, train, test)
        for name, options in SURPRISE.items():
            result = contestants.run(python, folder, contestants.surprise_model, **options)
            rows[name] = {"rmse": cf.rmse(test["rating"], result["result"])}
        lists = {}
        for options in IMPLICIT:
            result = contestants.run(python, folder, contestants.implicit_knn, **options)
            name = "implicit {name}, K = {k}, on {values}".format(**options)
            lists[name] = score_lists(
                pd.DataFrame(result["result"], columns=["user", "item"]), relevant
            )
    best = max(lists, key=lambda name: lists[name]["ndcg@10"])
    return pd.DataFrame(rows | {best: lists[best]}).T


def against_peers(title, ratings, python):
    train, test = contestants.numbered(*cf.random_split(ratings))
    models = {"UserKNN": cf.UserKNN(), "ItemKNN": cf.ItemKNN(), "Recommender": cf.Recommender()}
    models["EASE"] = cf.EASE()
    ours = cf.compare(models, train, test, relevant_from=LIKED)
    peers = peer_scores(python, train, test)
    show(pd.concat([peers, ours])[["rmse", "precision@10", "ndcg@10"]], title)
    best = ours.loc["Recommender"]
    print(
        f"Against the best peer, the RMSE is {best['rmse'] / peers['rmse'].min() - 1:+.1%}"
        f" and the nDCG@10 {best['ndcg@10'] / peers['ndcg@10'].max() - 1:+.1%}.\n"
    )


def variations(movielens):
    """Splits of other scales and other shapes."""
    stars, made_up = movielens["rating"], cf.datasets.synthetic
    noise = np.random.RandomState(0).randint(1, 6, len(stars))
    for name, ratings in {
        "MovieLens": movielens,
        "MovieLens, from −10 to 10": movielens.assign(rating=(stars - 2.75) / 0.225),
        "MovieLens, thumbs (0 or 1)": movielens.assign(rating=stars >= LIKED),
        "MovieLens, clicks (all 1)": movielens.assign(rating=1),
        "MovieLens, ratings replaced by noise": movielens.assign(rating=noise),
        "MovieLens, a tenth of the ratings": movielens.sample(frac=0.1, random_state=0),
        "Generated, 60 × 40": made_up(60, 40, 900, seed=2),
        "Generated, 300 × 200": made_up(seed=3),
        "Generated, 5,000 × 2,000": made_up(5000, 2000, 100_000, seed=4),
    }.items():
        yield name, cf.random_split(ratings)
    yield "MovieLens, split by time", cf.time_split(movielens)


def carry_over(splits):
    rows = {}
    for name, split in splits:
        table = cf.compare({"Recommender": cf.Recommender()}, *split)
        rows[name] = {
            f"{model}, {score}": table.loc[model, score]
            for score, rival in (("rmse", "baseline"), ("ndcg@10", "most popular"))
            for model in (rival, "Recommender")
        }
    show(pd.DataFrame(rows).T, "Ratings")


def show(table, corner):
    """Print `table` as Markdown."""
    print("|", " | ".join([corner, *table.columns]), "|\n" + "|---" * (table.shape[1] + 1) + "|")
    for name, values in table.iterrows():
        cells = ("" if np.isnan(value) else f"{value:.4f}" for value in values)
        print("|", " | ".join([str(name), *cells]), "|")
    print(flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--peers", help="a Python that has the peers installed")
    parser.add_argument("--ratings", help="a further file of star ratings, such as a MovieLens zip")
    arguments = parser.parse_args()
    sources = {"MovieLens": cf.datasets.movielens()}
    splits = list(variations(sources["MovieLens"]))
    if arguments.ratings:
        sources["The file given"] = cf.read_ratings(arguments.ratings)
        splits.append(("The file given", cf.random_split(sources["The file given"])))
    carry_over(splits)
    if arguments.peers:
        for title, ratings in sources.items():
            against_peers(title, ratings, arguments.peers)


if __name__ == "__main__":
    main()
