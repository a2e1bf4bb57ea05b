"""Call altered versions of an answer, on the learner's side: repaired, or recording its numbers."""

import pickle
import warnings
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from itertools import takewhile
from typing import Any

from cflesson.checking.asking import Request
from cflesson.checking.plain import encode
from cflesson.checking.repairs import Repair, Workbench
from cflesson.checking.tracing import NumberRecorder
from cflesson.checking.watching import Limit, Printed, time_limits, unattended

_SECONDS_A_REPAIR = 0.5  # A repair can turn a loop into an endless one.


class _TooSlow(BaseException):
    """One repair has had its time, though the request as a whole has not."""


def try_altered(bench: Workbench, request: Request, reply: dict[str, Any]) -> None:
    """Add to `reply` what each repair gives. One that is asked for alone is described too."""
    repairs = takewhile(bool, map(bench.numbered, request.repairs)) if request.repairs else [None]
    with (
        warnings.catch_warnings(action="ignore"),
        unattended(bench.namespace),
        redirect_stdout(Printed()),
        redirect_stderr(Printed()),
        time_limits(_SECONDS_A_REPAIR, _TooSlow) as limit,
    ):
        for repair in repairs:
            branches: set[bool] = set()
            reply["outcomes"] += _results(bench, repair, request, limit, branches)
            # A test that now always goes one way was switched off, and not mended.
            if repair and len(request.repairs) == 1 and len(branches) != 1:
                reply["findings"] = [[repair.family, repair.advice, bench.line(repair.at)]]


def _results(
    bench: Workbench, repair: Repair | None, request: Request, limit: Limit, branches: set[bool]
) -> Iterator[dict[str, Any]]:
    """What the altered answer gives for each call, as far as the first that is too slow."""
    recorder = NumberRecorder() if request.trace == "numbers" else None
    try:
        function = bench.function_with(repair, recorder, branches)
        for arguments in request.calls:
            try:
                with limit():
                    outcome = {"value": encode(function(*pickle.loads(arguments)))}
            except (Exception, SystemExit) as error:
                outcome = {"raised": type(error).__name__}
            numbers = frozenset().union(*recorder.take().values()) if recorder else ()
            yield outcome | {"numbers": list(numbers)}
    except (Exception, _TooSlow) as error:
        yield {"raised": type(error).__name__}
