"""Move the course on to an edition in which the last one's by-hand answers are wrong."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from cflesson.checking.by_hand import HandExercise
from cflesson.checking.exercise import seeded
from cflesson.course.catalogue import EDITION_FILE, Course
from cflesson.errors import CommandError
from cflesson.files import write_atomically

_MAX_TRIES = 200


@contextmanager
def new_edition(course: Course) -> Iterator[Course]:
    """`course` in its next edition, which is stored unless the body fails."""
    before, following = EDITION_FILE.read_bytes(), next_edition(course)
    write_atomically(EDITION_FILE, f"{following}\n".encode())
    try:
        yield replace(course, edition=following)
    except BaseException:
        write_atomically(EDITION_FILE, before)
        raise


def next_edition(course: Course) -> int:
    """The next number, skipping any that by chance would still accept an answer to this edition."""
    last, exercises = course.edition, course.exercises.values()
    generated = [e for e in exercises if isinstance(e, HandExercise) and varies(e)]
    for following in range(last + 1, last + 1 + _MAX_TRIES):
        unchanged = next((e for e in generated if _still_fits(e, last, following)), None)
        if unchanged is None:
            return following
    raise CommandError(
        f"The last edition's answer to `{unchanged and unchanged.id}` keeps on fitting. "
        "Give its generator more numbers to choose from."
    )


def varies(exercise: HandExercise) -> bool:
    """Does it draw random numbers? A worked example, such as Carla's, does not."""
    used, unused = seeded(exercise.id, 0), seeded(exercise.id, 0)
    exercise.generate(used)
    return used.rand() != unused.rand()


def _still_fits(exercise: HandExercise, last: int, following: int) -> bool:
    """Would the old numbers pass, copied step for step, however they were rounded?"""
    old, new = exercise.problem(last).answers.values(), exercise.problem(following)
    return any(
        all(
            mark.status == "correct"
            for mark in new.mark(dict(zip(new.answers, copied, strict=False)))
        )
        for copied in (old, [round(x, 2) for x in old], [int(x * 100) / 100 for x in old])
    )
