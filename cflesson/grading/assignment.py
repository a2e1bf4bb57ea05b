"""The exercises that a class was set."""

from collections.abc import Iterable

from cflesson.checking.exercise import Exercise
from cflesson.course import catalogue
from cflesson.errors import CommandError


def chosen(names: Iterable[str]) -> dict[str, Exercise]:
    """The exercises meant by lessons' numbers or names and exercises' ids; with none, all."""
    words = [word for name in names for word in name.replace(",", " ").split()]
    wanted = {name for word in words for name in _meant(word)}
    return {name: one for name, one in catalogue.exercises().items() if name in wanted or not words}


def total_points(points: Iterable[float]) -> float:
    """Their sum, without the error of binary fractions: 0.1 and 0.2 make 0.3."""
    return round(sum(points), 9)


def _meant(word: str) -> list[str]:
    if word in catalogue.exercises():
        return [word]
    for lesson in catalogue.lessons():
        if word.zfill(2) in (lesson.name, lesson.name.partition("_")[0]):
            return [exercise.id for exercise in lesson.exercises]
    names = ", ".join(lesson.name for lesson in catalogue.lessons())
    raise CommandError(f"{catalogue.no_such_exercise(word)} The lessons are {names}.")
