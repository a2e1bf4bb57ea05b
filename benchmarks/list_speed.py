"""From a DataFrame to everyone's top ten, against LensKit's EASEScorer.

    python benchmarks/list_speed.py --peers peers/bin/python [--size 100k] [--threads 1]

`contestants.py` says how to install the peers. Both sides get the same number of threads.
"""

import argparse
import os
import sys
import tempfile

import contestants
from contestants import run
from prediction import SIZES

PENALTY = 200


def shared(ours, theirs):
    """The share of LensKit's (user, item) pairs that our lists have too."""
    return len(set(map(tuple, ours["result"])) & set(map(tuple, theirs["result"]))) / len(
        theirs["result"]
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--peers", required=True, help="a Python that has the peers installed")
    parser.add_argument("--size", action="append", choices=SIZES, help="by default, both")
    parser.add_argument("--threads", type=int, default=os.cpu_count(), help="for linear algebra")
    arguments = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = str(arguments.threads)
    print("| Ratings | Model | Seconds | Speed-up | Processor, s | Speed-up | Peak MB | Same |")
    print("|---|---" + "|--:" * 6 + "|")
    for size in arguments.size or SIZES:
        [ratings] = contestants.numbered(SIZES[size]())
        with tempfile.TemporaryDirectory() as folder:
            contestants.save(folder, ratings, ratings[:0])
            ours, peer = contestants.cflesson_lists, contestants.lenskit_ease
            runs = {
                "LensKit": run(
                    arguments.peers, folder, peer, penalty=PENALTY, threads=arguments.threads
                ),
                "`EASE`": run(sys.executable, folder, ours, name="EASE", penalty=PENALTY),
                "`Recommender`": run(sys.executable, folder, ours, name="Recommender"),
            }
        theirs = runs["LensKit"]
        for name, each in runs.items():
            times = (
                f"{each[clock]:.2f} | {theirs[clock] / each[clock]:.1f}×"
                for clock in ("seconds", "processor")
            )
            cells = [size, name, *times, f"{each['peak']:,.0f}", f"{shared(each, theirs):.1%}"]
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
