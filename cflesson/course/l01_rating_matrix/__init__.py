"""Lesson 01: the rating matrix."""

from cflesson.course.catalogue import Lesson

lesson = Lesson(
    package=__name__,
    title="The rating matrix",
    setup="""\
ratings = cf.datasets.fitting_room()
matrix = cf.rating_matrix(ratings)
matrix""",
)
