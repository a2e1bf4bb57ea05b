"""upload.csv: the platform's own sheet, filled with the marks of those who were matched to it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from cflesson.display import number
from cflesson.grading.csv_cells import escape_formula, to_csv
from cflesson.grading.results import Result
from cflesson.grading.roster import Roster
from cflesson.grading.roster_matching import Matches
from cflesson.grading.student_names import listed


@dataclass(frozen=True)
class UploadSheet:
    """The filled sheet, and what the instructor should know before uploading it."""

    sheet: bytes
    remarks: list[str]


def fill_roster(
    roster: Roster, results: Sequence[Result], matches: Matches, most: float
) -> UploadSheet:
    """A row that is excused, or has no submission or no total, keeps what it had."""
    rows = [list(row) for row in roster.rows]
    for enrolled in roster.students:
        rows[enrolled.row][:2] = map(escape_formula, rows[enrolled.row][:2])
    out_of = _number(roster.max_points) or most
    replaced, by_id_alone = [], []
    for result in results:
        is_group = len(own := matches.rows.get(result.student, [])) > 1
        for enrolled in own:
            if result.student.platform == roster.platform == "Canvas":
                is_named = is_group or enrolled in roster.rows_named(result.student.name)
                by_id_alone += [] if is_named else [f"{result.student.label} as {enrolled.name}"]
            if result.total is None or enrolled.excused:
                continue
            mark = number(result.total * out_of / (most or 1), 2)
            had = rows[enrolled.row][roster.column].strip()
            if re.fullmatch(r"\d[\d.,]*", had) and _number(had) != float(mark):
                replaced.append(f"{enrolled.name} ({had} by {mark})")
            decimal = mark.replace(".", ",") if re.search(r",\d*$", roster.max_points) else mark
            rows[enrolled.row][roster.column] = decimal
    scaled = (
        f", scaled from a maximum of {number(most)} to {number(out_of)}" if out_of != most else ""
    )
    remarks = [f"The marks are under “{roster.heading}”{scaled}."]
    if replaced:
        remarks.append(f"Marks that the roster had are replaced: {'; '.join(replaced)}.")
    if by_id_alone:
        remarks.append(
            f"Matched by id, under another name: {listed(by_id_alone)}. If that is a group, only "
            "that member's row is filled. To fill the rest, download the group set's roster (in "
            "Canvas: People, the group set, Import), and run this again with --groups FILE."
        )
    return UploadSheet(to_csv(rows, roster.delimiter), remarks)


def _number(cell: str) -> float:
    """The last point or comma is the decimal one."""
    return float(re.sub(r"[.,](?=.*[.,])", "", cell).replace(",", ".") or 0)
