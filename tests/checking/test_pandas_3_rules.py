"""One answer gets one mark, under pandas 2 and 3. CI runs this file under both."""

import pandas as pd
import pytest

from cflesson.checking.runner.pandas_3_rules import IS_PANDAS_2
from cflesson.course.catalogue import installed_course
from cflesson.execution.notebook_file import Notebook
from cflesson.workspace.mark_notebooks import Marker

MEANS = "def user_means(matrix):\n    "
CENTRE = "def centre(matrix):\n    "
SPARSITY = "def sparsity(matrix):\n    "
EACH_USER = "for user in matrix.index:\n        "

RIGHT_ONLY_IN_PANDAS_2 = {
    "position as a label": MEANS + "means = matrix.mean(axis=1)\n    "
    "return {user: means[place] for place, user in enumerate(matrix.index)}",
    "fraction among integers": MEANS + "means = pd.Series(0, index=matrix.index)\n    "
    f"{EACH_USER}means[user] = matrix.loc[user].mean()\n    return means",
    "removed method": MEANS + "return matrix.applymap(float).mean(axis=1)",
    "array as a number": SPARSITY + "return float(np.array([matrix.isna().to_numpy().mean()]))",
    "stack drops blanks": SPARSITY + "return 1 - len(matrix.stack()) / matrix.size",
    "chained assignment": CENTRE + f"out = matrix.copy()\n    {EACH_USER}for item in matrix:\n"
    "            out[item][user] = matrix.loc[user, item] - matrix.loc[user].mean()\n"
    "    return out",
    "writing to values": CENTRE + "out = matrix.copy()\n    "
    "out.values[:] -= matrix.mean(axis=1).to_numpy()[:, None]\n    return out",
}
CHANGES_A_VIEW = (
    CENTRE + f"rows = {{}}\n    {EACH_USER}row = matrix.loc[user]\n        row -= row.mean()\n"
    "        rows[user] = row\n    return pd.DataFrame(rows).T"
)
RIGHT_IN_PANDAS_3 = {
    "stack keeps blanks": SPARSITY + "return matrix.stack().isna().mean()",
    "changing a row": CHANGES_A_VIEW,
}
RIGHT_IN_BOTH = {
    "stack": MEANS + "return matrix.stack().groupby(level=0).mean().reindex(matrix.index)",
    "groupby apply": MEANS + "long = matrix.reset_index(names='who').melt('who')\n    "
    "return long.groupby('who').apply(lambda rows: rows['value'].mean())",
    "replace": MEANS + "return matrix.astype(object).replace(99, 0).astype(float).mean(axis=1)",
    "concat": MEANS + "return pd.concat([pd.Series(dtype=object), matrix.mean(axis=1)])",
    "a function for agg": MEANS + "return matrix.T.agg(np.nanmean)",
}


def name_of(cell):
    return cell.removeprefix("def ").partition("(")[0]


def each(cells):
    return pytest.mark.parametrize("cell", cells.values(), ids=list(cells))


def is_marked_right(cell):
    marker = Marker(installed_course(), only=(name_of(cell),))
    return marker.mark_work([Notebook("work.ipynb", {1: cell})])[0].verdicts[0].status == "correct"


@each(RIGHT_ONLY_IN_PANDAS_2)
def test_the_notebook_never_passes_what_marking_fails(check, cell):
    verdict = check(name_of(cell), cell)
    assert verdict.status in ("incorrect", "error")
    assert ("rules of pandas 3" in verdict.message) == IS_PANDAS_2
    assert not is_marked_right(cell)


@each(RIGHT_IN_PANDAS_3)
def test_what_is_right_in_pandas_3_keeps_its_mark(check, cell):
    assert (check(name_of(cell), cell).status == "correct") != IS_PANDAS_2
    assert is_marked_right(cell)


@each(RIGHT_IN_BOTH)
def test_a_warning_alone_costs_nothing(check, cell):
    assert check(name_of(cell), cell).status == "correct"
    assert is_marked_right(cell)


def test_input_changed_is_said_just_where_it_is_true(check):
    assert ("input changed" in check("centre", CHANGES_A_VIEW).mistakes) == IS_PANDAS_2


def test_a_check_leaves_pandas_as_it_was(check):
    def behaviour():
        table = pd.DataFrame([[1.0, None]])
        return len(table.stack()), table[0].to_numpy().flags.writeable

    before = behaviour()
    check("user_means", RIGHT_ONLY_IN_PANDAS_2["removed method"])
    assert behaviour() == before
