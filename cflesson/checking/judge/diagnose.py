"""Find the causes of a function's wrong results. A general message is better than a wrong cause."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cflesson.checking.exercise import Mistake
from cflesson.checking.find_the_bug import BugExercise, CounterexampleExercise
from cflesson.checking.judge import result_patterns
from cflesson.checking.judge.case_set import CaseSet
from cflesson.checking.judge.exception_advice import advice
from cflesson.checking.judge.handout_exercise import checksum, said_of_solution
from cflesson.checking.judge.input_as_code import call_code
from cflesson.checking.judge.input_probes import probe
from cflesson.checking.judge.intermediate_values import intermediate_values
from cflesson.checking.judge.known_mistakes import known_mistakes
from cflesson.checking.judge.repair_search import RepairSearch
from cflesson.checking.protocol import Ask, Finding, Outcome, Reply
from cflesson.checking.values import plain, same, size
from cflesson.checking.verdict import Status, ValueGrid, Verdict, exhibit, side_by_side

_MAX_FINDINGS = 3
# With these the line that raises is itself wrong, whatever the input: avoiding it mends nothing.
_WRONG_LINE = {"AttributeError", "ImportError", "ModuleNotFoundError", "NameError", "TypeError"}
_WRONG_LINE |= {"FutureWarning"}  # Raised under pandas 2 in place of what pandas 3 has removed.
# These spoil only the last step, so a fault in the method can still be looked for.
_AT_THE_END = {"percentage", "rounded", "whole numbers", "wrong type"}
_NO_CAUSE = Finding(
    "",
    "Your result is not the expected one, and the checker cannot tell why. Run your function on "
    "the input below, and print each step. Or ask for a `cf.hint`.",
)
_BUG_REMAINS = Finding(
    "", "The bug is still there. Use the input below to find it, or ask for a `cf.hint`."
)
_MORE = Finding("", "There may be more to fix. Change this first, and then check again.")


def diagnose(
    case_set: CaseSet, ask: Ask, reply: Reply, wrong: Sequence[int], *, locate: bool
) -> list[Finding]:
    """Why the cases in `wrong` failed. The first of them is the one that the learner will see.

    With `locate`, which takes longer, a known mistake is traced to its line and repairs are also
    tried in pairs.
    """
    return _Diagnosis(case_set, ask, reply, wrong, locate).findings()


class _Diagnosis:
    def __init__(
        self, case_set: CaseSet, ask: Ask, reply: Reply, wrong: Sequence[int], locate: bool
    ) -> None:
        self.locate = locate
        self.case_set, self.ask, self.reply, self.wrong = case_set, ask, reply, wrong
        self.outcomes, self.shown = reply.outcomes, reply.outcomes[wrong[0]]
        self.known = known_mistakes(case_set)
        self.search = RepairSearch(case_set, ask, wrong[0], self._may_be_cause)
        looked = ask(
            replace(case_set.request, calls=(case_set.request.calls[wrong[0]],), trace="faults")
        )
        harmless = said_of_solution(case_set.exercise)
        self.seen = [one for one in looked.findings if checksum(one.diagnosis) not in harmless]
        caught = [outcome for outcome in looked.outcomes if outcome.message != self.shown.message]
        self._caught = caught[0] if caught else Outcome()

    def findings(self) -> list[Finding]:
        """Any exception, and then a cause of all that is wrong or else causes of some of it."""
        edge_case, causes = [], self._known_mistakes()
        if not causes:
            edge_case, causes = list(self._edge_case()), [*self._certain(), *self.seen]
            if causes or not (causes := self._single_cause()):
                causes = _distinct([*causes, *self._some_causes(causes)])[:_MAX_FINDINGS]
                causes = [*causes, _MORE] if causes else self._clue()
        is_named = any(cause.name for cause in causes)
        raised = [replace(each, name="") if is_named else each for each in self._exceptions()]
        return [*edge_case, *raised, *causes] or [_NO_CAUSE]

    def _exceptions(self) -> Iterator[Finding]:
        """The exception that the call raised, and one that the learner's own `except` caught."""
        arguments = self.case_set.cases[self.wrong[0]].args
        caught = "Your `except` hides" if self._is_broken else "On this input your `except` catches"
        for lead, outcome in (
            (caught, self._caught),
            ("Your function raised", self.shown),
        ):
            if outcome.raised:
                text = f"{lead} {outcome.raised}: {outcome.message}".rstrip(":. ")
                meant = outcome is self._caught and not self._is_broken
                why = "" if meant else advice(outcome, self.case_set.exercise, arguments)
                yield Finding(
                    "" if meant else outcome.raised, f"{text}. {why}".strip(), outcome.line
                )

    @property
    def _is_broken(self) -> bool:
        """Does the code fail before it has worked anything out, so that its results say nothing?"""
        constant = len({repr(outcome.value) for outcome in self.outcomes}) == 1
        failed = {self.shown.raised, self._caught.raised} - {""}
        return bool(failed & _WRONG_LINE or (failed and constant))

    def _may_be_cause(self, repair: Finding) -> bool:
        failed = [o.line for o in (self.shown, self._caught) if o.raised in _WRONG_LINE]
        return all(repair.line.startswith(line) for line in failed)

    def _known_mistakes(self) -> list[Finding]:
        """One known mistake, or two, with the answer's very results on every case."""
        varied = len({repr(outcome.value) for outcome in self.outcomes if not outcome.raised})
        doubtful = any(finding.name in ("notebook variable", "") for finding in self.seen)
        if self._is_broken or (varied <= 2 and doubtful):
            return []
        for count in (1, 2) if varied > 2 else (1,):
            if mistakes := self.known.exact(self.outcomes, self.wrong, count):
                # A fault that was seen in the code is how the mistake was made, or a second one.
                where = [replace(finding, name="") for finding in self.seen[:1]]
                if (
                    not where
                    and self.locate
                    and count == 1
                    and (repair := self.search.complete(180))
                ):
                    where = [replace(repair, diagnosis="")]
                return [*map(_named, mistakes), *where]
        return []

    def _certain(self) -> Iterator[Finding]:
        """Faults that are plain from what the calls did."""
        nones = [outcome for outcome in self.outcomes if outcome.value is None]
        if 2 * sum(bool(o.printed) and not o.raised for o in nones) > len(self.outcomes):
            text = "Your function prints its result. Printing only shows a value: `return` it."
            yield Finding("printed, not returned", text)
        if "ChainedAssignmentError" in self.reply.warnings:
            text = (
                "`table[a][b] = x` changes a copy that is thrown away. Use `table.loc[b, a] = x`."
            )
            yield Finding("chained assignment", text)
        if finding := result_patterns.plain_cause(self._results()):
            yield finding

    def _single_cause(self) -> list[Finding]:
        ruling = self.case_set.ruling(self.wrong[0], self.shown)
        if isinstance(ruling, Mistake):
            return [_named(ruling)]
        if repair := self.search.complete():
            return [repair]
        return [Finding("breaks the rule", ruling)] if isinstance(ruling, str) else []

    def _some_causes(self, found: Sequence[Finding]) -> list[Finding]:
        """Faults that show despite others, besides those already `found`."""
        if self._is_broken:
            return [] if found else self._from_steps(search=False)
        calls = [
            (case.args, expected, outcome.value)
            for case, expected, outcome in zip(
                self.case_set.cases, self.case_set.expected, self.outcomes, strict=True
            )
            if not outcome.raised
        ]
        mistakes: Sequence[Mistake] = ()
        if all(finding.name for finding in self.seen):  # A slip can imitate a mistake in places.
            mistake = self.known.partial(self.outcomes, self.wrong)
            mistakes = [mistake] if mistake else self.known.pair(self.outcomes, self.wrong)
        causes = [*map(_named, mistakes), *self._input_changed()]
        if {finding.name for finding in found} - _AT_THE_END:
            return causes
        causes += result_patterns.broken_rules(self.case_set.exercise, calls)
        if causes or all(self.outcomes[case].raised for case in self.wrong):
            return causes
        finding = probe(self.case_set, self.ask, self.outcomes)
        return [finding] if finding else self._from_steps(search=not found)

    def _from_steps(self, *, search: bool) -> list[Finding]:
        values = intermediate_values(self.case_set)
        recorded = self.ask(values.request).outcomes
        if len(recorded) != len(values.cases):
            return []
        if mistake := values.mistake(recorded):
            return [_named(mistake)]
        if not search:
            return []
        if repair := self.search.partial(self.outcomes):
            return [repair]
        return self.search.two(self.shown) if self.locate else []

    def _clue(self) -> list[Finding]:
        every = [(e, o.value) for e, o in zip(self.case_set.expected, self.outcomes, strict=True)]
        clue = None if self._is_broken else result_patterns.clue(self._results(), every)
        return [clue] if clue else []

    def _input_changed(self) -> Iterator[Finding]:
        changed = {place for outcome in self.outcomes for place in outcome.changed}
        for place, name in enumerate(self.case_set.exercise.parameters):
            if place in changed:
                text = (
                    f"Your function changes `{name}`, which is the caller's. Work on a `.copy()`."
                )
                yield Finding("input changed", text)
        pairs = zip(self.case_set.cases, self.outcomes, strict=True)
        if not changed and all(same(plain(case.args[0]), outcome.value) for case, outcome in pairs):
            text = (
                f"You return `{self.case_set.exercise.parameters[0]}` unchanged. Assigning to a "
                "loop's variable changes only that variable: store each result, with `.loc` say."
            )
            yield Finding("input returned", text)

    def _results(self) -> result_patterns.Results:
        """The wrong results in which to look for a pattern: those of ordinary cases, if any."""
        returned = [case for case in self.wrong if self.outcomes[case].value is not None]
        ordinary = [case for case in returned if not self.case_set.cases[case].when] or returned
        return [(self.case_set.expected[case], self.outcomes[case].value) for case in ordinary]

    def _edge_case(self) -> Iterator[Finding]:
        """What the failing cases have in common, if none of them is an ordinary one."""
        edges = [self.case_set.cases[case].edges for case in self.wrong]
        if all(edges) and self.case_set.is_right_on_ordinary(self.outcomes):
            shared = [edge for edge in edges[0] if all(edge in others for others in edges)]
            when = ", and ".join(shared or edges[0])
            lead = "goes wrong" if shared else "goes wrong on some other inputs, for example"
            yield Finding("edge case", f"It is right on ordinary input, and {lead} when {when}.")


def _named(mistake: Mistake) -> Finding:
    return Finding(mistake.name, f"{mistake.diagnosis} {mistake.tip}".strip())


def _distinct(findings: Sequence[Finding]) -> list[Finding]:
    """One of each name, in order. Of two, the one that has a line is kept."""
    kept: dict[str, Finding] = {}
    for finding in findings:
        key = finding.name or finding.diagnosis
        if key not in kept or not kept[key].line:
            kept[key] = finding
    return list(kept.values())


_MAX_CELLS_TO_PASTE = 300


def wrong_verdict(
    correct: Verdict, cases: CaseSet, ask: Ask, reply: Reply, wrong: list[int], *, locate: bool
) -> Verdict:
    """The verdict on an answer whose `reply` fails the cases numbered in `wrong`."""
    # An exception comes first. An ordinary case shows a fault better than a small edge case.
    calls = reply.outcomes
    wrong = sorted(
        wrong, key=lambda n: (not calls[n].raised, len(cases.cases[n].edges), _bulk(cases, n))
    )
    case, outcome, exercise = wrong[0], reply.outcomes[wrong[0]], cases.exercise
    if isinstance(exercise, CounterexampleExercise):
        return _weak_input(correct, cases, outcome)
    status: Status = "error" if outcome.raised else "incorrect"
    if isinstance(exercise, BugExercise) and _has_bug(exercise, cases, reply):
        status, findings = "not_attempted", [_BUG_REMAINS]
    else:
        findings = diagnose(cases, ask, reply, wrong, locate=locate)
    caption = "One right answer" if cases.exercise.rule else "Expected"
    results = side_by_side(cases.expected[case], outcome.value, caption=caption)
    return replace(
        correct,
        status=status,
        message="\n".join(finding.diagnosis for finding in findings if finding.diagnosis),
        mistakes=tuple(finding.name for finding in findings if finding.name),
        line=_lines(findings),
        inputs=inputs_shown(cases, case),
        call=_call(cases, case),
        results=(results[0], ValueGrid("Yours", [[outcome.raised]])) if outcome.raised else results,
    )


def _has_bug(exercise: BugExercise, cases: CaseSet, reply: Reply) -> bool:
    known, bug = known_mistakes(cases), (exercise.bug,)
    return all(known.reproduces(bug, n, outcome) for n, outcome in enumerate(reply.outcomes))


def _weak_input(correct: Verdict, cases: CaseSet, outcome: Outcome) -> Verdict:
    """The verdict on an input that does not show every mistake. No right one is shown beside it."""
    if outcome.raised:
        text = f"Your function raised {outcome.raised}: {outcome.message}".rstrip(":. ")
        text = f"{text}. {advice(outcome, cases.exercise, ())}".strip()
        return replace(correct, status="error", message=text, line=outcome.line)
    ruling = cases.ruling(0, outcome)
    if isinstance(ruling, Mistake):
        return replace(correct, status="incorrect", message=ruling.diagnosis)
    form = cases.exercise.source.partition("-> ")[2].partition(":\n")[0]
    text = str(ruling or f"Your function should return `{form}`, with numbers and labels in it.")
    return replace(correct, status="incorrect", message=text)


def _lines(findings: list[Finding]) -> str:
    """Each line that a finding points to, once, and underlined if any finding underlines it."""
    lines: dict[str, str] = {}
    for line in filter(None, (finding.line for finding in findings)):
        text = line.partition("\n")[0]
        lines[text] = max(lines.get(text, ""), line, key=len)
    return "\n".join(lines.values())


def _call(cases: CaseSet, case: int) -> str:
    exercise, arguments = cases.exercise, cases.cases[case].args
    is_small = _bulk(cases, case) <= _MAX_CELLS_TO_PASTE
    return call_code(exercise.id, exercise.parameters, arguments) if is_small else ""


def _bulk(cases: CaseSet, case: int) -> int:
    return sum(size(plain(argument)) for argument in cases.cases[case].args)


def inputs_shown(cases: CaseSet, case: int) -> tuple[ValueGrid, ...]:
    named = zip(cases.exercise.parameters, cases.cases[case].args, strict=True)
    return tuple(exhibit(name, plain(argument)) for name, argument in named)
