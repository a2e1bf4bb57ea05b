"""The two neighbourhood methods of the course."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from cflesson.recsys.arrays import Floats, Ints
from cflesson.recsys.explanation import Working
from cflesson.recsys.labels import UNKNOWN
from cflesson.recsys.model import Model
from cflesson.recsys.ranking import Ranking
from cflesson.recsys.route import Method, Route
from cflesson.recsys.similarity import Similarity
from cflesson.recsys.table import Side
from cflesson.recsys.votes import ByVotes


@dataclass(kw_only=True, eq=False, repr=False)
class KNN(Model):
    """What `UserKNN` and `ItemKNN` share, which is everything but their route and defaults.

    k: the most neighbours to use.
    similarity: "pearson", "pearson_overall", "centred_cosine", "cosine", "cosine_shared",
        "adjusted_cosine", "pearson_baseline" or "jaccard".
    centre: what to subtract from each neighbour's rating: "none", "mean" or "baseline".
    positive_only: leave out negative neighbours. With `centre="none"` they always are.
    min_overlap: the fewest shared ratings on which to trust a similarity.
    shrinkage: λ multiplies a similarity on n shared ratings by (n − 1) / (n − 1 + λ).
    damping: added to the sum of the weights, so that a little evidence moves little.
    bias_damping: added to the count behind each bias in the baseline.
    scale: (lowest, highest), to clip predictions to. By default, the range in the ratings.
    """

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
        self._route = Route(self._method(), self._table, self._table.users)
        return self

    def similarities(self, label: Hashable) -> pd.DataFrame:
        """One user against every other, or one item for `ItemKNN`: `similarity` and `shared`."""
        labels = (self._table.users if self.between == "users" else self._table.items).labels
        row, route = labels.require(pd.Series([label])), self._route
        similarity = route.method.similarity.between(route.others, row, route.others)
        columns = {"similarity": similarity[0], "shared": route.shared(row)[0].astype(int)}
        return pd.DataFrame(columns, labels.index.rename(labels.kind)).drop(index=labels[row[0]])

    def predict_by_k(self, pairs: pd.DataFrame, ks: Sequence[int]) -> list[pd.DataFrame]:
        """`predict_details` for each k in `ks`, working out the similarities only once."""
        users, items = self._find_pairs(pairs)
        known = (users != UNKNOWN) & (items != UNKNOWN)
        estimates = np.full((len(ks), len(pairs)), np.nan)
        estimates[:, known] = self._route.predict(users[known], items[known], ks)
        return [self._details(pairs, users, items, each) for each in estimates]

    def _check_options(self) -> None:
        super()._check_options()
        self._method()

    def _method(self) -> Method:
        similarity = Similarity(self.similarity, self.min_overlap, self.shrinkage)
        return Method(
            self.between, similarity, self.k, self.centre, self.positive_only, self.damping
        )

    def _estimate(self, people: Side, users: Ints, items: Ints) -> Floats:
        return self._route.serving(people).predict(users, items, [self._route.method.k]).ravel()

    def _workings(self, user: int, item: int) -> tuple[Working, ...]:
        return (self._route.working(user, item, share=1.0),)

    def _evidence(self, people: Side, users: Ints) -> Ranking:
        return ByVotes(self._route.serving(people), users, self._table.liked)


class UserKNN(KNN):
    """Predicts from the k users most like u who rated the item i.

        P(u,i) = mean(u) + Σ sim(u,v)·(r(v,i) − mean(v)) / Σ |sim(u,v)|

    >>> from cflesson import datasets
    >>> model = UserKNN(k=2).fit(datasets.fitting_room())
    >>> round(model.predict("Carla", "Satin Chemise"), 3)
    3.589
    """

    between = "users"


@dataclass(kw_only=True, eq=False, repr=False)
class ItemKNN(KNN):
    """Predicts from the k items most like i that the user u rated.

        P(u,i) = Σ sim(i,j)·r(u,j) / Σ |sim(i,j)|

    The options are those of `UserKNN`, with other defaults.

    >>> from cflesson import datasets
    >>> model = ItemKNN(k=2).fit(datasets.fitting_room())
    >>> round(model.predict("Carla", "Satin Chemise"), 3)
    3.0
    """

    between = "items"

    similarity: str = "adjusted_cosine"
    centre: str = "none"
    positive_only: bool = True
