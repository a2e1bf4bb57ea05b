"""Find the cause of a function's wrong results, the most specific cause first."""

from collections.abc import Sequence

from cflesson.checking import symptoms
from cflesson.checking.asking import Ask, Outcome, Reply
from cflesson.checking.comparing import same
from cflesson.checking.exceptions import advice
from cflesson.checking.exercise import Mistake, Ruling
from cflesson.checking.known_mistakes import known_mistakes
from cflesson.checking.mending import mend
from cflesson.checking.paper import Paper
from cflesson.checking.plain import plain
from cflesson.checking.symptoms import Finding

_NO_CAUSE = (
    "Your result is not the expected one, and it fits no mistake that the checker knows. Run your "
    "function on the input below, printing each step, or ask for a `cf.hint`."
)


def diagnose(
    paper: Paper, ask: Ask, reply: Reply, wrong: Sequence[int], *, locate: bool
) -> list[Finding]:
    """Why the cases in `wrong` failed. The first of them is the one that the learner will see.

    With `locate`, a known mistake is also traced to its line, which takes a short search.
    """
    outcomes, shown = reply.outcomes, reply.outcomes[wrong[0]]
    if finding := _printed(outcomes) or _reads_outside(reply):
        return [finding]
    doubt = [Finding("", reply.message, reply.line)] if reply.message else []
    # Any number of faults give a constant, or an exception, so a loose match with one is chance.
    telling = len({repr(outcome.value) for outcome in outcomes if not outcome.raised}) > 2
    for count in (1, 2) if telling else (1,):
        if mistakes := known_mistakes(paper).explain(outcomes, wrong, count):
            where = doubt or (_located(paper, ask, wrong[0]) if locate and count == 1 else [])
            return [*map(_named, mistakes), *where]
    results = _results(paper, outcomes, wrong)
    finding = (
        (None if shown.value is None else symptoms.plain_cause(results))
        or _ruled(paper.ruling(wrong[0], shown))
        or _repaired(mend(paper, ask, wrong[0]), shown)
        or _raised(shown)
        or next(iter(doubt), None)
        or _suspected(known_mistakes(paper).suspect(outcomes, wrong) if telling else None)
        or _nothing_returned(outcomes)
        or _unchanged(paper, outcomes)
        or _habit(reply)
        or symptoms.clue(results)
    )
    return [*filter(None, [_edge_case(paper, wrong), finding])] or [Finding("", _NO_CAUSE)]


def _located(paper: Paper, ask: Ask, case: int) -> list[Finding]:
    """Where the mistake is, for someone who believes that their code already avoids it."""
    repair = mend(paper, ask, case, most=180)
    return [Finding("", "It comes from the code shown.", repair.line)] if repair else []


def _results(paper: Paper, outcomes: Sequence[Outcome], wrong: Sequence[int]) -> symptoms.Results:
    """The wrong results in which to look for a pattern: those of ordinary cases, if any."""
    returned = [case for case in wrong if outcomes[case].value is not None]
    ordinary = [case for case in returned if not paper.cases[case].when] or returned
    return [(paper.expected[case], outcomes[case].value) for case in ordinary]


def _unchanged(paper: Paper, outcomes: Sequence[Outcome]) -> Finding | None:
    pairs = zip(paper.cases, outcomes, strict=True)
    if not all(same(plain(case.args[0]), outcome.value) for case, outcome in pairs):
        return None
    text = (
        f"You return `{paper.exercise.parameters[0]}` just as it came. Assigning to a loop's "
        "variable changes only that variable: store each result, with `.loc` for instance."
    )
    return Finding("input returned", text)


def _suspected(mistake: Mistake | None) -> Finding | None:
    if mistake is None:
        return None
    return Finding(
        mistake.name,
        f"{_named(mistake).diagnosis} That explains most of your results, but not all.",
    )


def _repaired(repair: Outcome | None, shown: Outcome) -> Finding | None:
    if repair is None:
        return None
    lead = f"Your function raised {shown.raised}. " if shown.raised else ""
    return Finding(
        "",
        f"{lead}There is a slip. {repair.message}",
        repair.line,
    )


def _named(mistake: Mistake) -> Finding:
    return Finding(mistake.name, f"{mistake.diagnosis} {mistake.tip}".strip())


def _ruled(ruling: Ruling) -> Finding | None:
    if isinstance(ruling, Mistake):
        return _named(ruling)
    return Finding("breaks the rule", ruling) if isinstance(ruling, str) else None


def _mostly_none(outcomes: Sequence[Outcome]) -> bool:
    return 2 * sum(o.value is None and not o.raised for o in outcomes) > len(outcomes)


def _printed(outcomes: Sequence[Outcome]) -> Finding | None:
    if not (_mostly_none(outcomes) and any(outcome.printed for outcome in outcomes)):
        return None
    text = "Your function prints its result. Printing only shows a value: `return` it."
    return Finding("printed, not returned", text)


def _nothing_returned(outcomes: Sequence[Outcome]) -> Finding | None:
    text = (
        "Your function returns None. Is there a `return` before its result? A method that works "
        "in place, such as a list's `sort` or anything with `inplace=True`, gives None too."
    )
    return Finding("nothing returned", text) if _mostly_none(outcomes) else None


def _reads_outside(reply: Reply) -> Finding | None:
    if not (reply.outside and reply.unused):
        return None
    text = (
        f"Your function reads the notebook's {_listed(reply.outside)} and never looks at its own "
        f"parameter {_listed(reply.unused)}. The checker passes other data, so use the parameter."
    )
    return Finding("notebook variable", text)


def _habit(reply: Reply) -> Finding | None:
    if "ChainedAssignmentError" in reply.warnings:
        text = "`table[a][b] = x` changes a copy that is thrown away. Use `table.loc[b, a] = x`."
        return Finding("chained assignment", text)
    if reply.outside:
        text = (
            f"Your function reads {_listed(reply.outside)} from the notebook. The checker passes "
            "in other data, so everything should come from the parameters."
        )
        return Finding("notebook variable", text)
    if reply.unused:
        return Finding("parameter unused", f"Your function never uses {_listed(reply.unused)}.")
    return None


def _edge_case(paper: Paper, wrong: Sequence[int]) -> Finding | None:
    if not all(paper.cases[case].when for case in wrong):
        return None
    text = f"It is right on ordinary input, and goes wrong when {paper.cases[wrong[0]].when}."
    return Finding("edge case", text)


def _raised(outcome: Outcome) -> Finding | None:
    if not outcome.raised:
        return None
    text = f"Your function raised {outcome.raised}: {outcome.message}".rstrip(":. ")
    text = f"{text}. {advice(outcome.raised, outcome.message)}".strip()
    return Finding(outcome.raised, text)


def _listed(names: Sequence[str]) -> str:
    return " and ".join(f"`{name}`" for name in names)
