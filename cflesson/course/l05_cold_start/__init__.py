"""Lesson 05: cold start."""

from cflesson.course.catalogue import Lesson

lesson = Lesson(
    package=__name__,
    title="Cold start",
    setup="""\
matrix = cf.rating_matrix(cf.datasets.fitting_room())
matrix""",
)
