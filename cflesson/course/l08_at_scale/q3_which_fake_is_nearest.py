"""Question: which fake profile becomes a real user's nearest neighbour."""

import pandas as pd

from cflesson.checking.questions import ChoiceQuestion

question = ChoiceQuestion(
    id="which_fake_is_nearest",
    title="Which fake profile reaches Ada?",
    text=(
        "A 1 is a like. Four fake profiles all like Elf. By the cosine, which is nearest to Ada, "
        "and so gives Elf the largest vote on her list?"
    ),
    table=pd.DataFrame(
        [
            [1, 1, 0, 0, 0, 0],
            [0, 0, 0, 0, 0, 1],
            [1, 1, 1, 1, 1, 1],
            [1, 1, 0, 0, 0, 1],
            [1, 0, 0, 0, 0, 1],
        ],
        ["Ada", "Fake 1", "Fake 2", "Fake 3", "Fake 4"],
        ["Alien", "Brave", "Coco", "Dune", "Fargo", "Elf"],
    ),
    options={
        "Fake 1": "It shares no like with Ada, so its cosine is 0 and it has no vote.",
        "Fake 2": "It shares two likes, but its six likes lower the cosine: 2 / √(2 × 6) = 0.58.",
        "Fake 3": "It shares both of her likes and adds only Elf: 2 / √(2 × 3) = 0.82.",
        "Fake 4": "It shares only one of her likes: 1 / √(2 × 2) = 0.5.",
    },
    right="Fake 3",
    why=(
        "A fake profile has a vote only if it resembles someone. An attacker does not know Ada’s "
        "likes, but popular films are a good guess for most people."
    ),
)
