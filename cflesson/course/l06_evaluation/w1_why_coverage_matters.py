"""A written question: a lower error on fewer ratings."""

from cflesson.checking.written import WrittenExercise

exercise = WrittenExercise(
    name="why_coverage_matters",
    title="A lower error on fewer ratings",
    section="Coverage",
    prompt=(
        "Model A has an RMSE of 0.80, with a coverage of 40%. Model B has an RMSE of 0.90, with a "
        "coverage of 100%. Why can you not yet say that A predicts better, and what would you do "
        "to find out?"
    ),
    model_answer=(
        "They were tested on different ratings. A chose its own, and the pairs on which a model "
        "has plenty of evidence tend to be the easy ones: B might score 0.75 on those. Score both "
        "on the 40% that A covers, or give A a fallback and score both on everything."
    ),
    guide=[
        "The two errors come from different ratings, and A's are likely to be the easier ones.",
        (
            "It proposes scoring both on the same ratings: those that A covers, or all of them "
            "with a fallback."
        ),
    ],
)
