"""Lesson 08: at scale."""

from cflesson.course.catalogue import Lesson

lesson = Lesson(
    package=__name__,
    title="At scale",
    setup="""\
ratings = cf.datasets.fitting_room()
matrix = cf.rating_matrix(ratings)
item_similarities = cf.similarity_matrix(ratings, "cosine", "items")
user_similarities = cf.similarity_matrix(ratings, "cosine", "users")
matrix""",
)
