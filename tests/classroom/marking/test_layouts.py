"""Whose file is whose."""

import pytest

from cflesson.classroom.marking.collecting import collect


@pytest.mark.parametrize(
    ("member", "names"),
    [
        ("ruiz_12_345_helpers.py", ["helpers.py"]),
        ("all/ruiz_LATE_12_345_helpers-1.py", ["helpers-1.py", "helpers.py"]),
        ("Ruiz_88_assignsubmission_file_helpers-1.py", ["helpers-1.py"]),
        ("Ruiz_88_assignsubmission_file_/lib/helpers.py", ["lib/helpers.py"]),
        ("class\\ruiz\\lib\\a.ipynb", ["lib/a.ipynb"]),
    ],
)
def test_a_file_gets_its_own_name_back(zipped, tmp_path, member, names):
    (tmp_path / "all.zip").write_bytes(zipped({member: b""}))
    (found,) = collect(tmp_path / "all.zip")
    assert found.original_names(member) == names
