"""Random true ratings and predictions, for the exercises that score a model."""

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Random
from cflesson.course import tables


def predictions(random: Random, count: int, blanks: int = 0) -> tuple[pd.Series, pd.Series]:
    """Ratings, and predictions in half stars that miss by different amounts or are blank."""
    films = tables.some(random, tables.FILMS, count)
    while True:
        actual, predicted = tables.stars(random, count), random.randint(2, 11, count) / 2
        predicted[random.permutation(count)[:blanks]] = np.nan
        if np.nanstd(np.abs(actual - predicted)) > 0:
            return pd.Series(actual, films), pd.Series(predicted, films)
