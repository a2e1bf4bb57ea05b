"""What the name of a person or of a file says about who is meant."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence

from cflesson.course.assignment import Assignment
from cflesson.course.catalogue import Course

_MAX_LISTED = 10
_ENDING = re.compile(r"(?i)(\.(ipynb|zip|json|txt))+$")
_COPY = re.compile(r"(?i) ?\(\d+\)|-copy\d+")
_WORD_FOR_WORK = re.compile(
    r"(hw|homework|assignment|lesson|exercise|lab|part|week|task|notebook|solution|answer|work"
    r"|submission|download|class|attempt|version|draft|backup|copy|untitled|final|late|old|new"
    r"|cflesson|cf|all|of|v)s?"
)


def words(name: str) -> list[str]:
    """Its runs of letters and of digits, without capitals or accents."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"\d+|[^\W\d_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def spellings(name: str) -> set[str]:
    """The same for "Ruiz, José", "jose_ruiz" and "ruizjose"."""
    found = words(name)
    return {"".join(found), "".join(found[-1:] + found[:-1]), " ".join(sorted(found))} - {""}


def id_spellings(name: str) -> set[str]:
    """`spellings`, where a number has lost its leading zeros, as it does in a spreadsheet."""
    return spellings(name.lstrip("0") if name.isdigit() else name)


def listed(names: Sequence[str]) -> str:
    """The first few of `names`, for a sentence. A name may have a comma in it."""
    more = f" and {len(names) - _MAX_LISTED} more" if len(names) > _MAX_LISTED else ""
    return "; ".join(names[:_MAX_LISTED]) + more


def personal_part(course: Course, file: str, owner: str = "") -> str:
    """The words of a file's or folder's name that could stand for a person other than `owner`.

    `hw2 (1).ipynb` and `01_rating_matrix.ipynb` have none. `hw2_ada.ipynb` has "ada".
    """
    text = " ".join(words(_COPY.sub("", _ENDING.sub("", file))))
    lessons = course.lessons + (course.course.lessons if isinstance(course, Assignment) else [])
    for lesson in lessons:
        if title := " ".join(words(lesson.name.removeprefix(lesson.number))):
            text = re.sub(rf"\b({lesson.number} )?{title}\b", "lesson", text)
    if ".ipynb" in file.lower():  # One person's notebooks are numbered, but seldom their zips.
        text = re.sub(rf"\b(?!submission){_WORD_FOR_WORK.pattern} \d\d?\b", "", text)
        if text.zfill(2) in (lesson.number for lesson in lessons):
            return ""
    own = words(owner)
    return " ".join(
        word
        for word in text.split()
        if not _WORD_FOR_WORK.fullmatch(word)
        and word not in own
        and not (len(word) > 2 and word.isalpha() and word in "".join(own))
    )


def mostly_named_after_the_work(groups: Collection[Collection[str]]) -> bool:
    """Do most students name their files after the work, so that files do not stand for people?

    Each group has the personal parts of one student's files. A part that two students share, as
    their only one, is taken to be the assignment's name.
    """
    uses = Counter(part for group in groups for part in group)
    plain = [group for group in groups if len(group) < 2 and all(uses[p] > 1 for p in group)]
    return 2 * len(plain) > len(groups)
