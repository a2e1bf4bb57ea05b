"""Deal a fresh problem on which one named mistake gives a wrong result.

A by-hand mistake gets new numbers from its own generator. A coding mistake gets a small new input,
whose result the learner works out or picks. Where no small input shows it, as with a crash, they
write the function again.
"""

import math
import warnings
from collections.abc import Callable, Hashable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from cflesson.checking.by_hand import HandExercise, Problem, Step, generate_problem
from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random, mistaken, seeded
from cflesson.checking.judge.case_set import PUBLIC_SEED
from cflesson.checking.judge.in_notebook import judge_in_notebook
from cflesson.checking.questions import (
    Answer,
    ChoiceQuestion,
    Feedback,
    FixedQuestion,
    NumberQuestion,
    Question,
)
from cflesson.checking.values import PlainFrame, PlainSeries, cells, is_number, plain, same
from cflesson.checking.verdict import ValueGrid, exhibit
from cflesson.course.catalogue import Course, Lesson

_TRIES = 8  # Seeds to try, for a problem that shows the mistake.
_MAX_ROWS, _MAX_COLUMNS, _MAX_ENTRIES = 8, 6, 36  # What is small enough to work with a pencil.
_MIN_GAP = 0.03  # Answers are given to two decimals.
_LETTERS = "ABCD"
Generate = Callable[[Random], Problem]


@dataclass(frozen=True, eq=False)
class ReviewProblem:
    """A question for `mistake`, and the `section` of `lesson` that teaches the right way.

    `inputs` are the arguments that the question is about, and `options` the results to pick from.
    """

    mistake: Mistake
    lesson: Lesson
    section: str
    question: Question
    inputs: tuple[ValueGrid, ...] = ()
    options: tuple[ValueGrid, ...] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class ResultQuestion(ChoiceQuestion):
    """Pick a function's result. `mistakes` names the cause of each wrong option."""

    mistakes: Mapping[str, str]

    def mark(self, answer: Answer, problem: int = 0) -> Feedback:
        causes = tuple(self.mistakes[option] for option in answer if option in self.mistakes)
        return replace(super().mark(answer, problem), mistakes=causes)


@dataclass(frozen=True, eq=False, kw_only=True)
class CodeQuestion(FixedQuestion):
    """Write the function of `exercise` again. The answer is its source."""

    exercise: CodingExercise
    seed: int

    def solution(self, problem: int = 0) -> Answer:
        return [self.exercise.source]

    def working(self) -> list[str]:
        return list(self.exercise.hints)

    def mark(self, answer: Answer, problem: int = 0) -> Feedback:
        import cflesson

        namespace: dict[str, Any] = {"np": np, "pd": pd, "cf": cflesson}
        try:
            exec("".join(answer), namespace)
        except Exception as error:
            return Feedback("error", f"{type(error).__name__}: {error}")
        verdict = judge_in_notebook(self.exercise, namespace, seed=self.seed, edition=0)
        if verdict.status == "not_attempted":
            message = f"Define `{self.exercise.id}`, with your code in place of the `...`."
            return Feedback("not_attempted", message)
        return Feedback(verdict.status, verdict.message or self.why, verdict.mistakes)


def deal(course: Course, source: str, name: str, seed: int) -> ReviewProblem | None:
    """A problem for the mistake `name` of the exercise or question `source`, if there is one."""
    for lesson in course.lessons:
        for origin in [*lesson.exercises, *lesson.questions]:
            if isinstance(origin, CodingExercise) and origin.id == source:
                return _for_code(course, origin, name, seed)
            if isinstance(origin, HandExercise | NumberQuestion) and origin.id == source:
                return _by_hand(course, lesson, origin, name, seed)
    return None


def is_known(course: Course, source: str, name: str) -> bool:
    """Can a problem be dealt? Some findings have no wrong result, and the course may change."""
    exercise = course.exercises.get(source)
    if isinstance(exercise, CodingExercise):
        return any(mistake.name == name for mistake in exercise.mistakes)
    return deal(course, source, name, PUBLIC_SEED) is not None


def _by_hand(
    course: Course, lesson: Lesson, origin: HandExercise | NumberQuestion, name: str, seed: int
) -> ReviewProblem | None:
    by_hand = [each for each in lesson.exercises if isinstance(each, HandExercise)]
    own = _showing(origin.generate, name, seed)
    if own is None and isinstance(origin, NumberQuestion):
        own = _step_showing(origin.problem(0), name)
    if own is None:
        return None
    problem, step, mistake = own
    sections = (each.section for each in by_hand if each.generate is origin.generate)
    section = origin.section if isinstance(origin, HandExercise) else next(sections, "")
    if not _varies(origin.generate):  # A worked example, such as Carla's, is never fresh.
        others = (_showing(each.generate, name, seed) for each in by_hand if _varies(each.generate))
        if other := next((one for one in others if one and one[2] is mistake), None):
            problem = other[0]
        elif mistake in step.exercise.mistakes:
            return _for_code(course, step.exercise, name, seed)
    if not section:
        lesson, section = _lesson_of(course, step.exercise), step.exercise.section
    return ReviewProblem(mistake, lesson, section, _number_question(origin.title, problem, mistake))


def _showing(generate: Generate, name: str, seed: int) -> tuple[Problem, Step, Mistake] | None:
    problems = (generate_problem(generate, "review", seed + n) for n in range(4 * _TRIES))
    return next(filter(None, (_step_showing(problem, name) for problem in problems)), None)


def _step_showing(problem: Problem, name: str) -> tuple[Problem, Step, Mistake] | None:
    """The first step at which the mistake `name` leads to a wrong number."""
    for step in problem.steps:
        for mistake, slip in [*step.slips(problem.answers).items(), *step.rarer]:
            if mistake.name == name and abs(slip - problem.answers[step.label]) >= _MIN_GAP:
                return problem, step, mistake
    return None


def _varies(generate: Generate) -> bool:
    tables = [generate_problem(generate, "review", seed).table for seed in range(3)]
    return not all(tables[0].equals(table) for table in tables)


def _number_question(title: str, problem: Problem, mistake: Mistake) -> NumberQuestion:
    return NumberQuestion(
        id="review",
        title=title,
        why=_why(mistake),
        generate=lambda _: problem,
        first=lambda: problem,
    )


def _why(mistake: Mistake) -> str:
    return f"This problem tests a mistake that you made before: “{mistake.diagnosis}”"


def _lesson_of(course: Course, exercise: CodingExercise) -> Lesson:
    return next(lesson for lesson in course.lessons if exercise in lesson.exercises)


def _for_code(
    course: Course, exercise: CodingExercise, name: str, seed: int
) -> ReviewProblem | None:
    mistake = next((each for each in exercise.mistakes if each.name == name), None)
    if mistake is None:
        return None
    rewrite = CodeQuestion(
        id="review",
        title=exercise.title,
        why=_why(mistake),
        text=f"{exercise.prompt} Write the function again, without looking at your earlier answer.",
        exercise=exercise,
        seed=seed,
    )
    problem = ReviewProblem(mistake, _lesson_of(course, exercise), exercise.section, rewrite)
    for case in _fresh_small_cases(exercise, seed):
        if not (wrong := _wrong_results(exercise, case, mistake)):
            continue
        right = plain(_result(exercise, case))
        named = zip(exercise.parameters, case.args, strict=True)
        posed = replace(problem, inputs=tuple(exhibit(key, plain(value)) for key, value in named))
        if found := _worked_out(exercise, posed, right, wrong) or _picked(
            exercise, posed, right, wrong, seed
        ):
            return found
    return problem


def _fresh_small_cases(exercise: CodingExercise, seed: int) -> Iterator[Case]:
    """Cases that `cf.check` does not start with. Ordinary ones come first, the smallest first."""
    public = {repr(plain(case.args)) for case in exercise.cases(seeded(exercise.id, PUBLIC_SEED))}
    for attempt in range(_TRIES):
        sizes = {
            case: sum(_size(plain(argument)) for argument in case.args)
            for case in exercise.cases(seeded(f"review {exercise.id}", seed + attempt))
            if repr(plain(case.args)) not in public
        }
        small = [case for case, size in sizes.items() if size <= _MAX_ENTRIES]
        yield from sorted(small, key=lambda case: (bool(case.when), sizes[case]))


def _size(value: Any) -> float:
    """How many entries it has; infinite if it cannot be shown whole."""
    match value:
        case PlainFrame() if len(value.labels) <= _MAX_ROWS and len(value.columns) <= _MAX_COLUMNS:
            return len(value.labels) * len(value.columns)
        case PlainSeries() if len(value.labels) <= _MAX_ROWS:
            return sum(map(_size, value.values))
        case list() | tuple() | frozenset() if len(value) <= _MAX_ROWS:
            is_flat = not any(isinstance(part, PlainFrame | PlainSeries) for part in value)
            return sum(map(_size, value)) if is_flat else math.inf
    return 1 if value is None or isinstance(value, str | int | float) else math.inf


def _result(exercise: CodingExercise, case: Case, *mistakes: Mistake) -> Any:
    function = mistaken(exercise, *mistakes) if mistakes else exercise.solution
    with warnings.catch_warnings(action="ignore"):
        return function(*deepcopy(case.args))


def _wrong_results(exercise: CodingExercise, case: Case, mistake: Mistake) -> dict[Mistake, Any]:
    """Each mistake's wrong result, starting with that of `mistake`.

    It is empty unless `mistake` gives a wrong result that no other mistake gives.
    """
    right, wrong = plain(_result(exercise, case)), {}
    for each in dict.fromkeys([mistake, *exercise.mistakes]):
        try:
            value = plain(result := _result(exercise, case, each))
            is_right = same(right, value, ordered=exercise.ordered) or (
                exercise.rule is not None and exercise.rule(result, case) is True
            )
        except Exception:
            is_right = True  # There is no result to show.
        if not is_right:
            wrong[each] = value
        if mistake not in wrong:
            return {}
    twins = sum(same(wrong[mistake], one, ordered=exercise.ordered) for one in wrong.values())
    return wrong if twins <= 1 else {}


def _numbers(value: Any) -> dict[Hashable, float]:
    """The finite numbers in a result, by their labels. A lone number has the label None."""
    entries = cells(value) if isinstance(value, PlainSeries | PlainFrame) else {None: value}
    return {
        key: entry
        for key, entry in entries.items()
        if is_number(entry) and not isinstance(entry, bool) and math.isfinite(entry)
    }


def _worked_out(
    exercise: CodingExercise, problem: ReviewProblem, right: Any, wrong: Mapping[Mistake, Any]
) -> ReviewProblem | None:
    """Ask for one number of the result, if the mistake changes one and only one result is right."""
    expected, theirs = _numbers(right), _numbers(wrong[problem.mistake])
    keys = [
        key for key in expected if abs(theirs.get(key, expected[key]) - expected[key]) >= _MIN_GAP
    ]
    if exercise.rule or not keys:
        return None
    key = keys[0]
    place = ", ".join(map(str, key)) if isinstance(key, tuple) else key
    slips = [(each, _numbers(one)[key]) for each, one in wrong.items() if key in _numbers(one)]
    call = f"{exercise.id}({', '.join(exercise.parameters)})"
    step = Step(
        "result" if key is None else f"result for {place}",
        exercise,
        lambda _function, _earlier: expected[key],
        call if key is None else f"{call} at {place}",
        slack=0.0005,
        rarer=slips,
    )
    text = f"{exercise.prompt} Work out by hand what `{exercise.id}` gives for this input."
    question = _number_question(
        exercise.title, Problem(text, pd.DataFrame(), [step]), problem.mistake
    )
    return replace(problem, question=question)


def _picked(
    exercise: CodingExercise,
    problem: ReviewProblem,
    right: Any,
    wrong: Mapping[Mistake, Any],
    seed: int,
) -> ReviewProblem | None:
    """Offer the right result among wrong ones, if there are enough that look different."""
    results: dict[str, tuple[Mistake | None, Any]] = {}
    for cause, value in [(None, right), *wrong.items()]:
        if _size(value) <= _MAX_ENTRIES:
            results.setdefault(repr(exhibit("", value).grid), (cause, value))
    offered = list(results.values())[: len(_LETTERS)]
    if len(offered) < 3 or [cause for cause, _ in offered[:2]] != [None, problem.mistake]:
        return None
    order = seeded("options", seed).permutation(len(offered))
    options = {letter: offered[place] for letter, place in zip(_LETTERS, order, strict=False)}
    causes = {letter: cause for letter, (cause, _) in options.items() if cause}
    question = ResultQuestion(
        id="review",
        title=exercise.title,
        why=_why(problem.mistake),
        text=f"{exercise.prompt} Here is an input for `{exercise.id}`.",
        options={
            letter: causes[letter].diagnosis if letter in causes else "That is the right result."
            for letter in options
        },
        right=next(letter for letter in options if letter not in causes),
        mistakes={letter: cause.name for letter, cause in causes.items()},
    )
    grids = tuple(exhibit(letter, value) for letter, (_, value) in options.items())
    return replace(problem, question=question, options=grids)
