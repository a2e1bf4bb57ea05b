import pytest

import cflesson as cf
from cflesson.course.catalogue import installed_course
from cflesson.workspace import api

COURSE = installed_course()


def test_hints_come_one_at_a_time_and_stop_at_the_last(monkeypatch):
    monkeypatch.setitem(api._hints_given, "pearson", 0)
    hints = COURSE.exercises["pearson"].hints
    shown = [cf.hint("pearson").text for _ in range(len(hints) + 1)]
    assert [sum(hint in text for hint in hints) for text in shown] == [1, 2, 3, 3]


def test_a_solution_shows_the_code_or_the_working():
    assert COURSE.exercises["pearson"].source in cf.solution("pearson").text
    working = COURSE.exercises["pearson_by_hand"].problem(COURSE.edition).working
    assert all(line in cf.solution("pearson_by_hand").text for line in working)


@pytest.mark.parametrize("verb", [cf.check, cf.hint, cf.solution])
def test_a_mistyped_name_is_answered_and_not_raised(verb):
    assert "Did you mean `pearson`?" in repr(verb("peerson"))
    assert "in quotes" in repr(verb({"mean": 3}))


def test_the_function_itself_will_do_for_its_name():
    def pearson(a, b): ...

    assert cf.check(pearson).id == "pearson"
