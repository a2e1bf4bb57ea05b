"""The similarity matrix. The measures themselves are written out in `formulas.py`."""

import numpy as np
import pandas as pd

from cflesson.recsys._engine.sparse_products import MEASURES, Similarity
from cflesson.recsys._engine.sparse_ratings import BIAS_DAMPING, SparseRatings
from cflesson.recsys._validation import check_choice, check_non_negative
from cflesson.recsys.ratings import check_size, in_display_order


def similarity_matrix(
    ratings: pd.DataFrame,
    measure: str = "pearson",
    between: str = "users",
    *,
    min_overlap: int = 0,
    shrinkage: float = 0.0,
    bias_damping: float = BIAS_DAMPING,
) -> pd.DataFrame:
    """The similarity of every user to every user, or of every item to every item.

    Parameters
    ----------
    ratings : DataFrame
        A row for each rating, with the columns `user`, `item` and `rating`.
    measure : str, default "pearson"
        "pearson", "pearson_overall", "centred_cosine", "cosine", "cosine_shared",
        "adjusted_cosine", "pearson_baseline" or "jaccard".
    between : {"users", "items"}, default "users"
        Which to compare.
    min_overlap : int, default 0
        The fewest shared ratings on which to trust a similarity.
    shrinkage : float, default 0
        λ multiplies a similarity on n shared ratings by (n − 1) / (n − 1 + λ).
    bias_damping : float, default 5
        Added to the count behind each bias in the baseline.

    Returns
    -------
    DataFrame
        A labelled square. A similarity with no evidence is NaN.

    Examples
    --------
    >>> ratings = cf.datasets.fitting_room()
    >>> print(cf.similarity_matrix(ratings).round(3).loc["Carla", "Brenda"])
    -0.866
    """
    similarity = Similarity(check_choice("measure", measure, MEASURES), min_overlap, shrinkage)
    check_choice("between", between, ("users", "items"))
    table = SparseRatings(ratings, check_non_negative("bias_damping", bias_damping))
    side = table.users if between == "users" else table.items
    check_size(len(side), len(side))
    vectors, rows = similarity.vectors(table, side), np.arange(len(side))
    cells = similarity.between(vectors, rows, vectors)
    kind = side.labels.kind
    labels = side.labels.index.rename(kind)
    return in_display_order(pd.DataFrame(cells, labels, labels, copy=False), ratings, kind, kind)
