"""Every question, answered through its own controls."""

import json
from pathlib import Path

import pytest

import cflesson as cf
from cflesson.course.catalogue import installed_course
from cflesson.widgets import question_forms
from cflesson.workspace.saved_answers import Saved, SavedAnswers

COURSE = installed_course()
IDS = [question.id for lesson in COURSE.lessons for question in lesson.questions]


@pytest.fixture
def store():
    return SavedAnswers(Path.cwd())


@pytest.fixture
def answer(press):
    """Give an answer as a learner would, and press Check."""

    def answer(practice, entries):
        match form := practice.form:
            case question_forms.NumberForm():
                for box, entry in zip(form.boxes, entries, strict=False):
                    box.value = entry
            case question_forms.GoalForm():
                for slider, entry in zip(form.sliders, entries, strict=True):
                    slider.value = float(entry)
            case question_forms.ChoiceForm():
                [form.widget.value] = entries
            case question_forms.PickForm():
                for label, toggle in form.toggles.items():
                    toggle.value = label in entries
            case question_forms.OrderForm():
                for place, label in enumerate(entries):
                    while (now := form.read().index(label)) > place:
                        press(form.arrows[now, -1])
        press(practice.buttons["Check"])

    return answer


def a_wrong_answer(practice):
    question = practice.question
    match practice.form:
        case question_forms.NumberForm():
            return ["99"]
        case question_forms.GoalForm():
            return [dial.start for dial in question.dials]
        case question_forms.ChoiceForm():
            return [next(option for option in question.options if option != question.right)]
    return next(iter(question.slips.values()))


@pytest.mark.parametrize("name", IDS)
def test_wrong_then_right_then_kept(name, answer, reads, store):
    practice = cf.practise(name)
    still = practice.still()
    assert "Feedback appears here" in reads(practice.feedback)
    answer(practice, a_wrong_answer(practice))
    assert reads(practice.feedback).startswith("✗ Not yet")
    assert reads(cf.practise(name).feedback) == reads(practice.feedback)
    assert store.solved() == set()

    answer(practice, practice.question.solution())
    assert reads(practice.feedback).startswith("✓ Correct")
    assert store.solved() == {name}
    again = cf.practise(name)
    assert again.form.read() == practice.form.read()
    assert reads(again.feedback).startswith("✓ Correct")
    assert again.still() == still


@pytest.mark.parametrize("name", IDS)
def test_the_working_is_shown_on_request_and_solves_nothing(name, press, reads, store):
    practice = cf.practise(name)
    assert practice.question.why not in practice.still().html
    press(practice.buttons["Show the working"])
    assert all(line in reads(practice.feedback) for line in practice.question.pose().working)
    assert store.all() == {}


@pytest.mark.parametrize("name", ["most_alike", "cells_in_common", "mean_with_blanks"])
def test_checking_nothing_is_calm_and_not_saved(name, press, reads, store):
    practice = cf.practise(name)
    press(practice.buttons["Check"])
    assert reads(practice.feedback).startswith("○ Not attempted")
    assert store.all() == {}


def test_each_step_is_marked_as_it_is_entered(reads):
    practice = cf.practise("carla_step_by_step")
    for box, entry in zip(practice.form.boxes, ["1", "−0,86"], strict=False):
        box.value = entry
    assert reads(practice.feedback) == "○ Right so far Next: similarity to Dana, to two decimals."
    practice.form.boxes[2].value = "-0.58"
    marks = [reads(mark) for mark in practice.form.widget.children[2::3]]
    assert marks == ["✓ right", "✓ right", "✗ not yet", "", "", "", ""]
    assert "That is the centred cosine" in reads(practice.feedback)


def test_another_one_is_fresh_and_comes_back(answer, press, reads, store):
    practice = cf.practise("work_out_prediction")
    answer(practice, practice.question.solution())
    first = practice.table.value
    press(practice.buttons["Another one"])
    assert practice.table.value != first
    assert practice.form.read() == ["", "", ""]
    answer(practice, practice.question.solution(0))
    assert reads(practice.feedback).startswith("✗")
    assert cf.practise("work_out_prediction").table.value == practice.table.value
    assert store.solved() == {"work_out_prediction"}


def test_there_is_a_way_back_to_carla_with_both_answers_kept(answer, press, reads):
    practice = cf.practise("carla_step_by_step")
    carlas = practice.question.solution()
    answer(practice, carlas)
    press(practice.buttons["Another one"])
    answer(practice, ["0.12"])
    for each in practice, cf.practise("carla_step_by_step"):
        assert reads(each.prompt).startswith("Problem 2 of 2.")
        assert each.buttons["Next →"].disabled
        press(each.buttons["← Previous"])
        assert "Carla" in reads(each.prompt)
        assert each.form.read() == carlas
        assert reads(each.feedback).startswith("✓ Correct")
        press(each.buttons["Next →"])
        assert each.form.read()[0] == "0.12"


def test_an_answer_to_a_problem_that_is_now_passed_over_stays_with_it(store, press, reads):
    question = COURSE.question("work_out_pearson")
    assert question.fresh([0]) != 1
    store.save(question.id, Saved(list(question.solution(1)), 1))
    practice = cf.practise(question.id)
    assert reads(practice.feedback).startswith("✓ Correct")
    press(practice.buttons["← Previous"])
    press(practice.buttons["Another one"])
    press(practice.buttons["← Previous"])
    assert practice.form.read() == question.solution(1)


def test_an_erased_answer_stays_erased(answer):
    practice = cf.practise("mean_with_blanks")
    answer(practice, ["2"])
    answer(practice, [""])
    assert cf.practise("mean_with_blanks").form.read() == [""]


def test_changing_an_answer_takes_away_its_feedback(answer, press, reads):
    practice = cf.practise("rank_neighbours")
    answer(practice, practice.question.solution())
    press(practice.form.arrows[0, 1])
    assert practice.form.read()[:2] == ["Hana", "Jon"]
    assert "Feedback appears here" in reads(practice.feedback)


def test_gauges_follow_every_slider(stops, reads):
    form = cf.practise("enough_shrinkage").form
    met = []
    for value in stops(form.sliders[0]):
        form.sliders[0].value = value
        met.append(reads(form.view).count("on target") == 2)
    assert [shrinkage for shrinkage, is_met in enumerate(met) if is_met] == list(range(8, 17))

    form = cf.practise("make_opposite").form
    for slider in form.sliders:
        for value in stops(slider):
            slider.value = value
            cosine = cf.cosine([5, 3, 4, 2], [each.value for each in form.sliders])
            assert f"Cosine {cosine:.3g}" in reads(form.view)
    assert "Pearson undefined" in reads(form.view)


@pytest.mark.parametrize("name", IDS)
def test_a_saved_answer_that_no_longer_fits_is_harmless(name, store, reads):
    store.save(name, Saved(["<b>gone</b>"] * 9))
    assert not reads(cf.practise(name).feedback).startswith("✓")


def test_an_answer_that_cannot_be_saved_is_still_marked(store, answer, reads):
    store.folder.write_text("in the way")
    practice = cf.practise("most_alike")
    answer(practice, practice.question.solution())
    assert reads(practice.feedback).startswith("✓ Correct")
    assert "was not saved" in reads(practice.feedback)


def test_a_newer_releases_answer_is_left_alone(store, answer, reads):
    store.folder.mkdir()
    newer = json.dumps({"version": 3})
    (store.folder / "most_alike.json").write_text(newer)
    practice = cf.practise("most_alike")
    assert "newer cflesson" in reads(practice.feedback)
    answer(practice, practice.question.solution())
    assert "was not saved" in reads(practice.feedback)
    assert (store.folder / "most_alike.json").read_text() == newer


def test_a_misspelt_question():
    with pytest.raises(ValueError, match="Did you mean 'why_abs'"):
        cf.practise("whyabs")
