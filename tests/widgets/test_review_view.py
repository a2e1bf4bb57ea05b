import json

import pytest

import cflesson as cf
from cflesson.course.catalogue import installed_course
from cflesson.workspace import mistake_log
from cflesson.workspace.mistake_log import MistakeLog
from cflesson.workspace.saved_answers import FOLDER_VARIABLE


@pytest.fixture
def log(tmp_path, monkeypatch):
    for name in ("notebooks", "exercises"):
        (tmp_path / name).mkdir()
    (tmp_path / "notebooks/01_rating_matrix.ipynb").touch()
    monkeypatch.chdir(tmp_path / "exercises")
    monkeypatch.delenv(FOLDER_VARIABLE)
    return MistakeLog(tmp_path.resolve())


@pytest.fixture
def come_back(monkeypatch):
    def come_back():
        monkeypatch.setattr(mistake_log, "_KERNEL", mistake_log._KERNEL + "+")
        return cf.review()

    return come_back


def check_with_blanks_as_zeros():
    namespace = {"cf": cf}
    exec("def user_means(m): return m.fillna(0).mean(axis=1)\ncf.check('user_means')", namespace)


def give(widget, answer=None):
    widget.form.write(answer or widget.problem.question.solution())
    widget.check()


def avoided(log):
    return [len(mistake.avoided) for mistake in log.all().values()]


def test_a_mistake_is_retired_when_avoided_on_two_later_visits(log, come_back, reads):
    assert "nothing to review yet" in reads(cf.review().summary)
    check_with_blanks_as_zeros()
    assert json.loads(log.file.path.read_bytes())["version"] == 1
    give(cf.review())
    assert avoided(log) == [0]
    widget = come_back()
    link = widget.link.outputs[0]["data"]["text/html"]
    assert 'href="../notebooks/01_rating_matrix.ipynb#Tough-and-easy-raters"' in link
    for _ in range(2):
        give(widget)
        widget.next_problem()
    assert avoided(log) == [1]
    give(widget := come_back())
    assert "has now left the list" in reads(widget.summary)
    assert "nothing left to review" in reads(come_back().summary)
    check_with_blanks_as_zeros()
    assert "Mistakes to review: 1." in reads(cf.review().summary)


def test_making_it_again_starts_the_count_again(log, come_back, reads):
    check_with_blanks_as_zeros()
    give(come_back())
    widget = come_back()
    (step,) = widget.problem.question.problem(0).steps
    give(widget, [str(dict(step.rarer)[widget.problem.mistake])])
    assert "You count each blank as a rating of 0" in reads(widget.feedback)
    give(widget)
    assert avoided(log) == [0]


def test_an_answer_that_was_shown_or_guessed_does_not_count(log, come_back):
    log.made("top_k", ["ascending"])
    widget = come_back()
    widget.reveal()
    give(widget)
    widget.next_problem()
    give(
        widget,
        [next(k for k, name in widget.problem.question.mistakes.items() if name != "ascending")],
    )
    give(widget)
    assert not log.all()["top_k: ascending"].avoided


def test_a_crash_is_reviewed_by_writing_the_function_again(log, come_back, reads):
    log.made("top_k", ["k assumed to exist"])
    widget = come_back()
    for source, said in [("def top_k(", "SyntaxError"), ("x = 1", "Define top_k")]:
        give(widget, [source])
        assert said in reads(widget.feedback)
    give(widget)
    assert avoided(log) == [1]


def test_questions_log_their_mistakes_and_reopening_one_does_not(log, come_back):
    cf.practise("mean_with_blanks").form.write(["3"])
    picked = cf.practise("who_may_vote")
    give(picked, next(iter(picked.question.slips.values())))
    sources = {mistake.source for mistake in log.all().values()}
    assert sources == {"mean_with_blanks", picked.question.exercise.id}
    widget = come_back()
    for _ in log.all():
        give(widget)
        widget.next_problem()
    cf.practise("mean_with_blanks")
    assert set(avoided(log)) == {1}


def test_the_still_picture_gives_no_mistake_away(log):
    blank = cf.review().still()
    log.made("pearson", [installed_course().exercises["pearson"].mistakes[0].name])
    assert cf.review().still() == blank
