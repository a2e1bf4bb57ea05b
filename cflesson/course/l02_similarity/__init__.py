"""Lesson 02: similarity."""

from cflesson.course.catalogue import Lesson

lesson = Lesson(
    package=__name__,
    title="Similarity",
    setup="""\
matrix = cf.rating_matrix(cf.datasets.fitting_room())
carla, alice, brenda = matrix.loc["Carla"], matrix.loc["Alice"], matrix.loc["Brenda"]
matrix""",
    puzzle=(
        "On a scale from 1 to 5, the plain cosine of two people can never be negative, however "
        "much they disagree. Why not? And what would change if the shop relabelled its stars as "
        "−2 to 2?"
    ),
    puzzle_answer=(
        "The cosine's numerator is a sum of products of ratings, and a product of positive numbers "
        "is positive: a 1 against a 5 still adds 5. From −2 to 2 the same pair adds −4, so cosine "
        "could go negative. That is centring on the middle of the scale, the same for everyone. "
        "Pearson's correlation would not change at all, since it subtracts each person's own mean."
    ),
)
