"""The names in a Canvas download, and whether names of that shape really are Canvas's.

Canvas writes `name[_LATE]_userid_fileid_original`, or `[LATE_]anon_id_fileid_original`. The name is
a person's or a group's, in small letters, less everything but letters, digits and underscores.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from cflesson.course.catalogue import Course
from cflesson.errors import CommandError
from cflesson.grading.roster import Roster
from cflesson.grading.student_names import mostly_named_after_the_work, personal_part, words

Naming = Literal["canvas", "canvas-groups", "plain"]

_ORIGINAL = r"_(?:(?P<file>[1-9]\d*)_(?P<original>.+)|text\.html|link\.html)"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_|late_)?(?P<id>anon_[^\W_]+){_ORIGINAL}")
_AFTER_THE_NAME = re.compile(rf"_(?P<late>LATE_|late_)?(?P<id>[1-9]\d*){_ORIGINAL}")
# Python's \w leaves out the vowel signs of Hindi and Thai. Canvas takes `_12_` out of a name.
_NAME = re.compile(r"(?!.*_\d+_)(?!.*_(LATE|late)$)[\w\x80-\U0010ffff]*")


@dataclass(frozen=True)
class CanvasName:
    """One way to split a file's name. `prefix` is all that comes before `original`.

    It is `unmistakable` if it has a part that nobody but Canvas would write.
    """

    name: str
    id: str
    file: int
    original: str
    prefix: str
    late: bool
    unmistakable: bool

    def feedback_name(self, is_folder: bool) -> str:
        """The name under which Canvas takes feedback on this file, if it is a notebook or a zip."""
        original = self.original.lower()
        suffix = ".zip" if is_folder or original.endswith(".zip") else ".ipynb"
        return f"{self.prefix}feedback{suffix}" if is_folder or suffix in original else ""


def read_names(
    course: Course,
    files: Collection[str],
    work: Collection[str],
    naming: Naming | None,
    roster: Roster | None,
) -> dict[str, CanvasName]:
    """The reading of each file that Canvas named. CommandError if the evidence leaves that open.

    `work` has those of `files` that are some student's, whoever named them.
    """
    possible = {file: found for file in sorted(files) if (found := list(_readings(file)))}
    if naming == "plain" or not possible:
        return {}
    sure = [readings[0] for readings in possible.values() if len(readings) == 1]
    likely = {file: _likeliest(readings, sure, roster) for file, readings in possible.items()}
    chosen = {file: one[-1 if naming == "canvas-groups" else 0] for file, one in likely.items()}
    if naming:
        return chosen
    is_canvas = _is_canvas(course, list(chosen.values()), len({*work, *possible}), roster)
    if is_canvas is None:
        file, one = next(iter(chosen.items()))
        raise CommandError(
            f"{file} may be Canvas's name for the work of user {one.id}, or a name that somebody "
            "typed. Add --names canvas if this is a Canvas download, or --names plain if each "
            "file is a different student's."
        )
    for file, readings in likely.items():
        if is_canvas and len(readings) > 1:
            first, last = readings[0], readings[-1]
            raise CommandError(
                f"{file} may be from “{first.name}”, Canvas user {first.id}, or from a group "
                f"“{last.name}”, user {last.id}. Give the gradebook with --roster, or add "
                "--names canvas for the first or --names canvas-groups for the second."
            )
    return chosen if is_canvas else {}


def _readings(file: str) -> Iterator[CanvasName]:
    """There are two if a number ends the name or begins the original: `team_1_45_90_hw.ipynb`."""
    if match := _ANONYMOUS.fullmatch(file):
        yield _reading(match["id"], match)
        return
    for place in (underscore.start() for underscore in re.finditer("_", file)):
        if (match := _AFTER_THE_NAME.fullmatch(file, place)) and _NAME.fullmatch(file[:place]):
            yield _reading(file[:place] or match["id"], match)


def _reading(name: str, match: re.Match[str]) -> CanvasName:
    original = match["original"] or match[0].rpartition("_")[2]
    unmistakable = match["late"] == "LATE_" or match.re is _ANONYMOUS or not match["file"]
    prefix, file = match.string.removesuffix(original), int(match["file"] or 0)
    return CanvasName(name, match["id"], file, original, prefix, bool(match["late"]), unmistakable)


def _likeliest(
    readings: list[CanvasName], sure: Sequence[CanvasName], roster: Roster | None
) -> list[CanvasName]:
    """Canvas counts all uploads in one series, so one assignment's file ids are of a size."""
    for fits in (
        lambda one: _is_confirmed(one, roster),
        lambda one: roster and roster.with_id("Canvas", one.id),
        lambda one: any(other.file / 2 <= one.file <= other.file * 2 for other in sure),
    ):
        if len(readings) > 1:
            readings = list(filter(fits, readings)) or readings
    return readings


def _is_confirmed(reading: CanvasName, roster: Roster | None) -> bool:
    return bool(roster and roster.with_id("Canvas", reading.id) in roster.rows_named(reading.name))


def _is_canvas(
    course: Course, readings: Sequence[CanvasName], files: int, roster: Roster | None
) -> bool | None:
    """None if the names could as well have been typed. `files` counts names of any shape."""
    if any(one.unmistakable or _is_confirmed(one, roster) for one in readings):
        return True
    impossible = _impossible(readings)
    if 2 * len(readings) <= files or 2 * impossible > len(readings):
        return False
    names = {one.name for one in readings}
    parts: defaultdict[str, set[str]] = defaultdict(set)
    for one in readings:
        is_work = one.original.lower().endswith((".ipynb", ".zip"))
        parts[one.id] |= {personal_part(course, one.original, one.name) if is_work else ""} - {""}
    if impossible or not any(personal_part(course, name) for name in names):
        return None
    if roster and roster.platform == "Canvas" and not _could_be_groups(course, readings, roster):
        return None
    if mostly_named_after_the_work(parts.values()):
        return True
    one_file_each = all(len(own) < 2 for own in parts.values())
    return True if one_file_each and 2 * len(names) > len(parts) else None


def _could_be_groups(course: Course, readings: Sequence[CanvasName], roster: Roster) -> bool:
    """The gradebook has none of these names beside its id. Groups' names are not people's."""
    bearers = defaultdict(set)
    for row in roster.students:
        for word in filter(str.isalpha, words(row.name)):
            bearers[word].add(row.id)
    return len({one.name for one in readings}) > 1 and not any(
        roster.rows_named(word) or (word in bearers and one.id not in bearers[word])
        for one in readings
        for word in words(f"{one.name} {personal_part(course, one.original)}")
        if word.isalpha()
    )


def _impossible(readings: Sequence[CanvasName]) -> int:
    """How many go against Canvas, where a user has one name, and a file one name and one id."""
    names, originals, ids = defaultdict(set), defaultdict(set), defaultdict(set)
    for one in readings:
        names[one.id].add(one.name)
        originals[one.file].add(one.original.removesuffix(".zip"))  # It may lie unpacked beside.
        ids[one.id, one.original].add(one.file)
    return sum(
        len(names[one.id]) + len(originals[one.file]) + len(ids[one.id, one.original]) > 3
        for one in readings
    )
