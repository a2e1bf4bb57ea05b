"""`UserKNN` and `ItemKNN`: the formulas in `formulas.py`, run by the fast engine."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from cflesson.recsys._engine.neighbourhood import KNNOptions, Neighbourhood
from cflesson.recsys._engine.sparse_products import Similarity
from cflesson.recsys._engine.sparse_ratings import GroupedRatings
from cflesson.recsys._labels import UNKNOWN
from cflesson.recsys.arrays import Floats, Ints
from cflesson.recsys.base import Model
from cflesson.recsys.explanation import PredictionTerms
from cflesson.recsys.ranking import ByVotes, Ranking


@dataclass(kw_only=True, eq=False, repr=False)
class KNN(Model):
    """The base class of `UserKNN` and `ItemKNN`, which differ only in route and defaults."""

    between: ClassVar[str]

    k: int = 40
    similarity: str = "pearson"
    centre: str = "mean"
    positive_only: bool = False
    min_overlap: int = 0
    shrinkage: float = 0.0
    damping: float = 0.0

    def fit(self, ratings: pd.DataFrame) -> Self:
        super().fit(ratings)
        self._route = Neighbourhood(self._options(), self._table, self._table.users)
        return self

    def similarities(self, label: Hashable) -> pd.DataFrame:
        """The similarity of one user to every other user, or of one item to every other item.

        Parameters
        ----------
        label : label
            A user for `UserKNN`, or an item for `ItemKNN`.

        Returns
        -------
        DataFrame
            `similarity`, and the number of `shared` ratings behind it.

        Examples
        --------
        >>> model = cf.UserKNN(k=2).fit(cf.datasets.fitting_room())
        >>> model.similarities("Carla").round(3).loc["Brenda"].to_dict()
        {'similarity': -0.866, 'shared': 3.0}
        """
        labels = (self._table.users if self.between == "users" else self._table.items).labels
        row, route = labels.require(pd.Series([label])), self._route
        similarity = route.options.similarity.between(route.others, row, route.others)
        columns = {"similarity": similarity[0], "shared": route.shared(row)[0].astype(int)}
        return pd.DataFrame(columns, labels.index.rename(labels.kind)).drop(index=labels[row[0]])

    def predict_by_k(self, pairs: pd.DataFrame, ks: Sequence[int]) -> list[pd.DataFrame]:
        """Predict with several values of k, working out the similarities only once.

        Parameters
        ----------
        pairs : DataFrame
            A row for each prediction, with the columns `user` and `item`.
        ks : list of int
            The values of k.

        Returns
        -------
        list of DataFrame
            What `predict_details` gives, for each k.

        Examples
        --------
        >>> model = cf.UserKNN(k=2).fit(cf.datasets.fitting_room())
        >>> pairs = pd.DataFrame({"user": ["Carla", "Eve"], "item": "Satin Chemise"})
        >>> [each["prediction"].round(3).tolist() for each in model.predict_by_k(pairs, [1, 2])]
        [[3.667, 3.856], [3.589, 3.856]]
        """
        users, items = self._find_pairs(pairs)
        known = (users != UNKNOWN) & (items != UNKNOWN)
        estimates = np.full((len(ks), len(pairs)), np.nan)
        estimates[:, known] = self._route.predict(users[known], items[known], ks)
        return [self._details(pairs, users, items, each) for each in estimates]

    def _check_options(self) -> None:
        super()._check_options()
        self._options()

    def _options(self) -> KNNOptions:
        similarity = Similarity(self.similarity, self.min_overlap, self.shrinkage)
        return KNNOptions(
            self.between, similarity, self.k, self.centre, self.positive_only, self.damping
        )

    def _estimate(self, people: GroupedRatings, users: Ints, items: Ints) -> Floats:
        return self._route.for_users(people).predict(users, items, [self._route.options.k]).ravel()

    def _terms(self, user: int, item: int) -> tuple[PredictionTerms, ...]:
        return (self._route.terms(user, item, share=1.0),)

    def _evidence(self, people: GroupedRatings, users: Ints) -> Ranking:
        return ByVotes(self._route.for_users(people), users, self._table.liked)


class UserKNN(KNN):
    """User-based kNN: predicts from the k most similar users who rated the item.

        P(u,i) = mean(u) + Σ sim(u,v)·(r(v,i) − mean(v)) / Σ |sim(u,v)|

    Parameters
    ----------
    k : int, default 40
        The most neighbours to use.
    similarity : str, default "pearson"
        "pearson", "pearson_overall", "centred_cosine", "cosine", "cosine_shared",
        "adjusted_cosine", "pearson_baseline" or "jaccard".
    centre : {"none", "mean", "baseline"}, default "mean"
        What to subtract from each neighbour's rating.
    positive_only : bool, default False
        Leave out negative neighbours. With `centre="none"` they always are.
    min_overlap : int, default 0
        The fewest shared ratings on which to trust a similarity.
    shrinkage : float, default 0
        λ multiplies a similarity on n shared ratings by (n − 1) / (n − 1 + λ).
    damping : float, default 0
        Added to the sum of the weights, so that a little evidence moves little.
    bias_damping : float, default 5
        Added to the count behind each bias in the baseline.
    scale : (float, float), optional
        The lowest and the highest rating, to clip predictions to. By default, the range in the
        ratings.

    Examples
    --------
    >>> model = cf.UserKNN(k=2).fit(cf.datasets.fitting_room())
    >>> round(model.predict("Carla", "Satin Chemise"), 3)
    3.589
    """

    between = "users"


@dataclass(kw_only=True, eq=False, repr=False)
class ItemKNN(KNN):
    """Item-based kNN: predicts from the k most similar items that the user rated.

        P(u,i) = Σ sim(i,j)·r(u,j) / Σ |sim(i,j)|

    Parameters
    ----------
    k : int, default 40
        The most neighbours to use.
    similarity : str, default "adjusted_cosine"
        "pearson", "pearson_overall", "centred_cosine", "cosine", "cosine_shared",
        "adjusted_cosine", "pearson_baseline" or "jaccard".
    centre : {"none", "mean", "baseline"}, default "none"
        What to subtract from each neighbour's rating.
    positive_only : bool, default True
        Leave out negative neighbours. With `centre="none"` they always are.
    min_overlap : int, default 0
        The fewest shared ratings on which to trust a similarity.
    shrinkage : float, default 0
        λ multiplies a similarity on n shared ratings by (n − 1) / (n − 1 + λ).
    damping : float, default 0
        Added to the sum of the weights, so that a little evidence moves little.
    bias_damping : float, default 5
        Added to the count behind each bias in the baseline.
    scale : (float, float), optional
        The lowest and the highest rating, to clip predictions to. By default, the range in the
        ratings.

    Examples
    --------
    >>> model = cf.ItemKNN(k=2).fit(cf.datasets.fitting_room())
    >>> round(model.predict("Carla", "Satin Chemise"), 3)
    3.0
    """

    between = "items"

    similarity: str = "adjusted_cosine"
    centre: str = "none"
    positive_only: bool = True
