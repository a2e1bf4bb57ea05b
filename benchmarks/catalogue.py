"""Processor time and peak memory of `cflesson recommend --catalogue`, on a first and a second run.

The catalogue is a generated download with the size and the files of ml-32m, made once in FOLDER.
It measures cost only: its ratings are invented. `--catalogue` measures a real download instead.
Run, on Linux: python benchmarks/catalogue.py FOLDER [--share 0.1] [--catalogue ml-32m.zip]
"""

import argparse
import multiprocessing
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd

from cflesson.io.cache import FOLDER_VARIABLE

USERS, FILMS, RATINGS = 200_948, 87_585, 32_000_204
GENRES, RATED, WATCHED = 20, 300, 600


def write_download(path: Path, share: float) -> None:
    """A download with `share` of ml-32m's users and ratings, and all its films."""
    random = np.random.default_rng(0)
    ids = np.arange(1, FILMS + 1)
    titles = [f"Film Number {n}, The ({1930 + n % 94})" for n in ids]
    weights = random.lognormal(0, 1.1, round(USERS * share))
    counts = 20 + random.multinomial(
        round(RATINGS * share) - 20 * len(weights), weights / weights.sum()
    )
    # The most rated film has about half of the users, and the median film a handful.
    popularity = np.cumsum((ids + 500.0) ** -2.1)
    quality = random.normal(0, 0.5, FILMS)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        movies = pd.DataFrame({"movieId": ids, "title": titles, "genres": "Drama"})
        archive.writestr("ml/movies.csv", movies.to_csv(index=False))
        links = pd.DataFrame({"movieId": ids, "imdbId": ids + 100_000, "tmdbId": ids})
        archive.writestr("ml/links.csv", links.to_csv(index=False))
        with archive.open("ml/ratings.csv", "w") as file:
            file.write(b"userId,movieId,rating,timestamp\n")
            for user, count in enumerate(counts, 1):
                films = draw_films(random, popularity, count, genre=user % GENRES)
                liking = 3.4 + quality[films] + 0.5 * (films % GENRES == user % GENRES)
                stars = np.rint(2 * random.normal(liking, 0.8)).clip(1, 10) / 2
                rows = zip((films + 1).tolist(), stars.tolist(), strict=True)
                lines = (f"{user},{film},{star},{10**9 + user + film}\n" for film, star in rows)
                file.write("".join(lines).encode())


def draw_films(
    random: np.random.Generator, popularity: np.ndarray, count: int, genre: int
) -> np.ndarray:
    """`count` different films in order, drawn by popularity, with extra ones from `genre`."""
    films = np.array([], dtype=int)
    while len(films) < count:
        drawn = popularity.searchsorted(random.random(2 * count) * popularity[-1])
        drawn[::10] += genre - drawn[::10] % GENRES
        films = pd.unique(np.concatenate([films, drawn % FILMS]))
    return np.sort(films[:count])


def write_export(path: Path, catalogue: Path) -> None:
    """A Letterboxd zip of films from the start of `catalogue`, half of them rated."""
    with zipfile.ZipFile(catalogue) as archive:
        name = next(name for name in archive.namelist() if name.endswith("/movies.csv"))
        titles = pd.read_csv(archive.open(name))["title"].head(5 * WATCHED)
    films = titles.sample(WATCHED, random_state=0).str.extract(r"(?P<Name>.*) \((?P<Year>\d{4})\)")
    films["Letterboxd URI"] = "link"
    rated = films.head(RATED).assign(Rating=np.arange(RATED) % 10 / 2 + 0.5)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("watched.csv", films.to_csv(index=False))
        archive.writestr("ratings.csv", rated.to_csv(index=False))


def measure(export: Path, catalogue: Path, cache: Path) -> tuple[float, float, bytes]:
    """Processor seconds, peak resident GB and the output of one run."""
    command = [sys.executable, "-m", "cflesson", "recommend", export, "--catalogue", catalogue]
    environment = os.environ | {FOLDER_VARIABLE: str(cache)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as run:
        output = run.stdout.read()
        _, status, usage = os.wait4(run.pid, 0)
    if status:
        sys.exit("The command failed.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e9, output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--share", type=float, default=1.0, help="of ml-32m's ratings")
    parser.add_argument("--catalogue", type=Path, help="a zip that holds movies.csv")
    given = parser.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    catalogue = given.catalogue or given.folder / f"ml-generated-{given.share:g}.zip"
    if not given.catalogue and not zipfile.is_zipfile(catalogue):
        # In a process of its own, as a child's peak memory counts its parent's.
        with multiprocessing.Pool(1) as pool:
            pool.apply(write_download, (catalogue, given.share))
    with tempfile.TemporaryDirectory(dir=given.folder) as scratch:
        export, cache = Path(scratch, "letterboxd.zip"), Path(scratch, "cache")
        write_export(export, catalogue)
        runs = {name: measure(export, catalogue, cache) for name in ("First", "Second")}
        kept = sum(file.stat().st_size for file in cache.rglob("*") if file.is_file())
    print(runs["First"][2].decode().splitlines()[0])
    for name, (seconds, memory, _) in runs.items():
        print(f"{name} run: {seconds:.1f} processor seconds, {memory:.2f} GB at the peak")
    print(f"Second over first: {runs['Second'][0] / runs['First'][0]:.3f}")
    print(f"Cache: {kept / 1e9:.2f} GB. Same output: {runs['First'][2] == runs['Second'][2]}")


if __name__ == "__main__":
    main()
