"""Find the cause of a function's wrong results, the most specific cause first."""

from collections.abc import Sequence

from cflesson.checking import symptoms
from cflesson.checking.asking import Outcome, Reply
from cflesson.checking.exceptions import advice
from cflesson.checking.exercise import Mistake, Ruling
from cflesson.checking.paper import Paper
from cflesson.checking.symptoms import Finding


def diagnose(paper: Paper, reply: Reply, wrong: Sequence[int]) -> list[Finding]:
    """Why the cases in `wrong` failed. The first of them is the one that the learner will see."""
    outcomes = reply.outcomes
    if finding := _nothing_returned(outcomes) or _reads_outside(reply):
        return [finding]
    if mistakes := paper.explain(outcomes, wrong):
        return [_named(mistake) for mistake in mistakes]
    edge = _edge_case(paper, wrong)
    if outcomes[wrong[0]].raised:
        return [*edge, _raised(outcomes[wrong[0]])]
    if mistakes := paper.suspect(outcomes, wrong):
        return [_named(mistakes[0]), Finding("", "Mend that first; there is more to find after.")]
    returned = [case for case in wrong if not outcomes[case].raised]
    telling = [case for case in returned if not paper.cases[case].when] or returned
    results = [(paper.expected[case], outcomes[case].value) for case in telling]
    finding = (
        symptoms.of_form(results)
        or _ruled(paper.ruling(wrong[0], outcomes[wrong[0]]))
        or _habit(reply)
        or symptoms.of_values(results)
    )
    findings = [*edge, finding] if finding else edge
    return findings or [Finding("", "Your result is not the expected one. Try this case by hand.")]


def _named(mistake: Mistake) -> Finding:
    return Finding(mistake.name, f"{mistake.diagnosis} {mistake.tip}".strip())


def _ruled(ruling: Ruling) -> Finding | None:
    if isinstance(ruling, Mistake):
        return _named(ruling)
    return Finding("breaks the rule", ruling) if isinstance(ruling, str) else None


def _nothing_returned(outcomes: Sequence[Outcome]) -> Finding | None:
    finished = [outcome for outcome in outcomes if not outcome.raised]
    if 2 * sum(outcome.value is None for outcome in finished) <= len(outcomes):
        return None
    if any(outcome.printed for outcome in finished):
        text = "Your function prints its result. Printing only shows a value: `return` it."
        return Finding("printed, not returned", text)
    text = (
        "Your function returns None. It needs a `return` before its result; "
        "a method given `inplace=True` returns None, too."
    )
    return Finding("nothing returned", text)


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


def _edge_case(paper: Paper, wrong: Sequence[int]) -> list[Finding]:
    if not all(paper.cases[case].when for case in wrong):
        return []
    text = f"It is right on ordinary input, and goes wrong when {paper.cases[wrong[0]].when}."
    return [Finding("edge case", text)]


def _raised(outcome: Outcome) -> Finding:
    text = f"Your function raised {outcome.raised}: {outcome.message}".rstrip(":. ")
    return Finding(outcome.raised, f"{text}. {advice(outcome.raised, outcome.message)}".strip())


def _listed(names: Sequence[str]) -> str:
    return " and ".join(f"`{name}`" for name in names)
