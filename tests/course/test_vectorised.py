"""A loop is found by counting lines, however it is written."""

import pytest

from cflesson.course.catalogue import installed_course

EXERCISES = installed_course().exercises
START = "def all_overlaps(m):\n    r = m.notna().astype(int)\n    a = r.to_numpy()\n    return "
LABELLED = "pd.DataFrame({}, m.index, m.index)"


@pytest.mark.parametrize(
    "result",
    [
        "r.apply(lambda row: r @ row, axis=1)",
        "r.apply(r.dot, axis=1)",
        LABELLED.format("[a @ row for row in a]"),
        LABELLED.format("[[(x & y).sum() for x in a] for y in a]"),
        LABELLED.format("sum(column[:, None] * column for column in a.T)"),
        LABELLED.format("np.apply_along_axis(a.dot, 1, a)"),
    ],
)
def test_every_kind_of_loop_is_refused_at_its_line(result, verdict_on):
    verdict = verdict_on(EXERCISES["all_overlaps"], START + result)
    assert (verdict.status, verdict.mistakes) == ("incorrect", ("loop",))
    assert verdict.line.startswith("line 4:")


@pytest.mark.parametrize(
    "result",
    [
        "r.dot(r.transpose())",
        LABELLED.format("np.einsum('ik,jk->ij', a, a)"),
        LABELLED.format("(a[:, None] & a[None]).sum(axis=2)"),
        "(r @ r.T).reindex(index=m.index, columns=m.index).fillna(0).sort_index().astype(float)",
    ],
)
def test_every_way_without_a_loop_passes(result, verdict_on):
    assert verdict_on(EXERCISES["all_overlaps"], START + result).status == "correct"
