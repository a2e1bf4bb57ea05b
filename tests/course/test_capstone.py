"""The capstone may be solved in any way, so its feedback goes by the pattern of the errors."""

import numpy as np
import pytest

import cflesson as cf
from cflesson.checking.judge.case_set import get_case_set
from cflesson.course.l07_your_recommender import e8_my_sparse_predictor as harder
from cflesson.course.l07_your_recommender.e4_my_predictor import exercise, rule


@pytest.mark.parametrize(
    ("spoil", "advice"),
    [
        (lambda good: good + 3, "centred"),
        (lambda good: good - 3, "added back"),
        (lambda good: np.append(good[1:], 40), "cancel"),
        (lambda good: good * 0 + 3, "same for every pair"),
        (lambda good: 6 - good, "sign"),
        (lambda good: good[::-1], "order"),
        (lambda good: 3 + (good - 3) / 6, "too little"),
        (lambda good: 3 + (good - 3) * 3, "too much"),
    ],
)
def test_each_pattern_of_errors_gets_its_own_advice(spoil, advice):
    cases = get_case_set(exercise, 0)
    good = np.array(cases.expected[0])
    assert rule(good, cases.cases[0]) is True
    assert advice in rule(spoil(good), cases.cases[0])


@pytest.mark.parametrize("seed", range(4))
def test_the_harder_capstone_needs_the_repairs(seed):
    cases = get_case_set(harder.exercise, seed)
    (case,) = cases.cases
    train, pairs = case.args

    def passes(model):
        return harder.rule(model.fit(train).predict_many(pairs), case) is True

    unrepaired = [
        cf.Baseline(),
        cf.UserKNN(),
        cf.ItemKNN(),
        cf.UserKNN(k=200, positive_only=True),
        cf.UserKNN(k=200, shrinkage=10, damping=0.5),
    ]
    assert not any(map(passes, unrepaired))
    assert harder.rule(exercise.solution(train, pairs), case) is not True
    repairs = {"similarity": "pearson_baseline", "centre": "baseline", "damping": 0.3}
    assert passes(cf.UserKNN(shrinkage=10, **repairs))
