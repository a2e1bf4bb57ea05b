import pickle

import pytest

from cflesson.course.catalogue import Lesson, installed_course, lessons_named


def test_a_tenth_exercise_comes_after_the_ninth(tmp_path, monkeypatch):
    (folder := tmp_path / "l99_long").mkdir()
    for name in ["__init__", "e10_a", "e1_z", "e02_y", "e9_b", "errors"]:
        (folder / f"{name}.py").write_text(f"exercise = {name!r}")
    monkeypatch.syspath_prepend(tmp_path)
    lesson = Lesson(package="l99_long", title="", setup="")
    assert lesson.exercises == ["e1_z", "e02_y", "e9_b", "e10_a"]


@pytest.mark.parametrize("choice", ["2", "02", "02_similarity", "exercises/02_similarity.ipynb"])
def test_a_lesson_is_chosen_by_number_name_or_path(choice):
    assert lessons_named(choice, ["01_rating_matrix", "02_similarity"]) == ["02_similarity"]


def test_a_course_reaches_another_process_with_the_same_exercises():
    course = installed_course()
    assert course.exercises == pickle.loads(pickle.dumps(course)).exercises
