"""A written question: a cosine that is never negative."""

from cflesson.checking.written import WrittenExercise

exercise = WrittenExercise(
    name="why_cosine_is_positive",
    title="A cosine that is never negative",
    section="Take off the mean first",
    prompt=(
        "On a scale from 1 to 5, the plain cosine of two people can never be negative, however "
        "much they disagree. Why not? And what would change if the shop relabelled its stars as "
        "−2 to 2?"
    ),
    model_answer=(
        "The cosine's numerator is a sum of products of ratings, and a product of positive "
        "numbers is positive: a 1 against a 5 still adds 5. From −2 to 2 the same pair adds −4, "
        "so cosine could go negative. That is centring on the middle of the scale, the same for "
        "everyone. Pearson's correlation would not change at all, since it subtracts each "
        "person's own mean."
    ),
    guide=[
        "The numerator adds products of positive ratings, so it cannot be negative.",
        "From −2 to 2, a disagreement gives a negative product, so the cosine can be negative.",
    ],
)
