"""Find the best attempt at each exercise, among a student's notebooks and their checkpoints.

All feedback is settled first, from the public cases alone. Only then does any of the student's code
meet a hidden case, so nothing that it learns there can come back in a message, a result or a file.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from cflesson.checking.by_hand import PersonalExercise
from cflesson.checking.exercise import CodingExercise, Exercise
from cflesson.checking.judge.case_set import PUBLIC_SEED, get_case_set
from cflesson.checking.judge.judge import judge
from cflesson.checking.protocol import Ask, Reply, Request
from cflesson.checking.verdict import Verdict
from cflesson.execution.session import Checkpoint, NotebookSession
from cflesson.execution.statements import Statement

_UNSTEADY = "Your function was right once, but not when the notebook was run again."
_PARTLY_RIGHT = "It is wrong only on edge cases, so it earns {:g}% of the points."


@dataclass(frozen=True, eq=False)
class Attempt:
    """The verdict on an answer at `point` of a notebook, and the `replies` that it rests on.

    There is no `point` if the notebook's text shows that it holds no answer.
    """

    session: NotebookSession
    point: Checkpoint | None
    verdict: Verdict
    replies: Mapping[Request, Reply] = field(default_factory=dict)

    @property
    def is_correct(self) -> bool:
        return self.verdict.status == "correct"

    @property
    def is_incomplete(self) -> bool:
        """Was the answer, or a name that it needs, not there yet?"""
        first = next(iter(self.replies.values()), Reply("missing"))
        return first.state in ("missing", "blank") or any(
            outcome.raised == "NameError" for outcome in first.outcomes
        )


class AttemptSearch:
    """`places` gives each notebook, most likely first, and the exercises to look for in it.

    `seed`, `edition` and `reveal` are passed to the judge. `edge_case_credit` is the share of the
    points for a function that is wrong only on edge cases.
    """

    def __init__(
        self,
        places: Mapping[NotebookSession, Iterable[Exercise]],
        *,
        seed: int,
        edition: int,
        reveal: bool,
        edge_case_credit: float = 0,
    ) -> None:
        self.places = {
            session: {exercise.id: exercise for exercise in exercises}
            for session, exercises in places.items()
        }
        self.seed, self.edition, self.reveal = seed, edition, reveal
        self.edge_case_credit = edge_case_credit
        self._tried: dict[str, list[Attempt]] = {}

    def run(self) -> dict[str, list[Attempt]]:
        """For each exercise, the attempt that decides it, or else one from each notebook."""
        try:
            for session in self.places:
                self._try_public_cases(session)
            found = {name: self._to_show(tried) for name, tried in self._tried.items()}
            reused = {session: dict(session.reused) for session in self.places}
            found |= {name: [one] for name, one in self._try_hidden_cases().items()}
            if self.edge_case_credit:
                found |= {name: [one] for name, one in self._partly_right(found)}
            return {
                name: [_noting_reuse(one, reused[one.session]) for one in attempts]
                for name, attempts in found.items()
            }
        finally:
            self._close()

    def _close(self) -> None:
        """A sandbox holds one worker at a time."""
        for session in self.places:
            session.close()

    def _judge(self, exercise: Exercise, ask: Ask, seed: int = PUBLIC_SEED) -> Verdict:
        return judge(exercise, ask, seed=seed, edition=self.edition, reveal=self.reveal)

    def _try_public_cases(self, session: NotebookSession) -> None:
        wanted = set()
        for name, exercise in self.places[session].items():
            tried = self._tried.setdefault(name, [])
            if any(attempt.is_correct for attempt in tried):
                continue
            if session.script.may_answer(name):
                wanted.add(name)
            else:
                tried.append(self._unattempted(session, exercise))
        if wanted:
            self._close()
        personal = {
            one for one in wanted if isinstance(self.places[session][one], PersonalExercise)
        }
        for point in session.checkpoints(wanted):
            attempt = self._public_attempt(session, point)
            self._tried[point.name].append(attempt)
            if attempt.is_correct and point.name not in personal:
                wanted.remove(point.name)
        for name in personal:
            self._keep_last_numbers(session, self._tried[name])

    def _keep_last_numbers(self, session: NotebookSession, tried: list[Attempt]) -> None:
        """The notebook never said which numbers were right, so a row of guesses must not count."""
        own = [one for one in tried if one.session is session]
        if judged := [one for one in own if one.is_correct or one.verdict.steps]:
            tried[:] = [*(one for one in tried if one not in own), judged[-1]]

    def _unattempted(self, session: NotebookSession, exercise: Exercise) -> Attempt:
        reply = Reply("blank" if exercise.id in session.script.binders else "missing")
        reply = session.explain(reply, exercise.id)
        return Attempt(session, None, self._judge(exercise, lambda _: reply))

    def _public_attempt(self, session: NotebookSession, point: Checkpoint) -> Attempt:
        replies: dict[Request, Reply] = {}
        ask = _remembering(session, replies)
        earlier = [one for one in self._tried[point.name] if one.session is session]
        if earlier and not earlier[-1].is_incomplete:
            # Looking for the cause again would be slow, and would find the same one.
            request, reply = next(iter(earlier[-1].replies.items()))
            ask(request)
            if repr(replies[request]) == repr(reply):  # As text, since NaN != NaN.
                return replace(earlier[-1], point=point)
        verdict = self._judge(self.places[session][point.name], ask)
        return Attempt(session, point, verdict, replies)

    def _to_show(self, tried: list[Attempt]) -> list[Attempt]:
        """What the student saw at their last check, unless the answer was incomplete then."""
        if tried[-1].is_correct:
            return tried[-1:]
        shown: dict[NotebookSession, Attempt] = {}
        for attempt in tried:
            point, before = attempt.point, shown.get(attempt.session)
            was_seen = point is not None and point.kind != "end" and not point.lenient
            if before is None or before.is_incomplete or (was_seen and not attempt.is_incomplete):
                shown[attempt.session] = attempt
        return list(shown.values())

    def _try_hidden_cases(self) -> dict[str, Attempt]:
        """The last word on each function that was right on the public cases."""
        passed = {
            name: last
            for name, (*_, last) in self._tried.items()
            if last.is_correct and isinstance(self.places[last.session][name], CodingExercise)
        }
        final = {
            name: replace(one, verdict=replace(one.verdict, status="error", message=_UNSTEADY))
            for name, one in passed.items()
        }
        for session, point in self._hidden_checkpoints(passed, final):
            public = passed[point.name]
            is_same = (session, point) == (public.session, public.point)
            ask = _remembering(session, dict(public.replies) if is_same else {})
            verdict = self._judge(self.places[session][point.name], ask, self.seed)
            # Elsewhere the public cases are called afresh, and what they give must not be shown.
            if is_same or verdict.status == "correct":
                final[point.name] = Attempt(session, point, verdict)
        return final

    def _hidden_checkpoints(
        self, passed: Mapping[str, Attempt], final: Mapping[str, Attempt]
    ) -> Iterator[tuple[NotebookSession, Checkpoint]]:
        """Each checkpoint not yet ruled out, of the answers that are not yet correct in `final`."""
        for attempt in passed.values():
            if attempt.point and attempt.session.is_still_at(attempt.point):
                yield attempt.session, attempt.point  # A tidy notebook need not be run again.
        for session, exercises in self.places.items():
            unsettled = (name for name in exercises if name in final and not final[name].is_correct)
            if not (wanted := set(filter(session.script.may_answer, unsettled))):
                continue
            self._close()
            for point in session.checkpoints(wanted):
                failed = self._tried[point.name][:-1]
                if not any((one.session, one.point) == (session, point) for one in failed):
                    yield session, point
                if final[point.name].is_correct:
                    wanted.remove(point.name)
                if not wanted:
                    break

    def _partly_right(self, found: Mapping[str, list[Attempt]]) -> Iterator[tuple[str, Attempt]]:
        """The last attempt at each unsolved exercise that is wrong only on edge cases, if any."""
        for name, shown in found.items():
            if any(attempt.is_correct for attempt in shown):
                continue
            if best := next(filter(self._is_partly_right, reversed(self._tried[name])), None):
                verdict = best.verdict
                if best.is_correct:  # On the public cases, so it is a hidden one that it fails.
                    verdict = replace(verdict, status="incorrect", message=shown[0].verdict.message)
                note = _PARTLY_RIGHT.format(100 * self.edge_case_credit)
                verdict = replace(
                    verdict, credit=self.edge_case_credit, notes=(*verdict.notes, note)
                )
                yield name, replace(best, verdict=verdict)

    def _is_partly_right(self, attempt: Attempt) -> bool:
        """Is it right on every ordinary case, the hidden ones too?"""
        session, point = attempt.session, attempt.point
        exercise = self.places[session][attempt.verdict.id]
        if point is None or not isinstance(exercise, CodingExercise):
            return False
        public, hidden = (get_case_set(exercise, seed) for seed in (PUBLIC_SEED, self.seed))
        reply = attempt.replies[public.request]
        if all(case.edges for case in public.cases) or not public.fails_at_most_edge_cases(reply):
            return False
        if not hidden.cases:
            return True
        if not session.is_still_at(point):
            self._close()
            if point not in session.checkpoints({point.name}):
                return False
        return hidden.fails_at_most_edge_cases(session.ask(hidden.request))


def _noting_reuse(attempt: Attempt, reused: Mapping[tuple[str, bool], Statement]) -> Attempt:
    """Point out the statement that took the answer's name, unless the verdict has done so."""
    point = attempt.point
    if point is None or (point.kind == "check" and not attempt.is_correct):
        return attempt
    if (statement := reused.get((point.name, point.lenient))) is None:
        return attempt
    note = (
        f"Cell {statement.place} uses the name `{attempt.verdict.id}` again. Your function was "
        "judged all the same, but give the other thing a name of its own."
    )
    return replace(attempt, verdict=replace(attempt.verdict, notes=(note,)))


def _remembering(session: NotebookSession, replies: dict[Request, Reply]) -> Ask:
    """A way to ask `session` that takes what it can from `replies`, and adds the rest to them."""

    def ask(request: Request) -> Reply:
        if request not in replies:
            replies[request] = session.ask(request)
        return session.explain(replies[request], request.name)

    return ask
