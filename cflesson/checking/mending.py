"""Find the one small change that makes a wrong answer right, by having changes tried."""

from collections.abc import Sequence
from dataclasses import replace

from cflesson.checking.asking import Ask, Outcome
from cflesson.checking.paper import Paper

_BATCH, _MOST_REPAIRS, _MOST_TRIALS = 60, 900, 30


def mend(paper: Paper, ask: Ask, wrong: Sequence[int]) -> Outcome | None:
    """The outcome whose `message` and `line` describe the repair, if one is found.

    Each repair is tried on the first wrong case, and those that pass it on every case. One may
    leave edge cases that were wrong already, as a second fault would.
    """
    case, trials, nearly = wrong[0], 0, None
    excused = {n for n in wrong if paper.cases[n].when and not paper.cases[case].when}
    for start in range(0, _MOST_REPAIRS, _BATCH):
        batch = range(start, start + _BATCH)
        probe = replace(paper.request, calls=paper.request.calls[case : case + 1], repairs=batch)
        reply = ask(probe)
        for number, outcome in zip(batch, reply.outcomes, strict=False):
            if trials < _MOST_TRIALS and paper.ruling(case, outcome) is True:
                trials += 1
                if not (left := _still_wrong(paper, ask, number)):
                    return outcome
                nearly = nearly or (outcome if left <= excused else None)
        if len(reply.outcomes) < _BATCH:
            break
    return nearly


def _still_wrong(paper: Paper, ask: Ask, repair: int) -> set[int]:
    outcomes = ask(replace(paper.request, repairs=range(repair, repair + 1))).outcomes
    cases = range(len(paper.cases))
    return {n for n in cases if n >= len(outcomes) or paper.ruling(n, outcomes[n]) is not True}
