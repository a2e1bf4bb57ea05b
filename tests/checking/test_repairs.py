"""A slip that no exercise lists is found by trying small changes to the learner's own code."""

import textwrap

import pytest

SLIPS = [
    (
        """
        def weighted_average(values, weights):
            total = 0
            for value, weight in zip(values, weights):
                total += value * weight
                return total / sum(weights)
        """,
        5,
        "belongs after the loop",
    ),
    (
        """
        def user_means(matrix):
            means = {}
            for user, row in matrix.iterrows():
                total = 0
                for rating in row.dropna():
                    total = rating
                means[user] = total / row.count()
            return means
        """,
        6,
        "`+=`",
    ),
    (
        """
        def length(row):
            return (row**2).sum() ** 1 / 2

        def cosine(a, b):
            return (a * b).sum() / (length(a) * length(b))
        """,
        2,
        "halves a number",
    ),
    (
        """
        def cosine(a, b):
            first = (a * 2).sum() ** 0.5
            second = (b * 2).sum() ** 0.5
            return (a * b).sum() / (first * second)
        """,
        2,
        "The same comes again",
    ),
    (
        """
        def top_unseen(predictions, ratings, n):
            unseen = [item for item in predictions.index if item not in ratings]
            return predictions[unseen].dropna().nlargest(n)
        """,
        2,
        "blank or not",
    ),
    (
        """
        def weighted_average(values, weights):
            place, total = 0, 0
            while place < len(values):
                total += values[place] + weights[place]
                place = place + 1
            return total / sum(weights)
        """,
        4,
        "`values[place] * weights[place]`",
    ),
    (
        """
        def cosine(a, b):
            return (a * b).sum() / ((a**2).sum() ** 1/2 * (b**2).sum() ** 1/2)
        """,
        2,
        "** 0.5",
    ),
    (
        """
        def weighted_average(values, weights):
            if any(value == values[0] for value in values):
                return values[0]
            return np.dot(values, weights) / sum(weights)
        """,
        2,
        "`any` needs one",
    ),
]


@pytest.mark.parametrize(("cell", "line", "advice"), SLIPS, ids=[slip[2] for slip in SLIPS])
def test_the_line_and_the_slip_are_named(check, cell, line, advice):
    cell = textwrap.dedent(cell).strip()
    verdict = check(cell.rpartition("def ")[2].partition("(")[0], cell)
    assert (verdict.status, verdict.mistakes) == ("incorrect", ())
    assert verdict.line.splitlines()[0] == f"line {line}: {cell.splitlines()[line - 1].strip()}"
    assert advice in verdict.message


def test_the_expression_at_fault_is_underlined(check):
    cell = "def user_means(m):\n    return m.sum(axis=1) / m.count(axis=0)"
    line, marks = check("user_means", cell).line.splitlines()
    assert line[marks.index("^") : len(marks)] == "0"


def test_nothing_is_claimed_of_an_answer_that_no_small_change_mends(check):
    cell = "def weighted_average(values, weights):\n    return values[0] ** weights[-1]"
    verdict = check("weighted_average", cell)
    assert (verdict.status, verdict.mistakes, verdict.line) == ("incorrect", (), "")
