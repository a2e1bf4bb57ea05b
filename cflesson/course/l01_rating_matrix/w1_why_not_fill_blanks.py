"""A written question: filling the blanks."""

from cflesson.checking.written import WrittenExercise

exercise = WrittenExercise(
    name="why_not_fill_blanks",
    title="Filling the blanks",
    section="Missing is not zero",
    prompt=(
        "A colleague suggests filling every blank with 3, the middle of the scale, because unlike "
        "0 it is neutral. What does that do to the mean of someone who has rated only two "
        "things, both with a 5, in a shop with a thousand items? Is there any number that would "
        "be safe?"
    ),
    model_answer=(
        "Their mean falls from 5 to (2 × 5 + 998 × 3) / 1000 = 3.004. Everyone who has rated only "
        "a few things ends up near 3, so tough and easy raters look alike. The one filling that "
        "leaves a person's mean alone is that mean itself, which is what a 0 stands for *after* "
        "centring. Even that invents opinions: the table can no longer say who has rated what."
    ),
    guide=[
        "Their mean falls from 5 to about 3, so people who have rated few things all look alike.",
        (
            "Only the person's own mean leaves that mean alone, and any filling hides who has "
            "rated what."
        ),
    ],
)
