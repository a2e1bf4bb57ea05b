"""The failing input is given as code that rebuilds it exactly."""

import numpy as np
import pandas as pd
import pytest

from cflesson.checking.exercise import CodingExercise
from cflesson.checking.judge.case_set import PUBLIC_SEED, get_case_set
from cflesson.checking.judge.input_as_code import call_code
from cflesson.course.catalogue import installed_course

COURSE = installed_course()
CODING = [one for one in COURSE.exercises.values() if isinstance(one, CodingExercise)]


@pytest.mark.parametrize("exercise", CODING, ids=lambda exercise: exercise.id)
def test_every_case_is_rebuilt(exercise):
    for case in get_case_set(exercise, PUBLIC_SEED).cases:
        code = call_code("given", exercise.parameters, case.args)
        rebuilt = eval(code, {"np": np, "pd": pd, "given": lambda *arguments: arguments})
        for original, copy in zip(case.args, rebuilt, strict=True):
            if isinstance(original, pd.DataFrame):
                pd.testing.assert_frame_equal(original, copy, check_index_type=False)
            elif isinstance(original, pd.Series):
                pd.testing.assert_series_equal(original, copy, check_index_type=False)
            else:
                np.testing.assert_equal(original, copy)


def test_pasting_it_gives_the_result_that_is_shown(check):
    cell = "def sparsity(table):\n    return table.isna().sum().sum()"
    verdict = check("sparsity", cell)
    exec(cell, notebook := {"np": np, "pd": pd})
    assert str(eval(verdict.call, notebook)) == verdict.results[1].grid[0][0]
    assert verdict.call in repr(verdict)


def test_a_large_input_is_not_called_small(check):
    verdict = check("my_predictor", "def my_predictor(train, pairs):\n    return [3] * len(pairs)")
    assert verdict.inputs
    assert verdict.call == ""
    assert "small" not in repr(verdict)
