"""Call repaired versions of an answer, on the learner's side of the line."""

import pickle
import warnings
from collections.abc import Iterator
from contextlib import redirect_stdout
from typing import Any

from cflesson.checking.asking import Request
from cflesson.checking.plain import encode
from cflesson.checking.repairs import Repair, Workbench
from cflesson.checking.watching import Limit, Printed, time_limits, unattended

_SECONDS_A_REPAIR = 0.5  # A repair can turn a loop into an endless one.


class _TooSlow(BaseException):
    """One repair has had its time, though the request as a whole has not."""


def try_repairs(bench: Workbench, request: Request, outcomes: list[Any]) -> None:
    """Add to `outcomes` what each repair gives. One that is asked for alone is described too."""
    with (
        warnings.catch_warnings(action="ignore"),
        unattended(bench.namespace),
        redirect_stdout(Printed()),
        time_limits(_SECONDS_A_REPAIR, _TooSlow) as limit,
    ):
        for repair in bench.numbered(request.repairs):
            results = list(_results(bench, repair, request, limit))
            if len(request.repairs) == 1:
                results[0] |= {"message": repair.advice, "line": bench.line(repair.at)}
            outcomes += results


def _results(
    bench: Workbench, repair: Repair, request: Request, limit: Limit
) -> Iterator[dict[str, Any]]:
    """What the repaired answer gives for each call, as far as the first that raises."""
    try:
        function = bench.function_with(repair)
        for arguments in request.calls:
            with limit():
                value = encode(function(*pickle.loads(arguments)))
            yield {"value": value}
    except (Exception, SystemExit, _TooSlow):
        yield {"raised": "an exception"}
