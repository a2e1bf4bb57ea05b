"""The verdict on a wrong function: the cause, and an input that shows it."""

from dataclasses import replace

from cflesson.checking.asking import Ask, Finding, Reply
from cflesson.checking.comparing import size
from cflesson.checking.diagnosing import diagnose
from cflesson.checking.input_code import call_code
from cflesson.checking.paper import Paper
from cflesson.checking.plain import plain
from cflesson.checking.verdict import Exhibit, Verdict, exhibit, side_by_side

_MAX_CELLS_TO_PASTE = 300


def wrong_verdict(
    correct: Verdict, cases: Paper, ask: Ask, reply: Reply, wrong: list[int], *, locate: bool
) -> Verdict:
    """The verdict on an answer whose `reply` fails the cases numbered in `wrong`."""
    # An exception comes first. An ordinary case shows a fault better than a small edge case.
    calls = reply.outcomes
    wrong = sorted(
        wrong, key=lambda n: (not calls[n].raised, len(cases.cases[n].edges), _bulk(cases, n))
    )
    findings = diagnose(cases, ask, reply, wrong, locate=locate)
    case, outcome = wrong[0], reply.outcomes[wrong[0]]
    caption = "One right answer" if cases.exercise.rule else "Expected"
    results = side_by_side(cases.expected[case], outcome.value, caption=caption)
    return replace(
        correct,
        status="error" if outcome.raised else "incorrect",
        message="\n".join(finding.diagnosis for finding in findings if finding.diagnosis),
        mistakes=tuple(finding.name for finding in findings if finding.name),
        line=_lines(findings),
        inputs=inputs_shown(cases, case),
        call=_call(cases, case),
        results=(results[0], Exhibit("Yours", [[outcome.raised]])) if outcome.raised else results,
    )


def _lines(findings: list[Finding]) -> str:
    """Each line that a finding points to, once, and underlined if any finding underlines it."""
    lines: dict[str, str] = {}
    for line in filter(None, (finding.line for finding in findings)):
        text = line.partition("\n")[0]
        lines[text] = max(lines.get(text, ""), line, key=len)
    return "\n".join(lines.values())


def _call(cases: Paper, case: int) -> str:
    exercise, arguments = cases.exercise, cases.cases[case].args
    is_small = _bulk(cases, case) <= _MAX_CELLS_TO_PASTE
    return call_code(exercise.id, exercise.parameters, arguments) if is_small else ""


def _bulk(cases: Paper, case: int) -> int:
    return sum(size(plain(argument)) for argument in cases.cases[case].args)


def inputs_shown(cases: Paper, case: int) -> tuple[Exhibit, ...]:
    named = zip(cases.exercise.parameters, cases.cases[case].args, strict=True)
    return tuple(exhibit(name, plain(argument)) for name, argument in named)
