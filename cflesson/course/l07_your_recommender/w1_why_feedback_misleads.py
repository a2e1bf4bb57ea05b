"""A written question: a score that keeps rising."""

from cflesson.checking.written import WrittenExercise

exercise = WrittenExercise(
    name="why_feedback_misleads",
    title="A score that keeps rising",
    section="Popularity bias",
    prompt=(
        "A shop shows its recommendations on the front page, records what is bought, and refits "
        "on those purchases every night. Its nDCG on held-out purchases climbs month after month. "
        "Why might the recommendations be getting no better?"
    ),
    model_answer=(
        "People buy what they are shown. The held-out purchases are more and more the result of "
        "earlier recommendations, so the model is being scored on predicting itself, while items "
        "that it never shows never get the purchases that would bring them in. Showing some "
        "people other lists, at random, and comparing what they do, is the way to find out."
    ),
    guide=[
        (
            "People buy what they are shown, so the held-out purchases depend on earlier "
            "recommendations."
        ),
        "So the model is scored on predicting itself, and items that it never shows get no chance.",
    ],
)
