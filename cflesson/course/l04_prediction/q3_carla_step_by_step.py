"""Question: the whole method, from the fitting room's matrix to Carla's prediction."""

from collections.abc import Collection
from functools import cache

import numpy as np
import pandas as pd

from cflesson import recsys
from cflesson.checking.by_hand import Numbers, Problem, Step, pencil_mistake
from cflesson.checking.exercise import Function, Random
from cflesson.checking.questions import NumberQuestion
from cflesson.course import tables
from cflesson.course.l01_rating_matrix.e2_user_means import exercise as means
from cflesson.course.l02_similarity.e4_pearson import exercise as correlation
from cflesson.course.l03_neighbourhood.e2_top_k import exercise as ranking
from cflesson.course.l04_prediction.e2_user_based import exercise as formula
from cflesson.display import arithmetic, number
from cflesson.recsys.arrays import Floats

K = 2
SHARED_ONLY = pencil_mistake(
    "co-rated means as offsets",
    "That uses a mean over only the items that two people share, as in the correlation. The means "
    "in this formula run over everything that the person rated.",
)
EVERYONE = pencil_mistake(
    "k ignored",
    "That is the prediction from all three people. Use only the k = 2 with the highest "
    "similarities.",
)
ONLY_NEAREST = pencil_mistake(
    "one neighbour only",
    "That is the prediction from the nearest neighbour alone. Use the k = 2 nearest.",
)
FARTHEST = pencil_mistake(
    "ascending", "That is the prediction from the two lowest similarities. Use the two highest."
)
NO_WEIGHTS = pencil_mistake(
    "weights ignored",
    "That adds the plain average of the deviations. Weight each one by its neighbour’s similarity.",
)
PLAIN_AVERAGE = pencil_mistake(
    "plain average",
    "That is the plain average of the two neighbours’ ratings. The formula starts from the user’s "
    "mean, and adds weighted deviations.",
)


@cache
def fitting_room() -> Problem:
    table = recsys.rating_matrix(recsys.datasets.fitting_room())
    return _problem(table, "Carla", "Satin Chemise")


def generate(random: Random) -> Problem:
    """The same shape with other numbers: one friend, and two opposites of whom one is chosen."""
    while True:
        own = np.array([*tables.stars(random, 4), np.nan])
        rows = [_someone(random, own, *band) for band in [(0.5, 0.95), (-0.75, -0.3), (-1, -0.8)]]
        rows = [rows[place] for place in random.permutation(3)]
        if not any(np.isnan(row).all() for row in rows):
            people = tables.some(random, tables.PEOPLE, 4)
            films = tables.some(random, tables.FILMS, 5)
            problem = _problem(pd.DataFrame([*rows, own], people, films), people[3], films[4])
            if 1 <= problem.answers["prediction"] <= 5:
                return problem


def _someone(random: Random, own: Floats, low: float, high: float) -> Floats:
    """A row whose correlation with `own` is in this range, or all blanks if none turns up.

    Its three rival "Pearsons" differ. `deal` would see to that, but far more slowly.
    """
    for _ in range(60):
        row = random.randint(1, 6, 5).astype(float)
        row[random.randint(4)] = np.nan
        if low < (right := _correlation(own, row)) < high:
            rivals = [recsys.pearson_overall(own, row), recsys.centred_cosine(own, row)]
            if np.diff(np.sort([right, *rivals])).min() > 0.04:
                return row
    return np.full(5, np.nan)


def _correlation(own: Floats, row: Floats) -> float:
    """Pearson's correlation, in a fixed order of operations, for dealing problems.

    Many correlations lie exactly on the end of a range, where the last bit decides. So a change in
    the library's arithmetic would change the problems to which saved answers belong.
    """
    shared = ~np.isnan(own + row)
    x, y = ((each - np.nanmean(each))[shared] for each in (own, row))
    if np.ptp(x) == 0 or np.ptp(y) == 0:
        return np.nan

    def centred(a: Floats, b: Floats) -> float:
        ones = np.ones(len(a))
        return float(a @ b - (a @ ones) * (b @ ones) / len(a))

    return float(centred(x, y) / np.sqrt(centred(x, x)) / np.sqrt(centred(y, y)))


def _problem(table: pd.DataFrame, user: str, item: str) -> Problem:
    others = [name for name in table.index if name != user]
    similarities = pd.Series([recsys.pearson(table.T[user], table.T[v]) for v in others], others)
    steps = [
        *(_similarity(table, user, other) for other in others),
        *(_mean(table, user, name) for name in [user, *ranking.solution(similarities, K).index]),
        _prediction(table, user, item, similarities),
    ]
    text = (
        f"Predict {user}’s rating of {item} from the k = {K} nearest neighbours, by Pearson’s "
        "correlation. Give each step to two decimals, and press Enter to have it marked."
    )
    shown = table.astype(object)
    shown.loc[user, item] = "?"
    return Problem(text, shown, steps)


def _similarity(table: pd.DataFrame, user: str, other: str) -> Step:
    x, y = (row - row.mean() for row in table.loc[[user, other]].dropna(axis="columns").to_numpy())
    return Step(
        f"similarity to {other}",
        correlation,
        lambda pearson, _: pearson(table.loc[user], table.loc[other]),
        f"({arithmetic.products(x, y)}) / (√{number(x @ x)} × √{number(y @ y)})",
        ["not centred", "overall means", "centred cosine instead", "no square root"],
        slack=0.0005,
        gap=0.039,
    )


def _mean(table: pd.DataFrame, user: str, name: str) -> Step:
    partners = table.index.drop(user) if name == user else [user]
    return Step(
        f"mean of {name}",
        means,
        lambda user_means, _: user_means(table)[name],
        arithmetic.mean(table.T[name].dropna()),
        ["blanks as zeros"] if table.loc[name].hasnans else [],
        rarer=[(SHARED_ONLY, _shared_mean(table, name, other)) for other in partners],
    )


def _shared_mean(table: pd.DataFrame, name: str, other: str) -> float:
    return float(table.T[name][table.T[other].notna()].mean())


def _prediction(table: pd.DataFrame, user: str, item: str, similarities: pd.Series) -> Step:
    true_means, ratings = table.mean(axis="columns"), table[item]

    def predict(user_based: Function, earlier: Numbers, chosen: Collection[str]) -> float:
        own, *theirs = (earlier.get(f"mean of {v}", true_means[v]) for v in [user, *chosen])
        weights = [earlier.get(f"similarity to {v}", similarities[v]) for v in chosen]
        return float(user_based(own, weights, [ratings[v] for v in chosen], theirs))

    def from_nearest(user_based: Function, earlier: Numbers) -> float:
        """A learner chooses the neighbours by their own similarities, right or wrong."""
        theirs = {v: earlier[f"similarity to {v}"] for v in similarities.index}
        return predict(user_based, earlier, sorted(theirs, key=lambda v: -theirs[v])[:K])

    def from_these(chosen: pd.Index) -> float:
        return predict(formula.solution, {}, chosen)

    ranked = similarities.sort_values(ascending=False).index
    nearest = similarities[ranked[:K]]
    deviations = (ratings - true_means)[nearest.index]
    shared_means = {f"mean of {v}": _shared_mean(table, v, user) for v in nearest.index}
    by_size = ranking.mistake("ranked by absolute value")
    return Step(
        "prediction",
        formula,
        from_nearest,
        f"{number(true_means[user])} + ({arithmetic.products(nearest, deviations)}) / "
        f"({arithmetic.total(nearest.abs())})",
        [
            "no abs below",
            "abs above too",
            "no denominator",
            "k for the denominator",
            "neighbours not centred",
            "mean not added back",
            "user's mean taken from neighbours",
            "mean in the numerator",
            "negatives dropped",
        ],
        also={by_size: from_these(similarities.abs().nlargest(K).index)},
        rarer=[
            (EVERYONE, from_these(ranked)),
            (ONLY_NEAREST, from_these(ranked[:1])),
            (FARTHEST, from_these(ranked[-K:])),
            (SHARED_ONLY, predict(formula.solution, shared_means, nearest.index)),
            (NO_WEIGHTS, true_means[user] + deviations.mean()),
            (PLAIN_AVERAGE, ratings[nearest.index].mean()),
        ],
    )


question = NumberQuestion(
    id="carla_step_by_step",
    title="From the matrix to a prediction",
    first=fitting_room,
    generate=generate,
    why=(
        "That is the whole method. Similarities use the shared ratings alone, the means in the "
        "formula use everything that each person rated, and an opposite’s liking counts against."
    ),
)
