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
    puzzle=(
        "A shop shows its recommendations on the front page, records what is bought, and refits "
        "on those purchases every night. Its nDCG on held-out purchases climbs month after month. "
        "Why might the recommendations be getting no better?"
    ),
    puzzle_answer=(
        "People buy what they are shown. The held-out purchases are more and more the result of "
        "earlier recommendations, so the model is being scored on predicting itself, while items "
        "that it never shows never get the purchases that would bring them in. Showing some "
        "people other lists, at random, and comparing what they do, is the way to find out."
    ),
)
