"""Move the course on to an edition in which the last one's by-hand answers are wrong."""

from collections.abc import Iterator
from contextlib import contextmanager

from cflesson.checking.by_hand import HandExercise
from cflesson.checking.exercise import seeded
from cflesson.course.catalogue import EDITION_FILE, edition, exercises
from cflesson.errors import CommandError
from cflesson.files import write_atomically

_MAX_TRIES = 200


@contextmanager
def new_edition() -> Iterator[int]:
    """Change the edition, and change it back if the body fails."""
    before, following = EDITION_FILE.read_bytes(), next_edition(edition())
    write_atomically(EDITION_FILE, f"{following}\n".encode())
    try:
        yield following
    except BaseException:
        write_atomically(EDITION_FILE, before)
        raise


def next_edition(last: int) -> int:
    """The next number, skipping any that by chance would still accept an answer from `last`."""
    generated = [e for e in exercises().values() if isinstance(e, HandExercise) and _varies(e)]
    for following in range(last + 1, last + 1 + _MAX_TRIES):
        unchanged = next((e for e in generated if _still_fits(e, last, following)), None)
        if unchanged is None:
            return following
    raise CommandError(
        f"The last edition's answer to `{unchanged and unchanged.id}` keeps on fitting. "
        "Give its generator more numbers to choose from."
    )


def _varies(exercise: HandExercise) -> bool:
    """A worked example, such as Carla's, draws no random numbers and stays as it is."""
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
