"""Faults that any exercise can have are named, whichever exercise they turn up in."""

import pytest

MEANS = "def user_means(matrix):\n    "
AVERAGE = "def weighted_average(values, weights):\n    "
TOP = "def top_k(similarities, k):\n    best = similarities.dropna().nlargest(k)\n    "
RIGHT = "np.average(values, weights=weights)"


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (MEANS + "print(matrix.mean(axis=1))", "printed, not returned"),
        (MEANS + "matrix.mean(axis=1)", "nothing returned"),
        (
            "table = pd.DataFrame([[1]])\n" + MEANS + "return table.mean(axis=1)",
            "notebook variable",
        ),
        (MEANS + "return pd.Series(matrix.mean(axis=1).values)", "wrong labels"),
        (MEANS + "return list(matrix.mean(axis=1))", "wrong type"),
        (MEANS + "return matrix.mean", "method not called"),
        (MEANS + "return matrix.mean(axis=1).round(2)", "rounded"),
        (
            MEANS + "return matrix.apply(lambda row: sum(row.tolist()) / len(row), axis=1)",
            "NaN spreads",
        ),
        (
            MEANS
            + "return pd.Series({u: r.mean() - r.mean() % 1 for u, r in matrix.iterrows()}) // 1",
            "whole numbers",
        ),
        (MEANS + "matrix['m'] = matrix.mean(axis=1)\n    return matrix['m']", "input changed"),
        (AVERAGE + f"return -{RIGHT}", "sign flipped"),
        (AVERAGE + f"return 100 * {RIGHT}", "percentage"),
        (AVERAGE + f"return sum([{RIGHT}] * 2) + sum([{RIGHT}] * 5)", "scaled"),
        ("def centre(matrix):\n    return matrix.copy()", "input returned"),
        (AVERAGE + "return max(values)", "parameter unused"),
        (AVERAGE + f"return {RIGHT} if len(values) > 1 else 0", "edge case"),
        (TOP + "return best[::-1]", "wrong order"),
        ("def centre(matrix):\n    return matrix.T - matrix.mean(axis=1)", "transposed"),
    ],
)
def test_the_cause_is_named(check, cell, cause):
    name = cell.partition("def ")[2].partition("(")[0]
    verdict = check(name, cell)
    assert verdict.status == "incorrect"
    assert cause in verdict.mistakes, verdict


def test_a_known_mistake_is_recognised_in_another_style(check):
    cell = MEANS + "return {u: sum(r.dropna()) / len(r) for u, r in matrix.iterrows()}"
    verdict = check("user_means", cell)
    assert verdict.mistakes == ("blanks as zeros",)
    line, marks = verdict.line.splitlines()
    assert line[marks.index("^") : len(marks)] == "len(r)"


def test_a_result_that_is_thrown_away_is_pointed_out_beside_the_mistake(check):
    verdict = check("top_k", TOP + "similarities.dropna()\n    return similarities.nlargest(k)")
    assert (verdict.mistakes, verdict.line) == (("NaN kept",), "line 3: similarities.dropna()")
    assert "throws it away" in verdict.message


def test_two_mistakes_at_once_are_both_named(check):
    cell = (
        "def user_based(user_mean, similarities, ratings, neighbour_means):\n"
        "    return np.dot(similarities, np.subtract(ratings, neighbour_means)) / sum(similarities)"
    )
    assert check("user_based", cell).mistakes == ("no abs below", "mean not added back")


def test_an_exception_shows_the_learners_own_line_and_nothing_of_ours(check):
    cell = MEANS + "means = matrix.mean(axis=1)\n    if means > 0:\n        return means"
    verdict = check("user_means", cell)
    assert (verdict.status, verdict.line) == ("error", "line 3: if means > 0:")
    assert "Between columns use `&`" in verdict.message
    assert ".py" not in repr(verdict) + verdict._repr_html_()


def test_the_smallest_failing_input_is_shown_with_both_results(check):
    verdict = check("weighted_average", AVERAGE + "return sum(values) * sum(weights)")
    assert [len(eval(shown.grid[0][0])) for shown in verdict.inputs] == [2, 2]
    for text in repr(verdict), verdict._repr_html_():
        assert [shown.caption for shown in verdict.results] == ["Expected", "Yours"]
        assert all(shown.grid[0][0] in text for shown in verdict.results)


@pytest.mark.parametrize(
    "body", ["raise ValueError('<b>`<b>`')", "return pd.Series(matrix.size, ['<b>'])"]
)
def test_the_learners_text_stays_text(check, body):
    html = check("user_means", MEANS + body)._repr_html_()
    assert "&lt;b&gt;" in html
    assert "<b>" not in html
