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


FLAT = """\
def centred_cosine(a, b):
    x, y = a - a.mean(), b - b.mean()
    lengths = np.sqrt((x**2).sum() * (y**2).sum())
    if lengths == 0:
        return {}
    return (x * y).sum() / lengths"""
NEIGHBOURS = """\
def neighbourhood(matrix, user, item, k):
    found = {{}}
    for v in matrix[item].dropna().index:
        s = {}
        if {}:
            found[v] = s
    return pd.Series(found, dtype=float).nlargest(k)"""
CORRELATION = "matrix.loc[user].corr(matrix.loc[v])"
SHARED = "def co_rated(matrix, a, b):\n    "
GENRES = """\
def genre_neighbours(genres, item, k):
    sets = {name: set(text.split(",")) for name, text in genres.items()}
    mine = sets.pop(item)
    return pd.Series({n: len(mine & s) / len(mine | s) for n, s in sets.items()}).nlargest(k)"""
ZEROS = """\
means = pd.Series(0, index=matrix.index)
    for user in matrix.index:
        means[user] = matrix.loc[user].mean()
    return means"""


@pytest.mark.parametrize(
    ("cell", "said", "not_said", "line"),
    [
        (FLAT.format("np.NaN"), ["AttributeError", "`np.NaN` was removed"], "too soon", 5),
        (FLAT.format("NaN"), ["name 'NaN' is not defined", "`np.nan`"], "too soon", 5),
        (FLAT.format("None"), ["None is not NaN"], "too soon", 5),
        (
            SHARED + "return [i for i in matrix if matrix[i][a] > 0 and matrix[i][b] > 0]",
            ["notna"],
            "-1",
            0,
        ),
        (NEIGHBOURS.format(CORRELATION, "v != user and s and s == s"), ["false"], "`user`", 0),
        (MEANS + "return matrix.fillna(0).mean(axis=1).round(2)", ["round"], "as if it were", 2),
        (GENRES, ["|"], "the same thing", 0),
        (
            AVERAGE + "try:\n        return np.avg(values, weights)\n    except:\n        return 0",
            ["`except` hides AttributeError", "'avg'"],
            "cannot tell",
            3,
        ),
        (
            'def long_to_wide(ratings):\n    return ratings.pivot("user", "item", "rating")',
            ["positional argument", "by name"],
            "Keep the parameters",
            2,
        ),
        (SHARED + "return matrix.loc[a, b].dropna(axis=1).columns", ["[[a, b]]"], "is a column", 2),
        (
            SHARED + 'return matrix.loc[[a, "Carla"]].dropna(axis=1).columns',
            ["never uses its parameter `b`"],
            "among the columns",
            2,
        ),
        (
            SHARED + 'return matrix.columns[matrix.loc[a].notna() & matrix.loc["Carla"].notna()]',
            ["Your code names 'Carla'"],
            "among the columns",
            2,
        ),
        (
            MEANS
            + "return {u: np.mean([r for r in row if r != np.nan]) for u, row in matrix.T.items()}",
            ["cannot find NaN"],
            "line up",
            2,
        ),
        (MEANS + ZEROS, ["int64", "`0.0`"], "Change", 4),
        (
            NEIGHBOURS.format("similarity(matrix.loc[user], matrix.loc[v])", "v != user"),
            ["'similarity' is not defined", "another notebook"],
            "spelling",
            4,
        ),
        (
            NEIGHBOURS.format("pearson(matrix.loc[user], matrix.loc[v])", "v != user"),
            ["`cf.pearson`"],
            "spelling",
            4,
        ),
    ],
)
def test_what_is_said_is_true(check, cell, said, not_said, line):
    verdict = check(cell.partition("def ")[2].partition("(")[0], cell)
    assert all(text in verdict.message for text in said), verdict.message
    assert not_said not in verdict.message
    assert not line or verdict.line.startswith(f"line {line}:"), verdict.line


@pytest.mark.parametrize(
    ("cell", "said"),
    [
        (AVERAGE + "return round(np.dot(values, weights) / sum(values), 2)", "You round"),
        (
            AVERAGE
            + "t = 0\n    for v, w in zip(values, weights):\n        t += v + w\n        return t",
            "inside your loop",
        ),
        ("def centre(m):\n    return (m - m.mean()).fillna(0)", "each item's mean"),
        (
            "def cosine(a, b):\n    s = (a * b).dropna().index\n"
            "    return (a * b).mean() / (a[s] ** 2).sum() ** 0.5 / (b[s] ** 2).sum() ** 0.5",
            "shared items only",
        ),
        (
            "def jaccard(a, b):\n"
            "    return sum(x == x and y == y for x, y in zip(a, b)) / (len(a) + 1)",
            "by position",
        ),
        (
            "def sparsity(m):\n    return 100 * (m.fillna(0) == 0).sum().sum() / m.size",
            "a 0 in `matrix`",
        ),
        ("def top_k(s, k):\n    return pd.Series(sorted(s)[: k + 1])", "labelled 0, 1, 2"),
        (
            "def choose_k(errors):\n    k = errors.train.idxmax()\n    return errors.test[k], k",
            "in the wrong order",
        ),
        ("def overlaps(m, user):\n    return m.drop(user).sum()", "the columns of `matrix`"),
        (
            "def candidates(m, user, item):\n"
            "    return [u for u in m.index[1:] if u != user and m.loc[u, item] is not None]",
            "NaN is not None",
        ),
        (
            "def head_share(r, n):\n    return r['user'].value_counts()[: n + 1].sum() / len(r)",
            "Change `'user'` to `'item'`.",
        ),
    ],
)
def test_of_several_faults_one_is_named_and_there_is_a_next_step(check, cell, said):
    verdict = check(cell.partition("def ")[2].partition("(")[0], cell)
    assert said in verdict.message
    assert verdict.message.endswith("check again.")


def test_an_exception_is_shown_beside_the_known_mistake_that_raises_it(check):
    cell = "def candidates(m, user, item):\n    return m[item].dropna().drop(user).index"
    verdict = check("candidates", cell)
    assert "not found in axis" in verdict.message
    assert (verdict.mistakes, verdict.line[:7]) == (("user assumed to be a rater",), "line 2:")


@pytest.mark.parametrize(
    "harmless",
    ["print(round(sum(weights), 2))", "values = [round(v, 12) for v in values]", "scale = EPSILON"],
)
def test_harmless_code_is_not_blamed(check, harmless):
    cell = f"EPSILON = 1e-9\n{AVERAGE}{harmless}\n    return np.dot(values, weights) / sum(values)"
    verdict = check("weighted_average", cell)
    assert verdict.mistakes == ("divided by the values",)
    assert "round" not in verdict.message
    assert "notebook" not in verdict.message
