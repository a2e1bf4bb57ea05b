"""Judge how a function reaches its results, once those are known to be right."""

import pickle
from dataclasses import replace
from functools import cache

from cflesson.checking.exercise import CodingExercise, seeded
from cflesson.checking.protocol import Ask, Request
from cflesson.checking.vectorised import VectorisedExercise
from cflesson.checking.verdict import Verdict

_SIZES = (12, 300)


def judge_method(correct: Verdict, exercise: CodingExercise, ask: Ask, *, remark: bool) -> Verdict:
    """Refuse a loop where none is allowed. With `remark`, welcome a library's own method."""
    if isinstance(exercise, VectorisedExercise):
        reply = ask(_line_count_request(exercise))
        outcome = reply.outcomes[0] if reply.outcomes else None
        if outcome and outcome.raised:
            message = (
                f"Your results are right on small inputs, but on one with {_SIZES[1]} rows your "
                f"function raised {outcome.raised}: {outcome.message}"
            )
            return replace(correct, status="error", message=message, line=outcome.line)
        if not outcome or outcome.value is not True:
            message = (
                "Your results are right, but a larger input runs more lines of Python, so there is "
                "still a loop. `apply`, `iterrows` and comprehensions are loops too. Work on whole "
                "tables: `@` makes every sum of products at once."
            )
            line = outcome.line if outcome else reply.line
            return replace(
                correct, status="incorrect", message=message, line=line, mistakes=("loop",)
            )
    if remark and exercise.one_liners:
        used = ask(Request(exercise.id, seconds=exercise.seconds, trace="faults")).methods
        welcome = (text for method, text in exercise.one_liners.items() if method in used)
        return replace(correct, message=next(welcome, correct.message))
    return correct


@cache
def _line_count_request(exercise: VectorisedExercise) -> Request:
    random = seeded(exercise.id, 0)
    calls = tuple(pickle.dumps(exercise.arguments_of_size(random, size)) for size in _SIZES)
    return Request(exercise.id, calls, exercise.may_use, exercise.seconds, trace="lines")
