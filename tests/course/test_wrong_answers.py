"""Plausible wrong answers fail on the public cases, and so for every seed."""

import pickle
import warnings

import numpy as np
import pandas as pd
import pytest

from cflesson.checking.exercise import START, CodingExercise, Mistake, seeded
from cflesson.checking.judge.case_set import PUBLIC_SEED, get_case_set
from cflesson.checking.protocol import Outcome
from cflesson.checking.values import plain
from cflesson.course.catalogue import installed_course

COURSE = installed_course()
CODING = [
    exercise for exercise in COURSE.exercises.values() if isinstance(exercise, CodingExercise)
]

# (exercise, an answer, the mistake that it is told of, an input that shows it, the right result)
NAN = np.nan
WRITTEN_OUT = [
    (
        "item_based",
        """def item_based(similarities, ratings):
    if not (similarities > 0).any():
        return np.nan
    keep = (similarities > 0) & ratings.notna()
    return np.average(ratings[keep], weights=similarities[keep])""",
        "emptiness tested too early",
        (pd.Series([0.4, -0.2]), pd.Series([NAN, 4])),
        NAN,
    ),
    (
        "predict_rating",
        """def predict_rating(matrix, user, item, k):
    means = matrix.mean(axis=1)
    near = matrix.T.corr()[user].fillna(0)[matrix[item].notna()].nlargest(k)
    if near.abs().sum() == 0:
        return means[user]
    return np.clip(means[user] + (near * (matrix[item] - means)).sum() / near.abs().sum(), 1, 5)""",
        "undefined as zero",
        (pd.DataFrame([[5, 2, NAN], [3, 3, 5], [2, 4, 1]]), 0, 2, 1),
        4.833,
    ),
    (
        "predict_rating",
        """def predict_rating(matrix, user, item, k):
    means = matrix.mean(axis=1)
    near = matrix.T.corr()[user][matrix[item].notna()].dropna().nlargest(k)
    step = (near * (matrix[item] - means)).sum() / near.abs().sum() if len(near) else 0
    return np.clip(means[user] + step, np.nanmin(matrix), np.nanmax(matrix))""",
        "clipped to the data",
        (pd.DataFrame([[4, 3, NAN], [3, 2, 4]]), 0, 2, 1),
        4.5,
    ),
    (
        "rmse",
        """def rmse(actual, predicted):
    return np.sqrt(((actual - predicted)[predicted > 0] ** 2).mean())""",
        "zero as blank",
        (pd.Series([3, 4]), pd.Series([0, 4])),
        2.121,
    ),
    (
        "long_to_wide",
        """def long_to_wide(ratings):
    table = {}
    for row in ratings.itertuples():
        table.setdefault(row.item, {})[row.user] = int(row.rating)
    return pd.DataFrame(table)""",
        "half stars lost",
        (pd.DataFrame({"user": ["Bo"], "item": ["Elf"], "rating": [3.5]}),),
        [3.5],
    ),
    (
        "above_threshold",
        """def above_threshold(similarities, counts, threshold, min_overlap):
    known = similarities.fillna(0)
    return known[(known > threshold) & (counts >= min_overlap)]""",
        "NaN as zero",
        (pd.Series([NAN, 0.2]), pd.Series([5, 5]), -0.5, 2),
        [0.2],
    ),
    (
        "genre_neighbours",
        """def genre_neighbours(genres, item, k):
    mine = genres[item].split("|")
    def score(text):
        return sum(name in text for name in mine) / len({*mine, *text.split("|")})
    return genres.drop(item).map(score).nlargest(k)""",
        "genre tested as a substring",
        (pd.Series({"Coco": "Music", "Elf": "Musical"}), "Coco", 1),
        [0],
    ),
    (
        "genre_neighbours",
        """def genre_neighbours(genres, item, k):
    sets = genres.map(lambda text: set(text.split(",")))
    return sets.drop(item).map(lambda s: len(s & sets[item]) / len(s | sets[item])).nlargest(k)""",
        "split on another character",
        (pd.Series({"Coco": "Crime|Drama", "Elf": "Drama"}), "Coco", 1),
        [0.5],
    ),
    (
        "candidates",
        """def candidates(matrix, user, item):
    return [other for other, rating in matrix[item].items() if rating > 0 and other != user]""",
        "zero as blank",
        (pd.DataFrame([[NAN], [0]]), 0, 0),
        {1},
    ),
    (
        "neighbourhood",
        """def neighbourhood(matrix, user, item, k):
    alike = matrix.T.corr()[user][matrix[item].notna()].dropna()
    kept = {v: s for v, s in alike.items() if v != user and s}
    return pd.Series(kept, dtype=float).nlargest(k)""",
        "similarity of 0 as false",
        (pd.DataFrame([[4, 2, 3, NAN], [1, 1, 4, 2]]), 0, 3, 1),
        [0],
    ),
]

_BY_VALUE = "pd.Series({{k: v for v, k in {{v: k for k, v in {0}.items()}}.items()}}, dtype=float)"
_EARLY_RETURN = "    if {0}:\n        return {1}\n"
# Edits of the solution, as in a `Mistake`.
EDITS = {
    "long_to_wide": [
        {
            ".pivot(": '.pivot_table(aggfunc="sum", fill_value=-1, ',
            '"rating")': '"rating").replace(-1, np.nan)',
        },
        {'"rating")': '"rating").round(1)'},
    ],
    "user_means": [
        {'"columns")': '"columns").drop_duplicates()'},
        {'matrix.mean(axis="columns")': "matrix.T.apply(lambda r: r.drop_duplicates().mean())"},
    ],
    "sparsity": [{START: _EARLY_RETURN.format("not matrix.any().any()", 1)}],
    "centre": [{'"index")': '"index").replace(0, np.nan)'}],
    "co_rated": [
        {"by_user[a].notna() & by_user[b].notna()": "(by_user[a] * by_user[b]) >= 0"},
        {"by_user[a].notna() & by_user[b].notna()": "(by_user[a] + by_user[b]).fillna(0) != 0"},
        {
            "by_user[a].notna() & by_user[b].notna()": (
                "matrix.filter(regex=f'{a}|{b}', axis=0).notna().all()"
            )
        },
    ],
    "head_share": [
        {".nlargest(n)": ".head().head(n)"},
        {"counts.nlargest(n)": "counts[counts.rank(ascending=False) <= n]"},
    ],
    "jaccard": [
        {"(a.notna() & b.notna())": "(a * b >= 0)"},
        {"float(both / either)": "both / either if both else np.nan"},
    ],
    "cosine": [
        {"dot / lengths": "max(dot, 0) / lengths"},
        {"(a * b).sum()": "(a * b).sum(min_count=1)"},
        {"(a * b).sum()": "(a * b).sum() * ((a * b).count() > 1)"},
    ],
    "centred_cosine": [
        {"lengths == 0": "lengths == 0 or not (x * y).any()"},
        {"lengths == 0": "lengths < 0.2"},
        {"lengths == 0": "(x * y).count() == 1 or lengths == 0"},
        {"lengths == 0": "a[b.notna()].nunique() == 1 or lengths == 0"},
        {"    if lengths": "    if (x * y).count() == 1:\n        return 0\n    if lengths"},
    ],
    "pearson": [
        {"lengths == 0": "lengths == 0 or (x * y).sum() == 0"},
        {"lengths == 0": "lengths == 0 or a[shared].sum() == 0"},
        {START: _EARLY_RETURN.format("a.equals(b)", 1)},
        {"    if lengths": "    if shared.empty:\n        return 0\n    if lengths"},
    ],
    "adjusted_cosine": [
        {"lengths == 0": "lengths == 0 or matrix[i].nunique() == 1"},
        {"].dropna()": "].replace(0, np.nan).dropna()"},
        {"].dropna()": "].dropna().drop_duplicates()"},
    ],
    "candidates": [
        {"set(raters) - {user}": "{one for one in raters if user not in one}"},
        {
            "set(raters) - {user}": (
                "set(matrix.index[matrix[item] != matrix[item][user]]) & set(raters)"
            )
        },
        {"matrix[item].dropna()": "matrix.filter(like=item).dropna(how='all')"},
    ],
    "top_k": [
        {"similarities.dropna()": _BY_VALUE.format("similarities.dropna()")},
        {"similarities.dropna()": "similarities[similarities < 1]"},
        {"similarities.dropna()": "similarities[similarities > -1]"},
        {".head(k)": ".head().head(k)"},
    ],
    "overlaps": [
        {".drop(index=user)": "[~matrix.index.str.contains(user)]"},
        {
            ".drop(index=user)": (
                "[[not row.equals(matrix.loc[user]) for _, row in matrix.iterrows()]]"
            )
        },
        {".drop(index=user)": ".drop(index=user).dropna(how='all')"},
    ],
    "shrink": [
        {START: "    shrinkage = shrinkage or 10\n"},
        {START: "    shrinkage = int(shrinkage)\n"},
        {"similarities * trust": "(similarities * trust)[similarities != 0]"},
    ],
    "above_threshold": [
        {START: "    threshold = abs(threshold)\n"},
        {START: "    min_overlap = min_overlap or 1\n"},
        {"min_overlap)]": "min_overlap)].drop_duplicates()"},
        {
            "similarities > threshold": "similarities * (counts >= min_overlap) > threshold",
            " & (counts >= min_overlap)]": "]",
        },
    ],
    "neighbourhood": [
        {"raters.nlargest(k)": "raters.round(9).drop_duplicates().nlargest(k)"},
        {"raters.nlargest(k)": "raters[raters > -1].nlargest(k)"},
        {"matrix[item].notna()": "matrix[item] > 0"},
        {"matrix[item].notna()": "matrix[item] >= 0"},
        {".drop(user)": "[lambda s: ~s.index.str.contains(user)]"},
        {"matrix.T.corr()": "matrix.drop(columns=item).T.corr()"},
        {".corr()": ".corr(min_periods=3)"},
    ],
    "weighted_average": [
        {"zip(weights, values, strict=True)": "dict(zip(weights, values)).items()"},
        {"zip(weights, values, strict=True)": "set(zip(weights, values))"},
        {"sum(weights)": "sum(w for w, v in zip(weights, values) if v)"},
        {"top / bottom": "top / bottom if top else np.nan"},
    ],
    "user_based": [
        {START: _EARLY_RETURN.format("sum(similarities) == 0", "user_mean")},
        {"np.abs(weights).sum()": "np.abs(weights[deviations != 0]).sum() or 1"},
        {"np.abs(weights).sum()": "np.abs(np.unique(weights)).sum()"},
        {"np.array(ratings)": "np.array(ratings, dtype=int)"},
        {"float(user_mean + top / bottom)": "max(0, user_mean + top / bottom)"},
    ],
    "item_based": [
        {"similarities > 0": "(similarities > 0) & (similarities < 1)"},
        {"notna()]": "notna()].drop_duplicates()"},
        {"weights.empty": "ratings.isna().all()", "top / bottom": "top / (bottom or 1)"},
        {"top / bottom": "np.clip(top / bottom, 0, 5)"},
    ],
    "predict_rating": [
        {"weights.empty": "weights.sum() <= 0"},
        {"weights.empty": "abs(weights.sum()) < 1e-9"},
        {"weights.empty": "len(weights) < k"},
        {".dropna().nlargest(k)": ".sort_values().tail(k).dropna()"},
        {", 1, 5)": ", 0, 5)"},
        {".corr()": ".corr(min_periods=3)"},
        {"np.abs(weights).sum()": "np.abs(weights[deviations != 0]).sum()"},
    ],
    "top_unseen": [
        {"unseen.dropna()": "unseen[unseen != 0].dropna()"},
        {"unseen.dropna()": _BY_VALUE.format("unseen.dropna()")},
        {"unseen.dropna()": "unseen.dropna().clip(upper=5)"},
        {
            "predictions[ratings.isna()]": (
                "predictions[~predictions.isin(predictions[ratings.notna()])]"
            )
        },
    ],
    "cold_case": [
        {"not rated.loc[user].any()": "matrix.loc[user].sum() == 0"},
        {"not rated[item].any()": "not matrix[item].any()"},
        {"not rated[item].any()": "not (matrix[item] >= 0).any()"},
        {"not rated.loc[user].any()": "rated.loc[user].sum() < 2"},
        {"shared.max() >= 2": "matrix.T.corr()[user][rated[item]].notna().any()"},
        {"shared.max()": "shared.iloc[0]"},
        {"shared.max()": "shared.iloc[-1]"},
        {"user not in rated.index": "not rated.index.str.contains(user).any()"},
        {START: _EARLY_RETURN.format("user in matrix.index and item not in matrix", '"new item"')},
        {
            START: _EARLY_RETURN.format(
                "user in matrix.index and item in matrix and matrix[item].isna().all()",
                '"new item"',
            )
        },
    ],
    "damped_means": [
        {"(matrix.count() +": "((matrix > 0).sum() +"},
        {"(matrix.count() +": "((matrix >= 0).sum() +"},
        {START: "    damping = int(damping)\n"},
    ],
    "baseline": [
        {"left_over.count()": "(matrix.loc[user] > 0).sum()"},
        {"left_over.count()": "(matrix.loc[user] >= 0).sum()"},
        {"    user_bias =": "    left_over = left_over.drop(item)\n    user_bias ="},
        {
            "float(global_mean + item_bias[item] + user_bias)": (
                "max(1, global_mean + item_bias[item] + user_bias)"
            )
        },
        {START: "    damping = damping or 5\n"},
    ],
    "with_fallback": [
        {"not np.isnan(prediction)": "prediction >= 0"},
        {"return prediction": "return min(prediction, 5)"},
        {"not np.isnan(prediction)": "not np.isnan(prediction) and item in item_bias"},
        {"user_bias.get(user, 0)": "user_bias.filter(like=user).sum()"},
    ],
    "genre_neighbours": [
        {"genres.drop(item)": "genres[~genres.index.str.contains(item)]"},
        {"genres.drop(item)": "genres[[other not in item for other in genres.index]]"},
        {"pd.Series(scores)": _BY_VALUE.format("scores")},
        {'.split("|")': '.replace("|", " ").split()'},
        {'.split("|")': '.replace("-", "|").split("|")'},
    ],
    "split_latest": [
        {
            "in_order.iloc[:-n], in_order.iloc[-n:]": (
                "[part for _, part in ratings.groupby(ratings.timestamp >= "
                "in_order.timestamp.iloc[-n])]"
            )
        },
        {'"timestamp"': '"timestamp", key=lambda time: time.astype(str)'},
        {"in_order.iloc[:-n]": "ratings.iloc[in_order.index[:-n]]"},
    ],
    "rmse": [
        {".dropna()": ".dropna().drop_duplicates()"},
        {".dropna()": ".loc[lambda error: error != 0]"},
        {".dropna()": "[actual > 0]"},
        {"predicted - actual": "predicted.abs() - actual"},
    ],
    "coverage": [
        {"predicted.notna().mean()": "predicted.nunique() / len(predicted)"},
        {".notna()": ".between(0, 5)"},
    ],
    "held_out_error": [
        {"    predicted =": '    test = test[test["user"].isin(train["user"])]\n    predicted ='},
        {".map(means)": ".map(means[means > 0])"},
        {".map(means)": ".map(means.round(2))"},
        {".map(means)": ".map(means.clip(1, 5))"},
    ],
    "choose_k": [
        {"errors.sort_values": "errors.round(2).sort_values"},
        {"errors.sort_values": "errors.iloc[1:].sort_values"},
        {"errors.sort_values": 'errors[errors["validation"] < 10].sort_values'},
        {'errors["test"][k]': 'errors["test"].iloc[sorted(errors.index).index(k)]'},
    ],
    "ndcg": [
        {"item in relevant": "any(item in liked for liked in relevant)"},
        {"[:n]": "[: min(n, len(relevant))]"},
        {"gain / best": "gain / best if gain else np.nan"},
        {START: "    n = min(n, 10)\n"},
    ],
    "votes": [
        {"similarities.clip(lower=0)": "similarities.clip(lower=0).drop_duplicates()"},
        {">= like": ">= round(like)"},
        {">= like": ".replace(0, np.nan) >= like"},
        {START: "    matrix = matrix.dropna(how='all', axis=1)\n"},
    ],
    "bought_together": [
        {".drop(item)": "[lambda s: ~s.index.str.contains(item)]"},
        {".drop(item)": "[lambda s: s < 1]"},
        {".nlargest(k)": ".drop_duplicates().nlargest(k)"},
        {".nlargest(k)": '.nlargest(k, keep="all")'},
    ],
}

# Ways to spoil one argument. Many change nothing in a given exercise, and those may pass.
SPOILINGS = {
    "blanks as zeros": lambda x: x.fillna(0),
    "zeros as blanks": lambda x: x.where(x != 0),
    "negatives as blanks": lambda x: x.where(x >= 0),
    "fractions lost": np.trunc,
    "rounded": np.round,
    "signs lost": abs,
    "capped": lambda x: np.minimum(x, 5),
    "repeats dropped": lambda x: x.drop_duplicates(),
}


def passes(function, cases):
    """Whether `function` is right on every case in `cases`."""
    for number, call in enumerate(cases.request.calls):
        try:
            with warnings.catch_warnings(action="ignore"):
                outcome = Outcome(plain(function(*pickle.loads(call))))
        except Exception:
            return False
        if cases.ruling(number, outcome) is not True:
            return False
    return True


@pytest.mark.parametrize(
    ("name", "answer", "mistake", "arguments", "right"),
    WRITTEN_OUT,
    ids=[f"{row[0]}: {row[2]}" for row in WRITTEN_OUT],
)
def test_a_wrong_answer_fails_and_is_told_why(name, answer, mistake, arguments, right, verdict_on):
    exercise = COURSE.exercises[name]
    result = exercise.solution(*arguments)
    if isinstance(right, list):
        result = np.ravel(result).tolist()
    assert result == (
        right if isinstance(right, set) else pytest.approx(right, abs=5e-4, nan_ok=True)
    )
    verdict = verdict_on(exercise, answer, PUBLIC_SEED)
    assert (verdict.points, verdict.mistakes) == (0, (mistake,)), verdict


@pytest.mark.parametrize(
    ("name", "edit"), [(name, edit) for name, edits in EDITS.items() for edit in edits], ids=str
)
def test_a_wrong_edit_fails_on_some_public_cases(name, edit):
    exercise = COURSE.exercises[name]
    function, cases = (
        exercise.function_with(Mistake("", "", edit)),
        get_case_set(exercise, PUBLIC_SEED),
    )
    assert not passes(function, cases)
    assert any(_runs(function, call) for call in cases.request.calls), "the edit itself is broken"


def _runs(function, call):
    try:
        with warnings.catch_warnings(action="ignore"):
            function(*pickle.loads(call))
    except Exception:
        return False
    return True


@pytest.mark.parametrize(
    "exercise", [e for e in CODING if e.id != "my_predictor"], ids=lambda e: e.id
)
def test_what_passes_the_public_cases_passes_fresh_ones(exercise):
    """Otherwise a mark would depend on the seed."""
    for place, parameter in enumerate(exercise.parameters):
        for name, spoil in SPOILINGS.items():

            def spoilt(*arguments, place=place, spoil=spoil):
                before, after = arguments[:place], arguments[place + 1 :]
                return exercise.solution(*before, spoil(arguments[place]), *after)

            if passes(spoilt, get_case_set(exercise, PUBLIC_SEED)):
                assert passes(spoilt, get_case_set(exercise, 1)), f"{parameter}: {name}"


@pytest.mark.parametrize("exercise", CODING, ids=lambda exercise: exercise.id)
def test_the_public_cases_hold_every_edge_case(exercise):
    def edges(seed):
        return {edge for case in exercise.cases(seeded(exercise.id, seed)) for edge in case.edges}

    assert edges(PUBLIC_SEED) >= edges(1) | edges(2) | edges(3)


def test_a_split_that_loses_a_column_is_told_so():
    cases = get_case_set(COURSE.exercises["split_latest"], PUBLIC_SEED)
    parts = cases.exercise.solution(*cases.cases[0].args)
    outcome = Outcome(plain([part.drop(columns="timestamp") for part in parts]))
    assert "all the columns" in cases.ruling(0, outcome)
