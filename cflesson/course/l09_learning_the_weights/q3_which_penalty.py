"""Question: choose a penalty from a table of scores."""

import pandas as pd

from cflesson.checking.questions import ChoiceQuestion

question = ChoiceQuestion(
    id="which_penalty",
    title="Which penalty?",
    text="A bookshop tries four penalties, and gets these results. Which should it choose?",
    table=pd.DataFrame(
        {
            "squared error on the fitted table": [310, 820, 1450, 2100],
            "nDCG on validation": [0.11, 0.19, 0.17, 0.13],
            "nDCG on test": [0.12, 0.17, 0.18, 0.12],
        },
        ["λ = 1", "λ = 50", "λ = 500", "λ = 5000"],
    ),
    options={
        "λ = 1": (
            "The smallest penalty always fits the table best. That does not show how well it "
            "predicts anything else."
        ),
        "λ = 50": "It has the highest nDCG on the validation set.",
        "λ = 500": (
            "It is best on the test set, but a set that makes the choice can no longer give a fair "
            "score."
        ),
        "λ = 5000": "It gives the smallest weights, but the aim is to make good lists.",
    },
    right="λ = 50",
    why="The shop should then report the test score of that choice, which is 0.17.",
)
