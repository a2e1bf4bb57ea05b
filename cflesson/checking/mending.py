"""Find the one small change that makes a wrong answer right, by having changes tried."""

from dataclasses import replace

from cflesson.checking.asking import Ask, Outcome
from cflesson.checking.paper import Paper

_BATCH, _MOST_TRIALS = 15, 30


def mend(paper: Paper, ask: Ask, case: int, most: int = 900) -> Outcome | None:
    """The outcome whose `message` and `line` describe the repair, if one of `most` is right.

    Each is tried on `case`, which the answer gets wrong, and those that pass it on every case.
    """
    probe, trials = replace(paper.request, calls=paper.request.calls[case : case + 1]), 0
    for start in range(0, most, _BATCH):
        batch = range(start, start + _BATCH)
        outcomes = ask(replace(probe, repairs=batch)).outcomes
        for number, outcome in zip(batch, outcomes, strict=False):
            if trials < _MOST_TRIALS and paper.ruling(case, outcome) is True:
                trials += 1
                if repair := _if_right(paper, ask, number):
                    return repair
        if len(outcomes) < _BATCH:
            break
    return None


def _if_right(paper: Paper, ask: Ask, repair: int) -> Outcome | None:
    outcomes = ask(replace(paper.request, repairs=range(repair, repair + 1))).outcomes
    rulings = [
        paper.ruling(case, outcome) for case, outcome in enumerate(outcomes[: len(paper.cases)])
    ]
    return outcomes[0] if rulings == [True] * len(paper.cases) else None
