"""Lesson 07: your recommender."""

from pathlib import Path

from cflesson.course.catalogue import Lesson

# One person's made-up film ratings, which the lesson reads until the learner names a file.
SAMPLE_FILE = Path(__file__).with_name("sample_ratings.csv")

lesson = Lesson(
    package=__name__,
    title="Your recommender",
    setup="""\
ratings = cf.datasets.fitting_room()
matrix = cf.rating_matrix(ratings)
matrix""",
)
