"""How processor time and memory grow when there are ten times as many ratings.

    python benchmarks/growth.py [--only WORD] [--repeats 3]

Ten times the ratings should cost at most fifteen times the time, and ten times the memory. Each
run has a process of its own. Its memory is the peak that the job adds to the imports and the
data. Linux only.
"""

import argparse
import ctypes
import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from contestants import megabytes

import cflesson as cf

# Users, items and ratings, as in MovieLens 1M and 10M.
SHAPES = {1: (6000, 3700, 1_000_000), 10: (70_000, 10_700, 10_000_000)}


def millions(scale):
    return cf.datasets.synthetic(*SHAPES[scale], seed=1)


def light_users(scale):
    """10,000 users with four ratings each, on average."""
    return cf.datasets.synthetic(10_000 * scale, 1000 * scale, 40_000 * scale, seed=1)


def heavy_user(scale):
    """User 0 has rated 5,000 items, and 500 others have as many ratings between them."""
    others = cf.datasets.synthetic(500 * scale, 5000 * scale, 5000 * scale, seed=1)
    items = np.arange(2, 5000 * scale + 2)
    own = pd.DataFrame({"user": 0, "item": items, "rating": others["rating"].to_numpy()})
    return pd.concat([own, others[own.columns]], ignore_index=True)


def generating(scale):
    return lambda: millions(scale)


def predicting(model, data):
    """Fitting is not timed, but whatever a model leaves until its first prediction is."""

    def prepare(scale):
        ratings = data(scale)
        pairs = ratings.sample(1000, random_state=0)
        fitted = model.fit(ratings.drop(index=pairs.index))
        return lambda: fitted.predict_many(pairs)

    return prepare


def recommending(model, data, user):
    def prepare(scale):
        fitted = model.fit(data(scale))
        return lambda: fitted.recommend(user)

    return prepare


def fitting(model, data):
    def prepare(scale):
        ratings = data(scale)
        return lambda: model.fit(ratings)

    return prepare


# Each row takes the scale, 1 or 10, gets ready, and returns the job to measure.
ROWS = {
    "`datasets.synthetic`, from a million ratings": generating,
    "`ItemKNN.fit`, from a million ratings": fitting(cf.ItemKNN(), millions),
    **{
        f"`{model.__name__}.fit`, from {size}": fitting(model(), data)
        for size, data in {"a million ratings": millions, "10,000 light users": light_users}.items()
        for model in (cf.EASE, cf.Recommender)
    },
    **{
        f"`{model.__name__}`, 1,000 predictions, from {size}": predicting(model(), data)
        for size, data in {"a million ratings": millions, "10,000 light users": light_users}.items()
        for model in (cf.ItemKNN, cf.UserKNN, cf.Recommender)
    },
    **{
        f"`{model.__name__}.recommend`, for a user with 5,000 ratings": recommending(
            model(), heavy_user, user=0
        )
        for model in (cf.ItemKNN, cf.UserKNN)
    },
}


def measure(row, scale):
    """The job's processor seconds, and the megabytes that it adds at its peak."""
    job = ROWS[row](scale)
    ctypes.CDLL(None).malloc_trim(0)  # Memory that getting ready freed must not hide the job's.
    Path("/proc/self/clear_refs").write_text("5")  # Start the record of the peak again.
    before, began = megabytes("VmRSS"), time.process_time()
    job()
    return time.process_time() - began, megabytes("VmHWM") - before


def in_a_new_process(row, scale):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(measure, row, scale).result()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", action="append", help="only the rows that hold this text")
    parser.add_argument("--repeats", type=int, default=1, help="take the best of this many runs")
    arguments = parser.parse_args()
    print("| Job | 1×, s | 10×, s | Growth | 1×, MB | 10×, MB | Growth |\n|---" + "|--:" * 6 + "|")
    for row in ROWS:
        if any(text in row for text in arguments.only or [""]):
            (seconds, memory), (more_seconds, more_memory) = (
                min(in_a_new_process(row, scale) for _ in range(arguments.repeats))
                for scale in (1, 10)
            )
            print(
                f"| {row} | {seconds:.2f} | {more_seconds:.2f} | {more_seconds / seconds:.1f}× "
                f"| {memory:,.0f} | {more_memory:,.0f} | {more_memory / max(memory, 1):.1f}× |",
                flush=True,
            )


if __name__ == "__main__":
    main()
