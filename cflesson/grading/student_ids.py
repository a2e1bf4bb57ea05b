"""Tie the id typed in a notebook to whoever handed it in.

By-hand answers are always judged on the numbers of the id that was typed, so a slip in it costs
nothing. What is found here is only flagged, and only to the instructor.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from cflesson.checking.by_hand import normalise_id
from cflesson.grading.results import Result
from cflesson.grading.roster import RosterRow
from cflesson.grading.roster_matching import Matches
from cflesson.grading.student_names import id_spellings, listed
from cflesson.grading.submissions.collect import Student

BORROWED_ID, SHARED_ID, UNKNOWN_ID, TWO_IDS = "borrowed id", "shared id", "unknown id", "two ids"


def known_ids(student: Student, rows: Iterable[RosterRow]) -> list[str]:
    """What a submitter might type as their id, the likeliest first."""
    ids = [one for row in rows for one in [*row.known_ids, row.name]] + [student.name, student.id]
    return list(dict.fromkeys(filter(normalise_id, ids)))


def is_one_of(typed: str, ids: Iterable[str]) -> bool:
    """Is `typed` a spelling of any of `ids`?"""
    return bool(_keys(typed) & _keys(*ids))


class IdCheck:
    """The ids that a class typed, against those that its roster and its file names give."""

    def __init__(
        self, results: Sequence[Result], matches: Matches, names: Mapping[Student, str]
    ) -> None:
        self.names = names
        self.full: dict[Student, set[str]] = {}
        self.parts: dict[Student, set[str]] = {}
        self.owners: defaultdict[str, list[str]] = defaultdict(list)
        users: defaultdict[str, list[Student]] = defaultdict(list)
        for result in results:
            student = result.student
            ids = known_ids(student, matches.rows.get(student, []))
            self.full[student] = _keys(*ids)
            self.parts[student] = _keys(*(part for one in ids for part in re.split(r"[\W_]+", one)))
            for key in self.full[student]:
                self.owners[key].append(names[student])
            for typed in result.student_ids:
                users[typed].append(student)
        for row in matches.missing:
            for key in _keys(*row.known_ids, row.name):
                self.owners[key].append(row.name)
        self.claims = {
            typed: {one: self._claim(typed, one) for one in students}
            for typed, students in users.items()
        }
        are_known = [bool(claim) for by_user in self.claims.values() for claim in by_user.values()]
        # If few ids are recognised, the class was asked for one that the roster does not hold.
        self.is_conclusive = 2 * sum(are_known) >= len(are_known)

    def flag(self, result: Result) -> Result:
        for name, sentence in self._flags(result.student, sorted(result.student_ids)):
            result = result.flagged(name, sentence, private=True)
        return result

    def remarks(self) -> Iterator[str]:
        if not self.is_conclusive:
            yield (
                "Most of the ids that students typed are in no file name or roster, so a borrowed "
                "one shows only if two submissions share it. Give --roster a sheet that has them."
            )

    def _claim(self, typed: str, student: Student) -> int:
        """2 if it is their id or name; 1 if it is a part of one, as in `hw1_s042.ipynb`; or 0."""
        keys = _keys(typed)
        return 2 if keys & self.full[student] else int(bool(keys & self.parts[student]))

    def _flags(self, student: Student, typed_ids: Sequence[str]) -> Iterator[tuple[str, str]]:
        if len(typed_ids) > 1:
            yield TWO_IDS, f"Its by-hand answers use the ids {' and '.join(typed_ids)}."
        for typed in typed_ids:
            claims = self.claims[typed]
            own, rivals = claims[student], [one for one in claims if one != student]
            owners = {self.names[one] for one in rivals if claims[one] > own}
            if own < 2:
                owners |= {name for key in _keys(typed) for name in self.owners.get(key, ())}
            if owners:
                whose = listed(sorted(owners))
                yield BORROWED_ID, f"The id “{typed}” belongs to {whose}. The marks stand."
            elif equals := [self.names[one] for one in rivals if claims[one] == own]:
                who = listed(equals)
                yield SHARED_ID, f"The id “{typed}” is also used by {who}. The marks stand."
            elif not own and self.is_conclusive:
                yield UNKNOWN_ID, f"The id “{typed}” fits nobody. The marks stand."


def _keys(*ids: str) -> set[str]:
    """What an id is compared by: any spelling of it, without its mail domain."""
    return {key for one in ids for key in id_spellings(one.partition("@")[0])}
