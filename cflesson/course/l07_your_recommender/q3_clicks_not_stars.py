"""Question: what changes when there are purchases and no ratings."""

from cflesson.checking.questions import ChoiceQuestion

question = ChoiceQuestion(
    id="clicks_not_stars",
    title="Clicks, not stars",
    text=(
        "A shop knows only who bought what. You record each purchase as a rating of 1, and leave "
        "the rest blank. Which method gives useful recommendations?"
    ),
    options={
        "Pearson’s correlation, then the user-based formula": (
            "Everyone is a constant rater, so every correlation is undefined."
        ),
        "The cosine between items, then the item-based weighted average": (
            "The cosines are fine, but an average of 1s is 1, so every item ties."
        ),
        "The cosine between items, then the sum of the similarities to what they bought": (
            "The cosine needs only who bought what, and a sum grows with each purchase that "
            "points to the item."
        ),
        "Fill the blanks with 0, and choose the model with the lowest RMSE": (
            "Nearly every cell is then 0, so a model that recommends nothing scores almost "
            "perfectly. Not buying something is not disliking it."
        ),
    },
    right="The cosine between items, then the sum of the similarities to what they bought",
    why="With no stars there is no rating to predict, only evidence to add up.",
)
