"""Find out who handed in which files, from a folder or from a course platform's zip.

Files are put together as one student's only on evidence. A download that can be read in two ways
is refused, with the option that settles it.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Literal
from zipfile import BadZipFile

from cflesson.course.catalogue import Course
from cflesson.errors import CommandError
from cflesson.grading.roster import Roster
from cflesson.grading.student_names import personal_part
from cflesson.grading.submissions import canvas_file_names
from cflesson.grading.submissions.canvas_file_names import CanvasName, Naming
from cflesson.grading.submissions.file_tree import (
    Entry,
    list_folder,
    list_zip,
    normalise_name,
    open_zip,
    parts,
)
from cflesson.workspace.submit import MANIFEST

Layout = Literal["students", "sections"]

# Moodle's default group, of those who are in no other, has no id.
_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]*_?")
_UPLOADED_AGAIN = re.compile(r"-[1-9](?=(\.[A-Za-z][A-Za-z0-9]*)*$)")
_PAPERWORK = re.compile(r"(?i)(?<!\.ipynb)\.(csv|xlsx|txt|md)$")
_WORK = re.compile(r"(?i)\.(zip|ipynb(\.json|\.txt)?)$")
_MAX_DEPTH = 4


@dataclass(frozen=True)
class Student:
    """Whoever handed in one submission: a person, or a group.

    `id` is the number that `platform` knows them by. With no platform, `section` is the folder
    that they were found in. `label` is theirs alone in the class, and so changes with the class.
    """

    name: str
    platform: str = ""
    id: str = ""
    label: str = field(default="", compare=False)
    section: str = ""

    @property
    def key(self) -> tuple[str, str, str]:
        """What is the same in two downloads. On a platform, the name may have changed."""
        return self.platform, self.id or self.name, self.section


@dataclass
class Submission:
    """One student's files: the `members` of `source`, which is the class's folder or zip.

    `prefixes` are the beginnings of the members' paths that only say whose they are. `known_ids`
    are what the student might type as their id. Canvas takes feedback in a file named
    `canvas_file`, if there is such a name.
    """

    student: Student
    source: Path
    members: list[str] = field(default_factory=list)
    late: bool = False
    prefixes: set[str] = field(default_factory=set)
    known_ids: Sequence[str] = ()
    canvas_file: str = ""

    def original_names(self, path: str) -> list[str]:
        """The names that the student may have had for `path`, a member or a file inside one.

        `ruiz_12_345_helpers-1.py` gives `helpers-1.py` and then `helpers.py`. Canvas numbers a
        file that is uploaded again, and nothing tells that number from one the student typed.
        """
        path = normalise_name("/".join(parts(path)))
        name = min((path.removeprefix(prefix) for prefix in self.prefixes), key=len, default=path)
        unnumbered = _UPLOADED_AGAIN.sub("", name) if self.student.platform == "Canvas" else name
        return list(dict.fromkeys([name, unnumbered]))


def collect(
    course: Course,
    source: Path,
    *,
    besides: Collection[Path] = (),
    layout: Layout | None = None,
    naming: Naming | None = None,
    roster: Roster | None = None,
) -> list[Submission]:
    """Everyone's submission, in order of name. `besides` are paths that belong to no student."""
    if not source.exists():
        raise CommandError(f"There is no file or folder called {source}.")
    if source.is_dir():
        others = {path.resolve() for path in besides}
        entries = [
            e for e in list_folder(source) if (source / e.members[0]).resolve() not in others
        ]
        return _submissions(
            course, source, _without_wrapper(course, entries), layout, naming, roster
        )
    if source.suffix.lower() != ".ipynb":
        try:
            with open_zip(source) as archive:
                if MANIFEST not in archive.namelist():
                    entries = _without_wrapper(course, list_zip(archive), is_zip=True)
                    return _submissions(course, source, entries, layout, naming, roster)
        except BadZipFile:
            raise CommandError(f"{source} is not a folder, a notebook or a whole zip.") from None
    alone = Entry((normalise_name(source.name),), True, [source.name])
    return _submissions(course, source.parent, [alone], layout, naming, roster)


def labelled(students: Collection[Student]) -> dict[Student, Student]:
    """Each with a label: their name, and what tells them from a namesake."""
    namesakes = Counter(student.name for student in students)
    found = {}
    for student in students:
        mark = namesakes[student.name] > 1 and (student.id or student.section)
        found[student] = replace(student, label=student.name + (f" ({mark})" if mark else ""))
    return found


def _submissions(
    course: Course,
    source: Path,
    entries: Sequence[Entry],
    layout: Layout | None,
    naming: Naming | None,
    roster: Roster | None,
) -> list[Submission]:
    if layout == "sections":
        entries = [
            one for top in entries for one in (top.children if _is_section(course, top) else [top])
        ]
    names = {entry.name for entry in entries if not _MOODLE.match(entry.name)}
    paperwork = set(filter(_PAPERWORK.search, names))
    readings = canvas_file_names.read_names(course, names, names - paperwork, naming, roster)
    found: dict[Student, Submission] = {}
    without_platform: dict[Student, list[Entry]] = {}
    for entry in entries:
        student, prefix, late = _owner(entry, readings, has_sections=layout == "sections")
        if student.platform or not (entry.is_file and entry.name in paperwork):
            submission = found.setdefault(student, Submission(student, source))
            submission.members += entry.members
            submission.late |= late
            submission.prefixes.add("/".join([*entry.path[:-1], prefix]))
            if student.platform == "Canvas" and not submission.canvas_file.endswith(".ipynb"):
                feedback = readings[entry.name].feedback_name(is_folder=not entry.is_file)
                submission.canvas_file = feedback or submission.canvas_file
            if not student.platform:
                without_platform.setdefault(student, []).append(entry)
    if not found:
        raise CommandError(f"{source} holds no submissions.")
    if layout is None:
        _refuse_shared_folders(course, without_platform, roster)
    students = labelled(found)
    submissions = [replace(one, student=students[one.student]) for one in found.values()]
    return sorted(submissions, key=lambda one: one.student.label.casefold())


def _owner(
    entry: Entry, readings: Mapping[str, CanvasName], has_sections: bool
) -> tuple[Student, str, bool]:
    """Whose it is, the part of its name that says so, and whether the platform marked it late."""
    if match := _MOODLE.match(entry.name):
        student, prefix, late = Student(match["name"], "Moodle", match["id"] or ""), match[0], False
    elif one := readings.get(entry.name):
        student, prefix, late = Student(one.name, "Canvas", one.id), one.prefix, one.late
    else:
        name = PurePosixPath(entry.name).stem if entry.is_file else entry.name
        section = "".join(entry.path[-2:-1]) if has_sections else ""
        student, prefix, late = Student(name, section=section), "", False
    return student, prefix if entry.is_file else f"{entry.name}/", late


def _without_wrapper(course: Course, entries: list[Entry], is_zip: bool = False) -> list[Entry]:
    """What is in the one folder that holds the whole class, if there is such a folder."""
    tops = [e for e in entries if not (e.is_file and _PAPERWORK.search(e.name))]
    if len(tops) != 1 or tops[0].is_file or len(tops[0].path) > _MAX_DEPTH:
        return entries
    (top,) = tops
    if _MOODLE.match(top.name) or top.name == "exercises" or _is_workspace(top):
        return entries
    # Zipping a folder of submissions puts them all under that folder's name.
    is_wrapper = (
        (is_zip and _is_section(course, top))
        or not personal_part(course, re.sub(r"\d", "", top.name) or top.name)
        or any(_MOODLE.match(child.name) for child in top.children)
    )
    return _without_wrapper(course, top.children) if is_wrapper and top.children else entries


def _is_section(course: Course, entry: Entry) -> bool:
    is_own = entry.is_file or _MOODLE.match(entry.name) or _is_workspace(entry)
    return not is_own and any(
        personal_part(course, one.name, entry.name) for one in _work_in(entry)
    )


def _is_workspace(entry: Entry) -> bool:
    return any(child.name in ("exercises", MANIFEST) for child in entry.children)


def _work_in(entry: Entry) -> Iterator[Entry]:
    """The notebooks and zips in it, and the folders that lead to some."""
    for child in entry.children:
        if child.is_file:
            is_work = bool(_WORK.search(child.name))
        else:
            is_work = len(child.path) <= _MAX_DEPTH + 2 and any(_work_in(child))
        if is_work:
            yield child


def _named_work(course: Course, entry: Entry, owner: str) -> dict[str, Entry]:
    """The pieces side by side, anywhere in it, that could each be named after somebody else."""
    if _is_workspace(entry):
        return {}
    pieces = list(_work_in(entry))
    here = {part: one for one in pieces if (part := personal_part(course, one.name, owner))}
    return max([here, *(_named_work(course, one, owner) for one in pieces)], key=len)


def _refuse_shared_folders(
    course: Course, entries: Mapping[Student, Sequence[Entry]], roster: Roster | None
) -> None:
    """`Monday/ada.zip` and `Monday/bo.zip` are not the work of a student called Monday.

    What the other folders hold is no evidence on this one, except that a name which is in most of
    them is the name of the work.
    """
    held = {
        student: max((_named_work(course, entry, student.name) for entry in own), key=len)
        for student, own in entries.items()
    }
    uses = Counter(part for named in held.values() for part in named)
    for student, named in held.items():
        people = {part: named[part] for part in named if uses[part] <= max(2, len(held) / 2)}
        if len(people) < 2:
            continue
        owner = roster.rows_named(student.name) if roster else set()
        others = {row for part in people for row in roster.rows_named(part)} if roster else set()
        is_one = len(owner) == 1 and others <= owner
        if not is_one:
            first, second = ("/".join(one.path) for one in list(people.values())[:2])
            several = "unpack the zip and add" if ".zip/" in first.lower() else "add"
            raise CommandError(
                f"{first} and {second} may be two students' work, or both from “{student.name}”. "
                f"If they are two students, {several} --layout sections. If they are one, add "
                "--layout students."
            )
