"""Speed and memory against Surprise and LensKit, where they compute the same thing.

    python benchmarks/prediction.py --peers peers/bin/python [--only WORDS] [--skip WORDS]

Each run goes from a DataFrame to predictions for a held-out 20%, with k = 40 and positive
neighbours only. `contestants.py` says how to install the peers. The four rows of
"1m Surprise" take about six minutes; the other eight take about three.
"""

import argparse
import itertools
import os
import statistics
import sys
import tempfile

import contestants
import numpy as np
from contestants import run

import cflesson as cf

K = 40
SIZES = {
    "100k": cf.datasets.movielens,
    "1m": lambda: cf.datasets.synthetic(6000, 3700, 1_000_000, seed=1),  # as MovieLens 1M
}
METHODS = {
    "Surprise KNNWithMeans": {"similarity": "pearson", "centre": "mean"},
    "Surprise KNNBaseline": {
        "similarity": "pearson_baseline",
        "centre": "baseline",
        "shrinkage": 100,
    },
    "LensKit": {"similarity": "centred_cosine", "centre": "mean"},
}
EQUAL = 1e-4  # LensKit works in single precision.
EXAMINED = 200


def peer_runs(peer, between, python, folder, clock):
    """One run of Surprise, or one of LensKit for each thread setting."""
    if peer == "LensKit":
        return [
            run(python, folder, contestants.lenskit_knn, between=between, k=K, threads=threads)
            for threads in sorted({1, os.cpu_count() if clock == "seconds" else 1})
        ]
    similarity = {"name": METHODS[peer]["similarity"], "user_based": between == "users"}
    options = {"name": peer.split()[1], "k": K, "sim_options": similarity}
    if peer.endswith("Baseline"):  # the same baseline as ours, which is also quicker to fit
        options["bsl_options"] = {"n_epochs": 1, "reg_u": 5, "reg_i": 5}
    return [run(python, folder, contestants.surprise_model, **options)]


def agreement(between, options, train, test, theirs):
    """How many predictions are equal, fallbacks apart, and whether ties explain the rest."""
    kind = cf.UserKNN if between == "users" else cf.ItemKNN
    ours = kind(**options).fit(train).predict_details(test)
    decided = ours["fallback"].isna().to_numpy()
    different = test[decided & ~(np.abs(ours["prediction"].to_numpy() - theirs) < EQUAL)]
    sample = different.sample(min(EXAMINED, len(different)), random_state=0)
    wider = kind(**options | {"k": K + 1}).fit(train)
    ties = 0
    for user, item in zip(sample["user"], sample["item"], strict=True):
        last = wider.explain(user, item).neighbours["similarity"].to_numpy()[K - 1 :]
        ties += len(last) == 2 and last[0] - last[1] < 1e-6
    return f"{1 - len(different) / decided.sum():.2%}", f"{ties} of {len(sample)}"


def cell(peer, between, python, folder, train, test, repeats, clock):
    """The speed-up, and a row of the table."""
    options = {**METHODS[peer], "k": K, "positive_only": True}
    ours, theirs = [], []
    for _ in range(repeats):
        ours.append(
            run(sys.executable, folder, contestants.cflesson_knn, between=between, **options)
        )
        theirs += peer_runs(peer, between, python, folder, clock)
    we, they = (min(runs, key=lambda each: each[clock]) for runs in (ours, theirs))
    ratio = they[clock] / we[clock]
    return ratio, [
        *(f"{each[clock]:.2f}" for each in (they, we)),
        f"{ratio:.1f}×",
        *(f"{each['peak']:,.0f} ({each['added']:,.0f})" for each in (they, we)),
        *agreement(between, options, train, test, they["result"]),
    ]


def matches(row, phrases):
    """Does the row have every word of any of the phrases?"""
    return any(set(phrase.split()) <= set(" ".join(row).split()) for phrase in phrases)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--peers", required=True, help="a Python that has the peers installed")
    parser.add_argument("--only", action="append", help="only the rows that have all these words")
    parser.add_argument("--skip", action="append", help="not the rows that have all these words")
    parser.add_argument(
        "--processor-time",
        action="store_true",
        help="compare processor seconds, for a busy machine; a second thread then gains nothing",
    )
    parser.add_argument("--repeats", type=int, default=1, help="take the best of this many runs")
    arguments = parser.parse_args()
    clock = "processor" if arguments.processor_time else "seconds"
    rows = [
        row
        for row in itertools.product(SIZES, METHODS, ("users", "items"))
        if matches(row, arguments.only or [""]) and not matches(row, arguments.skip or [])
    ]
    if not rows:
        parser.error('no row is left; a row has words such as "100k LensKit items"')
    print(
        "| Ratings | Peer | By | Peer, s | cflesson, s | Speed-up | Peer, peak MB (added) "
        "| cflesson, peak MB (added) | Equal | Of the rest, tied at k |\n" + "|---" * 10 + "|"
    )
    ratios = []
    for size, of_this_size in itertools.groupby(rows, key=lambda row: row[0]):
        train, test = contestants.numbered(*cf.random_split(SIZES[size]()))
        with tempfile.TemporaryDirectory() as folder:
            contestants.save(folder, train, test)
            for _, peer, between in of_this_size:
                ratio, figures = cell(
                    peer, between, arguments.peers, folder, train, test, arguments.repeats, clock
                )
                ratios.append(ratio)
                print("|", " | ".join([size, peer, between, *figures]), "|", flush=True)
    least, mean = min(ratios), statistics.geometric_mean(ratios)
    print(f"\nSpeed-up: at least {least:.1f}×, and {mean:.1f}× in the geometric mean.")


if __name__ == "__main__":
    main()
