"""Match submissions to a roster's students, and fill in their marks."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from cflesson.classroom.marking.collecting import Student
from cflesson.classroom.marking.results import Result
from cflesson.classroom.marking.roster import Enrolled, Roster
from cflesson.classroom.marking.sheets import as_text, to_csv


@dataclass(frozen=True)
class Upload:
    """The filled sheet, and what the instructor should know before uploading it."""

    sheet: bytes
    remarks: list[str]


def match(roster: Roster, students: Sequence[Student]) -> dict[Student, Enrolled]:
    """Pair those who can be paired beyond doubt: one row each, and nobody else for that row."""
    index: defaultdict[str, set[Enrolled]] = defaultdict(set)
    for enrolled in roster.students:
        index[f"#{enrolled.id}"].add(enrolled)
        logins = [alias.partition("@")[0] for alias in enrolled.aliases]
        for name in (enrolled.name, *enrolled.aliases, *logins):
            for key in _spellings(name):
                index[key].add(enrolled)
    pairs = {}
    for student in students:
        if student.platform == roster.platform:
            rows = {row for row in index[f"#{student.id}"] if _could_be(student, row)}
        else:
            rows = {row for key in _spellings(student.name) for row in index[key]}
        if len(rows) == 1:
            pairs[student] = rows.pop()
    claims = Counter(pairs.values())
    return {student: row for student, row in pairs.items() if claims[row] == 1}


def fill(roster: Roster, results: Sequence[Result], most: int) -> Upload:
    """A row with no submission, or no total, keeps what it had."""
    pairs = match(roster, [result.student for result in results])
    rows = [list(row) for row in roster.rows]
    for enrolled in roster.students:
        rows[enrolled.row][:2] = map(as_text, rows[enrolled.row][:2])
    out_of = float(re.sub(r"[.,](?=.*[.,])", "", roster.most).replace(",", ".") or 0) or most
    for result in results:
        if result.student in pairs and result.total is not None:
            mark = f"{round(result.total * out_of / most, 2):g}"
            decimal = mark.replace(".", ",") if re.search(r",\d*$", roster.most) else mark
            rows[pairs[result.student].row][roster.column] = decimal
    matched = set(pairs.values())
    unfilled = {
        "Not matched to the roster": [r.student.label for r in results if r.student not in pairs],
        "On the roster, with no submission": [s.name for s in roster.students if s not in matched],
        "Left as they were, having no total": [
            result.student.label
            for result in results
            if result.student in pairs and result.total is None
        ],
    }
    scaled = f", scaled from {most} points to {out_of:g}" if out_of != most else ""
    remarks = [f"The marks are under “{rows[0][roster.column]}”{scaled}."]
    remarks += [f"{heading}: {'; '.join(names)}." for heading, names in unfilled.items() if names]
    return Upload(to_csv(rows, roster.delimiter), remarks)


def _could_be(student: Student, enrolled: Enrolled) -> bool:
    """Moodle names a group's folder with the group's number, which may also be a student's."""
    known = _words(" ".join([enrolled.name, *enrolled.aliases]))
    return student.platform != "Moodle" or not set(known).isdisjoint(_words(student.name))


def _spellings(name: str) -> set[str]:
    """The same for "Ruiz, José", "jose_ruiz" and "ruizjose"."""
    words = _words(name)
    return {"".join(words), "".join(words[-1:] + words[:-1]), " ".join(sorted(words))} - {""}


def _words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))
