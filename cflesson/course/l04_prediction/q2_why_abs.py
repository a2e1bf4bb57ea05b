"""Question: why the denominator adds absolute values."""

import pandas as pd

from cflesson.checking.questions import ChoiceQuestion

question = ChoiceQuestion(
    id="why_abs",
    title="Why the absolute value?",
    text=(
        "Your mean is 3, and with these two neighbours the formula predicts 4. What would go "
        "wrong if the denominator added the similarities with their signs?"
    ),
    table=pd.DataFrame(
        {"similarity": [0.9, -0.8], "rating": [4, 2], "mean": [3, 3]}, ["Ada", "Gus"]
    ),
    options={
        "Gus would pull the wrong way": (
            "His direction is settled in the numerator, where −0.8 × (2 − 3) is +0.8 either way. "
            "Work out what the denominator becomes."
        ),
        "The weights would nearly cancel, and the prediction would blow up": (
            "The denominator would be 0.9 − 0.8 = 0.1, and the prediction 3 + 1.7 / 0.1 = 20."
        ),
        "Gus would be ignored": (
            "He would still be in both sums. Ignoring him means leaving him out of both, which "
            "here gives 4 again."
        ),
        "Nothing: it only keeps the prediction above zero": (
            "The formula can go off the scale with or without it, and clipping deals with that. "
            "Try it: the numerator is 1.7."
        ),
    },
    right="The weights would nearly cancel, and the prediction would blow up",
    why="The denominator is the amount of evidence, and an opposite adds to that as a friend does.",
)
