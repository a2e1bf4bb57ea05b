from cflesson.course.catalogue import Lesson


def test_a_tenth_exercise_comes_after_the_ninth(tmp_path, monkeypatch):
    (folder := tmp_path / "l99_long").mkdir()
    for name in ["__init__", "e10_a", "e1_z", "e02_y", "e9_b", "errors"]:
        (folder / f"{name}.py").write_text(f"exercise = {name!r}")
    monkeypatch.syspath_prepend(tmp_path)
    lesson = Lesson(package="l99_long", title="", setup="", puzzle="", puzzle_answer="")
    assert lesson.exercises == ["e1_z", "e02_y", "e9_b", "e10_a"]
