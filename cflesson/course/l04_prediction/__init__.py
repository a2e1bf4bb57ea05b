"""Lesson 04: prediction."""

from cflesson.course.catalogue import Lesson

lesson = Lesson(
    package=__name__,
    title="Prediction",
    setup="""\
matrix = cf.rating_matrix(cf.datasets.fitting_room())
matrix""",
    puzzle=(
        "The user-based formula can predict more than 5 stars even when every similarity is "
        "positive and every rating is 5 or less. The item-based formula, with positive "
        "similarities, never can. Why the difference?"
    ),
    puzzle_answer=(
        "With positive weights, a weighted average lies between the smallest and the largest of "
        "the things averaged. The item-based formula averages ratings, so it stays on the scale. "
        "The user-based one averages *deviations* and adds them to the user's own mean: an easy "
        "rater at 4.5, advised by a tough one who went 2 above their own mean, gets 6.5."
    ),
)
