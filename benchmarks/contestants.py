"""One timed run of one library, in a process of its own, so that peak memory is that run's alone.

LensKit needs an older pandas than cflesson does, so the peers live in another environment:

    python -m venv peers
    peers/bin/pip install scikit-surprise implicit "lenskit>=2025"

Each contestant does its imports and returns its job, so imports are never timed. Linux only.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd


def cflesson_knn(between, **options):
    import cflesson as cf

    model = cf.UserKNN if between == "users" else cf.ItemKNN
    return lambda train, test: model(**options).fit(train).predict_many(test)


def surprise_model(name, **options):
    import surprise

    def job(train, test):
        reader = surprise.Reader(rating_scale=(train["rating"].min(), train["rating"].max()))
        ratings = surprise.Dataset.load_from_df(train, reader).build_full_trainset()
        model = getattr(surprise, name)(verbose=False, **options).fit(ratings)
        pairs = zip(test["user"].tolist(), test["item"].tolist(), strict=True)
        return [model.predict(user, item).est for user, item in pairs]

    return job


def lenskit_knn(between, k, threads):
    os.environ |= {"LK_NUM_THREADS": str(threads), "LK_NUM_BACKEND_THREADS": str(threads)}
    from lenskit import batch, knn
    from lenskit.data import from_interactions_df
    from lenskit.pipeline import predict_pipeline

    def job(train, test):
        names = {"user": "user_id", "item": "item_id"}
        scorer = (knn.UserKNNScorer if between == "users" else knn.ItemKNNScorer)(max_nbrs=k)
        pipeline = predict_pipeline(scorer, fallback=False)
        pipeline.train(from_interactions_df(train.rename(columns=names)))
        pairs = test[["user", "item"]].rename(columns=names)
        scores = pairs.merge(batch.predict(pipeline, pairs, n_jobs=1).to_df(), how="left")["score"]
        return scores.clip(train["rating"].min(), train["rating"].max())

    return job


def cflesson_lists(name, **options):
    import cflesson as cf

    model = getattr(cf, name)(**options)
    return lambda train, _: model.fit(train).recommend_many(train["user"].unique())[
        ["user", "item"]
    ]


def lenskit_ease(penalty, threads):
    os.environ |= {"LK_NUM_THREADS": str(threads), "LK_NUM_BACKEND_THREADS": str(threads)}
    from lenskit import batch
    from lenskit.data import from_interactions_df
    from lenskit.knn.ease import EASEScorer
    from lenskit.pipeline import topn_pipeline

    def job(train, _):
        pipeline = topn_pipeline(EASEScorer(regularization=penalty), n=10)
        names = {"user": "user_id", "item": "item_id"}
        pipeline.train(from_interactions_df(train.rename(columns=names)))
        lists = batch.recommend(pipeline, train["user"].unique(), 10, n_jobs=1)
        return lists.to_df()[["user_id", "item_id"]]

    return job


def implicit_knn(name, k, values, liked):
    """Ten items for each user, from the stars, from who rated what, or from the likes alone."""
    from implicit import nearest_neighbours
    from scipy.sparse import csr_matrix

    def job(train, test):
        stars = train["rating"].to_numpy()
        weights = {"stars": stars, "rated": stars * 0 + 1, "likes": 1.0 * (stars >= liked)}[values]
        matrix = csr_matrix((weights, (train["user"], train["item"])))
        matrix.eliminate_zeros()
        model = getattr(nearest_neighbours, name)(K=k)
        model.fit(matrix, show_progress=False)
        rows = []
        for user, seen in train.groupby("user")["item"]:  # Disliked items are seen, too.
            items, _ = model.recommend(user, matrix[user], N=10 + len(seen))
            rows += [(user, item) for item in items[~np.isin(items, seen)][:10]]
        return rows

    return job


def numbered(*tables):
    """The tables with their ids replaced by integers in the same order, which every peer takes."""
    both = pd.concat(tables)
    ids = {name: pd.Index(both[name].unique()).sort_values() for name in ("user", "item")}
    return [
        table[["user", "item", "rating"]].assign(
            **{name: labels.get_indexer(table[name]) for name, labels in ids.items()}
        )
        for table in tables
    ]


def save(folder, train, test):
    """Leave the ratings in `folder` for `run`."""
    for name, table in ("train", train), ("test", test):
        np.save(Path(folder, name), table.to_records(index=False))


def run(python, folder, contestant, **options):
    """The contestant's result, its seconds and processor seconds, its peak MB and those added."""
    command = [python, __file__, folder, contestant.__name__, json.dumps(options)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{contestant.__name__} failed:\n{done.stderr}")
    with np.load(Path(folder, "result.npz")) as saved:
        return {name: values[()] for name, values in saved.items()}


def megabytes(field):
    """This process's memory: "VmRSS" now, or "VmHWM" at its peak."""
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024


def _work(folder, contestant, options):
    job = globals()[contestant](**json.loads(options))
    tables = [pd.DataFrame(np.load(Path(folder, f"{name}.npy"))) for name in ("train", "test")]
    before, began = megabytes("VmRSS"), time.perf_counter()
    worked = time.process_time()
    result = job(*tables)
    processor = time.process_time() - worked
    seconds, peak = time.perf_counter() - began, megabytes("VmHWM")
    figures = {"seconds": seconds, "processor": processor, "peak": peak, "added": peak - before}
    np.savez(Path(folder, "result"), result=result, **figures)


if __name__ == "__main__":
    _work(*sys.argv[1:])
