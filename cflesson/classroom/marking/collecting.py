"""Find out who handed in which files, from a folder or from a course platform's zip."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile

from cflesson.classroom.files import name_as_text
from cflesson.classroom.submission import MANIFEST
from cflesson.errors import CannotError

_LETTER = r"[\w\x80-\U0010ffff]"  # Python's \w leaves out the vowel signs of Hindi and Thai.
_PLATFORMS = {
    "Moodle": re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_.*"),
    "Canvas": re.compile(
        rf"(?:(?P<name>{_LETTER}+?)_)??(?P<late>LATE_|late_)?(?P<id>anon_[^\W_]+|[1-9]\d*)"
        r"_(?:(?P<file>[1-9]\d*)_.+|text\.html|link\.html)"
    ),
}
_UPLOADED_AGAIN = re.compile(r"-[1-9](?=(\.[A-Za-z][A-Za-z0-9]*)*$)")
_PREFIX = re.compile(r".+?_assignsubmission_[a-z]+_?|.*?\d_[1-9]\d*_")
_LITTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
_INSTRUCTORS_OWN = re.compile(r"(?i)(?<!\.ipynb)\.(csv|xlsx|txt|md)$")


@dataclass(frozen=True)
class Student:
    """`id` is the number that `platform` knows them by; `label` is theirs alone in the class."""

    name: str
    platform: str = ""
    id: str = ""
    label: str = ""


@dataclass
class Submission:
    """`members` are the student's files and folders in `source`, the class's folder or zip.

    `name` is what a roster calls the student, if one does. `prefixes` are the beginnings of the
    members' paths that only say whose they are.
    """

    student: Student
    source: Path
    members: list[str] = field(default_factory=list)
    late: bool = False
    name: str = ""
    prefixes: set[str] = field(default_factory=set)

    def original_names(self, path: str) -> list[str]:
        """The names that the student may have had for `path`, a member or a file inside one.

        `ruiz_12_345_helpers-1.py` gives `helpers-1.py` and then `helpers.py`. Canvas numbers a
        file that is uploaded again, and nothing tells that number from one the student typed.
        """
        path = _as_text("/".join(parts(path)))
        name = min((path.removeprefix(prefix) for prefix in self.prefixes), key=len, default=path)
        unnumbered = _UPLOADED_AGAIN.sub("", name) if self.student.platform == "Canvas" else name
        return list(dict.fromkeys([name, unnumbered]))


def collect(source: Path, *, besides: Collection[Path] = ()) -> list[Submission]:
    """Everyone's submission, in order of name. `besides` are paths that belong to no student."""
    if not source.exists():
        raise CannotError(f"There is no file or folder called {source}.")
    folder, entries = _entries(source)
    others = {path.resolve() for path in besides}
    found: dict[Student, Submission] = {}
    platforms = ["Moodle"] if _numbered_by_hand(head for _, head, _ in entries) else [*_PLATFORMS]
    for member, head, is_file in entries:
        student, late = _owner(head, is_file, platforms)
        paperwork = is_file and not student.platform and _INSTRUCTORS_OWN.search(head)
        if not paperwork and not (folder.is_dir() and (folder / member).resolve() in others):
            submission = found.setdefault(student, Submission(student, folder))
            submission.members.append(member)
            submission.late |= late
            path, head = _as_text("/".join(parts(member))), _as_text(head)
            own = _PREFIX.match(head) if student.platform else None
            start = (own[0] if own else "") if is_file else f"{head}/"
            submission.prefixes.add(path[: path.find(head)] + start)
    if not found:
        raise CannotError(f"{source} holds no submissions.")
    return sorted(_labelled(found.values()), key=lambda one: one.student.label.casefold())


def open_zip(path: Path) -> ZipFile:
    """Canvas and macOS write names in UTF-8 without setting the flag that says so."""
    try:
        return ZipFile(path, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return ZipFile(path)


def parts(member: str) -> tuple[str, ...]:
    """The folders and file of a name in an archive, which Windows may join with backslashes."""
    return PurePosixPath(member.replace("\\", "/")).parts


def is_litter(part: str) -> bool:
    """Hidden files, such as Jupyter's checkpoints, and what file managers leave about."""
    return part in _LITTER or (part.startswith(".") and part != "..")


def _entries(source: Path) -> tuple[Path, list[tuple[str, str, bool]]]:
    """Where to read from; and each member, the name it goes under, and if that is a file's."""
    if source.is_dir():
        paths = sorted(path for path in source.iterdir() if not is_litter(path.name))
        return source, [(path.name, path.name, not path.is_dir()) for path in paths]
    names = [] if source.suffix.lower() == ".ipynb" else _names_in(source)
    if not names or MANIFEST in names:
        return source.parent, [(source.name, source.name, True)]
    return source, list(_headed(names))


def _names_in(archive: Path) -> list[str]:
    try:
        with open_zip(archive) as opened:
            return opened.namelist()
    except BadZipFile:
        raise CannotError(f"{archive} is not a folder, a notebook or a whole zip file.") from None


def _headed(names: list[str]) -> Iterator[tuple[str, str, bool]]:
    steps = {name: [part for part in parts(name) if part not in ("/", "..")] for name in names}
    steps = {name: path for name, path in steps.items() if path and not any(map(is_litter, path))}
    tops = {path[0] for path in steps.values()}
    # Zipping a folder of submissions puts them all under that folder's name.
    wrapped = len(tops) == 1 and any(path[1:] for path in steps.values())
    depth = int(wrapped and not _owner(min(tops), is_file=False)[0].platform)
    for name, path in sorted(steps.items()):
        if len(path) > depth:
            yield name, path[depth], len(path) == depth + 1 and not name.endswith(("/", "\\"))


def _numbered_by_hand(heads: Iterable[str]) -> bool:
    """`hw_1_2_ada` and `hw_1_2_bo` look like Canvas's names, but it gives no two files one id."""
    files = defaultdict(set)
    for match in filter(None, map(_PLATFORMS["Canvas"].fullmatch, heads)):
        if match["file"]:
            files[match["id"], match["file"]].add(match[0].removesuffix(".zip"))
    return 2 * sum(len(names) > 1 for names in files.values()) > len(files)


def _owner(head: str, is_file: bool, platforms: Iterable[str] = _PLATFORMS) -> tuple[Student, bool]:
    """Whose file or folder this is, and whether the platform marked it late."""
    head = _as_text(head)
    for platform in platforms:
        if match := _PLATFORMS[platform].fullmatch(head):
            student = Student(match["name"] or match["id"], platform, match["id"])
            return student, bool(match.groupdict().get("late"))
    return Student(PurePosixPath(head).stem if is_file else head), False


def _labelled(submissions: Collection[Submission]) -> Iterator[Submission]:
    namesakes = Counter(submission.student.name for submission in submissions)
    for submission in submissions:
        student = submission.student
        shared = namesakes[student.name] > 1 and student.id
        label = f"{student.name} ({student.id})" if shared else student.name
        yield replace(submission, student=replace(student, label=label))


def _as_text(name: str) -> str:
    return unicodedata.normalize("NFC", name_as_text(name))
