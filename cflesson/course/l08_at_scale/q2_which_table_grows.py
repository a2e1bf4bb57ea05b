"""Question: how the two tables of similarities grow with the number of users."""

import pandas as pd

from cflesson.checking.questions import ChoiceQuestion

RIGHT = "The user table is 100 times as large, and the item table is the same size"

question = ChoiceQuestion(
    id="which_table_grows",
    title="Ten times the customers",
    text="A shop stores every similarity. What has happened to its two tables after a year?",
    table=pd.DataFrame({"users": [1000, 10000], "items": [500, 500]}, ["today", "after a year"]),
    options={
        "Both are 10 times as large": (
            "That is true of the rating matrix. The item table has no row or column for a user."
        ),
        "The user table is 10 times as large, and the item table is the same size": (
            "The user table has 10 times the rows, and each row is also 10 times as long."
        ),
        RIGHT: "The user table has 10 times the rows and 10 times the columns.",
        "Both are 100 times as large": (
            "The item table has a row and a column for each item, and there are still 500 items."
        ),
    },
    right=RIGHT,
    why=(
        "New customers make the item table slower to calculate, and give each entry more "
        "evidence. They do not make it larger."
    ),
)
