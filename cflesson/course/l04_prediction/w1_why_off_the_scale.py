"""A written question: a prediction above 5 stars."""

from cflesson.checking.written import WrittenExercise

exercise = WrittenExercise(
    name="why_off_the_scale",
    title="A prediction above 5 stars",
    section="Clipping",
    prompt=(
        "The user-based formula can predict more than 5 stars even when every similarity is "
        "positive and every rating is 5 or less. The item-based formula, with positive "
        "similarities, never can. Why the difference?"
    ),
    model_answer=(
        "With positive weights, a weighted average lies between the smallest and the largest of "
        "the things averaged. The item-based formula averages ratings, so it stays on the scale. "
        "The user-based one averages *deviations* and adds them to the user's own mean: an easy "
        "rater at 4.5, advised by a tough one who went 2 above their own mean, gets 6.5."
    ),
    guide=[
        (
            "The item-based formula is a weighted average of ratings, so it stays between the "
            "lowest and the highest."
        ),
        (
            "The user-based formula adds the neighbours' deviations to the user's own mean, and "
            "that sum can leave the scale."
        ),
    ],
)
