"""Question: what a negative weight means."""

from cflesson.checking.questions import ChoiceQuestion

RIGHT = "Given the other films that someone watched, Heat makes Elf less likely"

question = ChoiceQuestion(
    id="read_a_negative_weight",
    title="Read a negative weight",
    text=(
        "EASE is fitted on a table of who watched what. The weight of Heat in predicting Elf is "
        "−0.2. What does that tell us?"
    ),
    options={
        "People who watched Heat gave Elf low ratings": (
            "The table holds only 1 and 0, so the weights know nothing about stars."
        ),
        "Nobody watched both films": (
            "Many people may have watched both. The weight is negative if the other films "
            "predict too much for the viewers of Heat."
        ),
        RIGHT: "The other films predict too much for the viewers of Heat, and this corrects them.",
        "The cosine of the two films is negative": (
            "Columns of 1 and 0 cannot have a negative cosine, as no product is below 0."
        ),
    },
    right=RIGHT,
    why="A similarity is about two films. A learnt weight also depends on all the other films.",
)
