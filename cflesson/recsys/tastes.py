"""`Recommender`'s lists: the votes of the users whose likings are nearest to one's own."""

import numpy as np

from cflesson.recsys.arrays import Floats, Ints
from cflesson.recsys.neighbours import highest
from cflesson.recsys.route import Method, Route
from cflesson.recsys.similarity import Similarity
from cflesson.recsys.table import Side, Table
from cflesson.recsys.votes import ByVotes

COSINE = Similarity("cosine")


class Tastes:
    """Ratings turned into likings from 0 to 1, which mean the same on any scale.

    A liking grows with the share of all ratings that the rating beats, counting half of those
    it equals. The lowest `indifference` of ratings count for nothing, and the highest for 1.
    Where all ratings are equal, as with clicks or purchases, every liking is 1.

    Where two users typically share less than one item, the nearest are mostly accidents. Then
    everybody's mean liking gets a vote too, as heavy as `crowd` × (1 / that overlap − 1),
    unless there are so few users that all of them are voters already.
    """

    def __init__(
        self, table: Table, voters: int, indifference: float, discount: float, crowd: float
    ) -> None:
        self.table = table
        self._levels, counts = np.unique(table.users.ratings, return_counts=True)
        beaten = (counts.cumsum() - counts / 2) / counts.sum()
        self._likings = np.maximum(beaten - indifference, 0) / (beaten[-1] - indifference)
        likings = table.converted(self.liking)
        self.route = Route(Method("users", COSINE, voters), likings, likings.users)
        self.items = COSINE.vectors(likings, likings.items)
        self.likes = table.users.matrix(table.liked(table.users).astype(float))
        mean_liking = likings.items.totals(likings.items.ratings) / len(table.users)
        overlap = np.square(table.items.counts / len(table.users)).sum()
        self.fame = discount * mean_liking
        weight = crowd * max(1 / overlap - 1, 0) if len(table.users) > voters else 0
        self.crowd_vote = weight * mean_liking

    def liking(self, ratings: Floats) -> Floats:
        """Each rating as a liking. A newcomer's may fall between the levels seen so far."""
        return np.asarray(np.interp(ratings, self._levels, self._likings))


class ByTaste(ByVotes):
    """Each neighbour votes for an item with similarity × (liking − the item's fame).

    Fame is a share, `discount`, of the liking that anyone at all has for the item on average.
    Without it, what everybody likes would top the list of a person with any taste whatever.
    """

    def __init__(self, tastes: Tastes, people: Side, users: Ints) -> None:
        route = tastes.route
        if people is not tastes.table.users:
            route = route.serving(people.converted(tastes.liking))
        super().__init__(route, users, liking=lambda side: side.ratings)
        self.tastes, self.rated = tastes, people

    def scores(self, rows: slice) -> Floats:
        weights: Floats = self.voters[rows].sum(axis=1)
        votes = super().scores(rows)
        votes += self.tastes.crowd_vote - np.outer(weights, self.tastes.fame)
        return np.where(votes > 0, votes, 0.0)

    def _reason(self, voters: Ints, item: int) -> str:
        """Strangers' ids mean little, so name something that the item's fans and the user like."""
        table, own = self.tastes.table, self.rated.entries(self.users[0])
        likes = self.tastes.likes[voters]
        fans = likes[np.flatnonzero(likes[:, [item]].toarray())]
        if not (count := fans.shape[0]):
            return "similar users rated it, though none highly"
        reason = f"{count} similar user{'' if count == 1 else 's'} voted for it"
        liked = self.rated.partners[own][table.liked(self.rated)[own]]
        if not len(shared := liked[fans.sum(axis=0)[liked] > 0]):
            return reason
        nearness = COSINE.between(self.tastes.items, np.array([item]), self.tastes.items)[:, shared]
        return f"{reason}; you liked {table.items.labels[shared[highest(nearness, 1).item()]]}"
