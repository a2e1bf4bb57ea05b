import json
from datetime import date

import numpy as np
import pandas as pd
import pytest

from cflesson.checking.portable_arguments import from_json, to_json

TABLE = pd.DataFrame(
    {
        "user": ["Ada", "Bo"],
        "stars": [4.5, np.nan],
        "count": pd.array([1, None], "Int64"),
        "genre": pd.Categorical(["a", None], ["b", "a"], ordered=True),
        "when": pd.to_datetime(["2027-01-02", None], utc=True),
        "tags": [["x"], []],
        "seen": [True, False],
    }
)


def round_trip(value):
    return from_json(json.loads(json.dumps(to_json(value))))


@pytest.mark.parametrize(
    "table",
    [
        TABLE,
        TABLE.set_index(["user", "seen"]),
        TABLE[["stars", "stars"]],
        TABLE[[]],
        pd.DataFrame(),
    ],
)
def test_a_table_comes_back_the_same(table):
    pd.testing.assert_frame_equal(round_trip(table), table, check_column_type=not table.empty)


@pytest.mark.parametrize(
    "series", [pd.Series([], dtype=float), pd.Series([1, 2], ["a", "a"], "int8", "n"), TABLE.user]
)
def test_a_series_comes_back_the_same(series):
    pd.testing.assert_series_equal(round_trip(series), series)


@pytest.mark.parametrize(
    "value",
    [
        (None, True, 1, 1.0, float("nan"), "list", ["list", []], range(3), date(2027, 1, 2)),
        {("a", 1): {2}, 3: frozenset()},
        [np.float64(1), np.int64(2), np.str_("a"), np.eye(2), np.array([], int)],
    ],
)
def test_other_values_keep_their_types(value):
    assert repr(round_trip(value)) == repr(value)


def test_what_cannot_be_carried_is_named():
    with pytest.raises(TypeError, match="of type function"):
        to_json([lambda: 1])
