"""Recommendation lists: ways to score every item, and taking the best that a user has not rated."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import cached_property, reduce

import numpy as np
from scipy.sparse import csr_array

from cflesson.recsys._engine.blocks import blocks, on_each
from cflesson.recsys._engine.item_weights import Inputs, ItemWeights, summed_scores
from cflesson.recsys._engine.neighbourhood import Neighbourhood
from cflesson.recsys._engine.sparse_ratings import GroupedRatings, SparseRatings
from cflesson.recsys._engine.top_k import top_k
from cflesson.recsys._labels import UNKNOWN
from cflesson.recsys._progress import progress
from cflesson.recsys.arrays import Bools, Floats, Ints, Sparse

MAX_VOTING_ITEMS = 2000  # for one user, as each of them is compared with the whole catalogue
VOTER_SHRINKAGE = 100.0  # in choosing who may vote, for a method that has none of its own
NO_WEIGHT = 1e-7  # as a share of a user's largest score: a score below it is a rounding error


class Ranking(ABC):
    """A way to score every item for each of `users`, who are positions within `people`."""

    def __init__(self, table: SparseRatings, people: GroupedRatings, users: Ints) -> None:
        self.table, self.people, self.users = table, people, users

    @abstractmethod
    def scores(self, rows: slice) -> Floats:
        """A row of scores for each of these users."""

    @abstractmethod
    def reasons(self, items: Ints) -> list[str]:
        """Why each of `items` is on the first user's list."""

    def scored_blocks(self) -> Iterator[tuple[slice, Floats]]:
        """All the users, a block at a time, each block with its scores."""
        for block in progress(blocks(len(self.users), self.people.width), "Ranking"):
            yield block, self.scores(block)

    def order(self, scores: Floats) -> Floats:
        """What to sort by, highest first."""
        return scores


class ByPopularity(Ranking):
    """The same scores for everyone: how many people rated the item."""

    @property
    def popularity(self) -> Floats:
        """Each item's number of ratings."""
        return self.table.items.counts.astype(float)

    def scores(self, rows: slice) -> Floats:
        return np.tile(self.popularity, (len(self.users[rows]), 1))

    def reasons(self, items: Ints) -> list[str]:
        return [f"popular: {_ratings(count)}" for count in self.table.items.counts[items]]


class ByRating(Ranking):
    """The score is the predicted rating, however little it rests on."""

    def __init__(
        self,
        table: SparseRatings,
        people: GroupedRatings,
        users: Ints,
        predict: Callable[[Ints, Ints], Floats],
    ) -> None:
        super().__init__(table, people, users)
        self.predict = predict

    def scores(self, rows: slice) -> Floats:
        users, items = np.meshgrid(self.users[rows], range(len(self.table.items)), indexing="ij")
        return self.predict(users.ravel(), items.ravel()).reshape(users.shape)

    def order(self, scores: Floats) -> Floats:
        # Ties are judged against the largest score, so a log scale keeps a huge one in bounds.
        return np.arcsinh(scores / self._typical)

    @cached_property
    def _typical(self) -> float:
        sizes = np.abs(self.table.users.ratings)
        return float(np.median(sizes[sizes > 0])) if sizes.any() else 1.0

    def reasons(self, items: Ints) -> list[str]:
        counts = self.table.items.counts[items]
        return [f"high predicted rating; it has {_ratings(count)}" for count in counts]


class ByWeights(ByPopularity):
    """Scores each item by a sum over what the user rated: input × the weight between the items.

    `parts` has inputs, a row for each of `users`, and the weights that they go with. `bonus` is a
    factor for each user and one for each item, whose product is added to every score but 0.
    """

    def __init__(
        self,
        table: SparseRatings,
        people: GroupedRatings,
        users: Ints,
        parts: list[tuple[Inputs, ItemWeights]],
        bonus: tuple[Floats, Floats] | None = None,
    ) -> None:
        super().__init__(table, people, users)
        self.parts = parts
        self.user_bonus, self.item_bonus = bonus or (np.zeros(len(users)), np.zeros(people.width))

    def scores(self, rows: slice) -> Floats:
        parts = [(inputs[rows], weights) for inputs, weights in self.parts]
        return self._with_bonus(rows, np.vstack([scores for _, scores in summed_scores(parts)]))

    def scored_blocks(self) -> Iterator[tuple[slice, Floats]]:
        for block, scores in summed_scores(self.parts, "Ranking"):
            yield block, self._with_bonus(block, scores)

    def _with_bonus(self, rows: slice, scores: Floats) -> Floats:
        sizes = np.abs(scores)
        total: Floats = np.outer(self.user_bonus[rows], self.item_bonus)
        total += scores
        total[sizes <= NO_WEIGHT * sizes.max(axis=1)[:, None]] = 0
        return total

    def order(self, scores: Floats) -> Floats:
        # Items with a score of 0 lie between those above and below it, the most popular first.
        step = 1e-3 * np.abs(scores).max(axis=1, keepdims=True) + np.finfo(np.float32).tiny
        order: Floats = scores + np.copysign(step, scores)
        np.copyto(order, step * (self.popularity / self.popularity.max() / 2), where=scores == 0)
        return order

    def reasons(self, items: Ints) -> list[str]:
        reasons = super().reasons(items)
        if self.users[0] == UNKNOWN:
            return reasons
        own = self.people.subset(self.users[:1])
        liked = self.table.liked(own)
        pulls = reduce(
            np.add,
            (
                weights.between(own.partners, items).T * inputs[:1].data
                for inputs, weights in self.parts
            ),
        )
        for place, score in enumerate(self.scores(slice(1))[0, items]):
            if score < 0:
                reasons[place] = "your ratings count against it"
            elif score > 2 * max(self.user_bonus[0] * self.item_bonus[items[place]], 0):
                reasons[place] = self._reason(items[place], own.partners, pulls[place], liked)
        return reasons

    def _reason(self, item: int, rated: Ints, pulls: Floats, liked: Bools) -> str:
        """Name the liked item that adds most to the score, if any of its fans liked `item`."""
        labels, pulls = self.table.items.labels, pulls / np.abs(pulls).max()
        liked_most, most = top_k(np.array([np.where(liked, pulls, -1), pulls]), 1).ravel()
        if liked[liked_most] and pulls[liked_most] > 0:
            source = rated[liked_most]
            if count := np.isin(self._fans(item), self._fans(source), kind="table").sum():
                return f"you liked {labels[source]}; {count:,} of its fans liked this too"
        return f"your rating of {labels[rated[most]]} counts most for it"

    def _fans(self, item: int) -> Ints:
        rated = self.table.items.subset(np.array([item]))
        return rated.partners[self.table.liked(rated)]


def best_unseen(ranking: Ranking, n: int) -> tuple[Ints, Ints, Floats]:
    """Each user's best `n` items, best first: the user's row, the item and its score."""
    people = ranking.people
    found = [(np.empty(0, int), np.empty(0, int), np.empty(0))]
    for block, scores in ranking.scored_blocks():
        order = ranking.order(scores)
        order = order / (np.abs(order).max(axis=1, keepdims=True) + np.finfo(float).tiny)
        for row, user in enumerate(ranking.users[block]):
            if user != UNKNOWN:
                order[row, people.partners[people.entries(user)]] = np.nan
        best = top_k(order, n)
        rows, places = np.nonzero(~np.isnan(np.take_along_axis(order, best, axis=1)))
        items = best[rows, places]
        found.append((rows + block.start, items, scores[rows, items]))
    users, items, scores = map(np.concatenate, zip(*found, strict=True))
    return users, items, scores


def _ratings(count: int) -> str:
    return f"{count:,} rating{'' if count == 1 else 's'}"


class ByVotes(ByPopularity):
    """Scores each item by a sum of votes, so that one fan cannot put it at the top of a list.

    By users, each of the user's k nearest neighbours votes for the items that they liked.
    By items, each item that the user liked votes for its k nearest items, up to a limit of
    `MAX_VOTING_ITEMS` of them.
    Either way a vote is similarity × `liking`, and only positive similarities count.
    """

    def __init__(
        self, route: Neighbourhood, users: Ints, liking: Callable[[GroupedRatings], Floats | Bools]
    ) -> None:
        super().__init__(route.table, route.people, users)
        self.route = route
        fans = route.table.users if route.by_users else route.people
        likes = fans.matrix(liking(fans).astype(float))
        if route.by_users:
            self.voters = _nearest(route, users, np.flatnonzero(users != UNKNOWN))
            self.ballots = likes
        else:
            self.voters = likes[users]
            self.voters.data *= np.repeat(users != UNKNOWN, np.diff(self.voters.indptr))
            _keep_favourites(self.voters, route, users)
            self.voters.eliminate_zeros()
            liked = np.unique(self.voters.indices).astype(np.int64)
            self.ballots = _nearest(route, np.arange(len(route.table.items)), liked)

    def scores(self, rows: slice) -> Floats:
        return (self.voters[rows] @ self.ballots).toarray()

    def order(self, scores: Floats) -> Floats:
        # Items with no votes come after all the others, the most popular first.
        return np.where(scores > 0, scores, self.popularity / self.popularity.max() - 1)

    def reasons(self, items: Ints) -> list[str]:
        voters = self.voters[:1].sorted_indices()
        votes = self.ballots[voters.indices][:, items].toarray().T * voters.data
        reasons = super().reasons(items)
        for place, order in enumerate(top_k(votes, voters.nnz)):
            if count := np.count_nonzero(votes[place]):
                reasons[place] = self._reason(voters.indices[order[:count]], items[place])
        return reasons

    def _reason(self, voters: Ints, item: int) -> str:
        names = [str(self.route.others.side.labels[voter]) for voter in voters[:2]]
        listed = " and ".join(names)
        if len(voters) > 2:
            listed = f"{', '.join(names)} and {len(voters) - 2} more"
        if self.route.by_users:
            return f"liked by similar {'users' if len(voters) > 1 else 'user'} {listed}"
        return f"you liked {listed}"


def _keep_favourites(likes: Sparse, route: Neighbourhood, users: Ints) -> None:
    """Set to 0 all but `MAX_VOTING_ITEMS` of each user's likes, which have an entry a rating.

    The highest ratings stay and, of equal ones, those of the items that most people rated.
    """
    people, counts = route.people, route.table.items.counts
    for row in np.flatnonzero(np.diff(likes.indptr) > MAX_VOTING_ITEMS):
        own = people.entries(users[row] % len(people))
        order = np.lexsort((-counts[people.partners[own]], -people.ratings[own]))
        likes.data[likes.indptr[row] + order[MAX_VOTING_ITEMS:]] = 0


def _nearest(route: Neighbourhood, subjects: Ints, wanted: Ints) -> Sparse:
    """A row for each subject, with the similarities of its k voters if the row is `wanted`."""
    width = len(route.others.side)
    found = [(np.empty(0), np.empty(0, int), np.empty(0, int))]

    def find(block: slice) -> None:
        these = subjects[wanted[block]]
        similarities = route.similarities(these)
        best = top_k(_shrunk_by_overlap(route, these, similarities), route.options.k)
        weights = np.take_along_axis(similarities, best, axis=1)
        rows, places = np.nonzero(weights > 0)
        found.append((weights[rows, places], wanted[block][rows], best[rows, places]))

    on_each(find, route.others.blocks(len(wanted)), "Finding neighbours")
    weights, rows, columns = map(np.concatenate, zip(*found, strict=True))
    return csr_array((weights, (rows, columns)), shape=(len(subjects), width))


def _shrunk_by_overlap(route: Neighbourhood, subjects: Ints, similarities: Floats) -> Floats:
    """Similarities shrunk by overlap, used only to choose voters.

    Across a whole catalogue, hundreds reach a similarity of 1 on two shared ratings. They would
    take all k places, unless the measure or its shrinkage already allows for the overlap.
    """
    similarity = route.options.similarity
    if similarity.shrinkage or similarity.measure in ("cosine", "jaccard"):
        return similarities
    shared = route.shared(subjects)
    return similarities * (shared / (shared + VOTER_SHRINKAGE))
