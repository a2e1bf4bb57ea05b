"""Question: order the fallbacks."""

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Function
from cflesson.checking.questions import OrderQuestion
from cflesson.course.l05_cold_start import e4_with_fallback

NEIGHBOURS = "The neighbours’ prediction"
BOTH = "Global mean + user bias + item bias"
ONE = "Global mean + the one bias that is known"
MEAN = "The global mean"


def chain(with_fallback: Function) -> list[str]:
    """The links in the order that `with_fallback` tries them, as less and less is known."""
    biases = 3.0, pd.Series({"Ada": 0.5}), pd.Series({"Elf": 0.25})
    links = {5.0: NEIGHBOURS, 3.75: BOTH, 3.5: ONE, 3.0: MEAN}
    known = [(5.0, "Ada", "Elf"), (np.nan, "Ada", "Elf"), (np.nan, "Ada", ""), (np.nan, "", "")]
    tried = [links[with_fallback(*each, *biases)] for each in known]
    # A link that is passed over has, in effect, been put behind the one that was used for it.
    return list(dict.fromkeys([*tried[:2], NEIGHBOURS, *tried, ONE]))


question = OrderQuestion(
    id="order_the_chain",
    title="Order the chain",
    text=(
        "A recommender has to give some answer, and uses the first of these that it can work out. "
        "Put them in the order in which it should try them."
    ),
    exercise=e4_with_fallback.exercise,
    work=chain,
    mistakes={
        "chain in the wrong order": (
            "In this order the biases are used even when the neighbours have an answer. Only the "
            "neighbours know about taste."
        ),
        "known bias wasted": (
            "The global mean can always be worked out, so nothing after it would ever be tried."
        ),
    },
    reasons={
        ONE: "it needs only the user or the item to have ratings.",
        MEAN: "it can always be worked out, so nothing after it would ever be tried.",
        NEIGHBOURS: "it needs the most, and is the only one that knows about taste.",
        BOTH: "it needs ratings by the user and of the item, but no overlap.",
    },
    why="Each link needs less than the one before it, and knows less. The last one cannot fail.",
)
