"""Lesson 04: prediction."""

from cflesson.course.catalogue import Lesson

lesson = Lesson(
    package=__name__,
    title="Prediction",
    setup="""\
matrix = cf.rating_matrix(cf.datasets.fitting_room())
matrix""",
)
