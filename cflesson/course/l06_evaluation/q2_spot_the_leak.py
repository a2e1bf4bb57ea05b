"""Question: find the procedure in which the test ratings reach the model."""

from cflesson.checking.questions import ChoiceQuestion

question = ChoiceQuestion(
    id="spot_the_leak",
    title="Spot the leak",
    text="Four people report an RMSE on held-out ratings. Whose model has seen the answers?",
    options={
        "Ada splits at random, so that most users have ratings on both sides": (
            "No single rating is on both sides, so the answers stay hidden. A random split is "
            "kinder than real life, as it ignores time, but that is another matter."
        ),
        "Bo works out all the similarities, then splits, and predicts from the training ratings": (
            "Each test rating helped to make the similarities, so the neighbours were chosen "
            "partly for agreeing with the answer."
        ),
        "Cyrus chooses k on a slice of the training ratings, then scores the test ratings once": (
            "That slice is a validation set. The test ratings played no part in his choice."
        ),
        "Dev trains on the earlier ratings and tests on the later ones": (
            "That is the strictest split of all. Many of the later users are new, so his score "
            "will if anything look worse."
        ),
    },
    right="Bo works out all the similarities, then splits, and predicts from the training ratings",
    why="Split first. Means, similarities and settings must all come from the training side.",
)
