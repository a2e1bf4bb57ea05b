"""Question: choose the most similar rater."""

import pandas as pd

from cflesson.checking.questions import ChoiceQuestion

question = ChoiceQuestion(
    id="most_alike",
    title="Whose taste is most like Ada’s?",
    text="Whose likes and dislikes would be the best guide to Ada’s?",
    table=pd.DataFrame(
        [[5, 3, 4, 5], [4, 4, 4, 4], [3, 1, 2, 3], [4, 5, 5, 4]],
        ["Ada", "Bo", "Cyrus", "Dev"],
        ["Alien", "Brave", "Coco", "Dune"],
    ),
    options={
        "Bo, who is never more than a star from her": (
            "Bo gives everything 4, so his ratings cannot say which film is the better. His "
            "cosine with Ada is 0.98, but his correlation with her is undefined."
        ),
        "Cyrus, who is always two stars below her": (
            "Cyrus is a tougher rater with just the same taste: he goes up and down where Ada "
            "does. Their correlation is 1."
        ),
        "Dev, who is about as generous as she is": (
            "Dev’s favourites are the two films that Ada likes least. His cosine with her is "
            "0.96, because both rate high, but their correlation is −0.9."
        ),
    },
    right="Cyrus, who is always two stars below her",
    why="Taste lies in the ups and downs of a row, and not in its height.",
)
