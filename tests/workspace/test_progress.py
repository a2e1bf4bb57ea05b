import pytest

from cflesson.course.catalogue import installed_course
from cflesson.workspace.progress import LessonProgress, Progress, summarise

COURSE = installed_course()
FIRST, SECOND = COURSE.lessons[:2]
QUESTIONS = [question.id for lesson in COURSE.lessons for question in lesson.questions]
FIRST_DONE = {exercise.id: "correct" for exercise in FIRST.exercises}
ALL_DONE = dict.fromkeys(COURSE.exercises, "correct")


@pytest.mark.parametrize(
    ("statuses", "practised", "words", "notebook"),
    [
        ({}, [], f"Read “{FIRST.title}”", f"notebooks/{FIRST.name}.ipynb"),
        ({}, QUESTIONS[:1], f"`{QUESTIONS[1]}`", f"notebooks/{FIRST.name}.ipynb"),
        ({}, QUESTIONS, "Solve", f"exercises/{FIRST.name}.ipynb"),
        ({FIRST.exercises[0].id: "timeout"}, [], "Correct", f"exercises/{FIRST.name}.ipynb"),
        (FIRST_DONE, [], "Read", f"notebooks/{SECOND.name}.ipynb"),
        (ALL_DONE, QUESTIONS[1:], f"`{QUESTIONS[0]}`", f"notebooks/{FIRST.name}.ipynb"),
        (ALL_DONE, QUESTIONS, "use the button", ""),
    ],
)
def test_the_next_step(statuses, practised, words, notebook):
    progress = summarise(COURSE, statuses, practised)
    assert words in progress.next_step.text
    assert progress.next_step.notebook == notebook
    assert notebook in progress._repr_html_()
    assert progress.next_step.text in str(progress)


def test_the_counts_leave_out_what_the_course_does_not_have():
    progress = summarise(COURSE, FIRST_DONE | {"gone": "correct"}, [QUESTIONS[0], "gone"])
    first, second = progress.lessons[:2]
    assert (first.practised, len(first.questions)) == (1, len(FIRST.questions))
    assert (first.solved, first.points) == (len(FIRST.exercises), first.max_points)
    assert (second.solved, second.points) == (0, 0)


def test_fractional_points_are_shown_as_they_were_written():
    progress = Progress([LessonProgress("01_a", "A", "01 A", {}, {}, 0.1 + 0.2, 5.0)])
    assert "0.3/5\n" in str(progress)
    assert ">0.3 of 5<" in progress._repr_html_()
