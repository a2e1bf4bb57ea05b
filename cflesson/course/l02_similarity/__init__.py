"""Lesson 02: similarity."""

from cflesson.course.catalogue import Lesson

lesson = Lesson(
    package=__name__,
    title="Similarity",
    setup="""\
matrix = cf.rating_matrix(cf.datasets.fitting_room())
carla, alice, brenda = matrix.loc["Carla"], matrix.loc["Alice"], matrix.loc["Brenda"]
matrix""",
)
