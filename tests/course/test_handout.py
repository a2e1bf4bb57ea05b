"""A private exercise is checked from its hand-out as it would be from its source."""

import base64
import json
import zlib
from dataclasses import replace
from pathlib import Path

import pytest

from cflesson.checking.exercise import CodingExercise
from cflesson.course import handout
from cflesson.course.assignment import Assignment, read_assignment
from cflesson.course.catalogue import installed_course
from cflesson.errors import CommandError

COURSE = installed_course()
HW1 = read_assignment(COURSE, Path(__file__).parents[1] / "authoring/hw1.toml")
VERSION_1 = Path(__file__).parents[1] / "stored_formats/handout_version_1.txt"


def carried(exercise):
    assignment = Assignment(
        COURSE.package, 1, name="a", title="", chosen=[exercise], private=frozenset([exercise.id])
    )
    return handout.unpack(COURSE, "a", handout.pack(assignment)).exercises[exercise.id]


def edited(change):
    data = json.loads(zlib.decompress(base64.b64decode(handout.pack(HW1))))
    change(data)
    return base64.b64encode(zlib.compress(json.dumps(data).encode())).decode()


@pytest.mark.parametrize("name", ["long_to_wide", "pearson", "top_k", "cold_case", "split_latest"])
def test_the_solution_passes_and_each_mistake_is_named(name, verdict_on):
    exercise = COURSE.exercises[name]
    recorded = carried(exercise)
    assert verdict_on(recorded, exercise.source).status == "correct"
    assert verdict_on(recorded, recorded.stub(1)).status == "not_attempted"
    for mistake in exercise.mistakes:
        verdict = verdict_on(recorded, exercise.source_with(mistake))
        assert verdict.mistakes == (mistake.name,), verdict
        assert verdict.inputs


def test_any_order_of_ties_is_accepted(verdict_on):
    exercise = HW1.exercises["most_rated"]
    other = "def most_rated(matrix, n): return matrix.count()[::-1].nlargest(n)"
    assert verdict_on(replace(exercise, rule=None), other).status == "incorrect"
    assert verdict_on(carried(exercise), other).status == "correct"


def test_a_result_that_only_a_private_rule_can_judge_is_left_undecided(verdict_on):
    exercise = HW1.exercises["most_rated"]
    recorded = carried(replace(exercise, rule=lambda result, case: exercise.rule(result, case)))
    answer = "def most_rated(matrix, n): return {}".format
    assert verdict_on(recorded, exercise.source).status == "correct"
    assert verdict_on(recorded, answer("matrix.count()[::-1].nlargest(n)")).status == "answered"
    assert verdict_on(recorded, answer("matrix.sum().nlargest(n)")).mistakes == ("stars added",)
    assert verdict_on(recorded, answer("n")).status == "incorrect"


def test_version_1_still_opens(verdict_on):
    opened = handout.unpack(COURSE, "hw1", VERSION_1.read_text())
    assert opened.points == HW1.points
    for exercise in (one for one in HW1.chosen if isinstance(one, CodingExercise)):
        assert verdict_on(opened.exercises[exercise.id], exercise.source).status == "correct"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: data.update(format=handout.FORMAT + 1), "newer cflesson"),
        (lambda data: data["exercises"][0].update(id="added_since"), "does not have `added_since`"),
        (lambda data: data["exercises"][3].update(fingerprint=0), "as your instructor set it"),
        (lambda data: data.pop("exercises"), "has been changed"),
    ],
)
def test_a_hand_out_that_does_not_suit_the_package_is_refused(change, cause):
    with pytest.raises(CommandError, match=cause):
        handout.unpack(COURSE, "hw1", edited(change))
