"""Ranking by evidence: a sum of the neighbours' similarity-weighted likes.

An average lets one fan put an obscure item at the top of a list. A sum needs many to agree.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from cflesson.recsys.arrays import Bools, Floats, Ints, Sparse
from cflesson.recsys.labels import UNKNOWN
from cflesson.recsys.neighbours import highest
from cflesson.recsys.ranking import ByPopularity
from cflesson.recsys.route import Route
from cflesson.recsys.table import Side

SHRINKAGE = 100.0  # in choosing who may vote, for a method that has none of its own


class ByVotes(ByPopularity):
    """Scores each item by its votes.

    By users, each of the user's k nearest neighbours votes for the items that they liked.
    By items, each item that the user liked votes for its k nearest items.
    Either way a vote is similarity × `liking`, and only positive similarities count.
    """

    def __init__(self, route: Route, users: Ints, liking: Callable[[Side], Floats | Bools]) -> None:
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
        for place, order in enumerate(highest(votes, voters.nnz)):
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


def _nearest(route: Route, subjects: Ints, wanted: Ints) -> Sparse:
    """A row for each subject, with the similarities of its k voters if the row is `wanted`."""
    width = len(route.others.side)
    found = [(np.empty(0), np.empty(0, int), np.empty(0, int))]
    for block in route.blocks(len(wanted)):
        similarities = route.similarities(subjects[wanted[block]])
        best = highest(_standing(route, subjects[wanted[block]], similarities), route.method.k)
        weights = np.take_along_axis(similarities, best, axis=1)
        rows, places = np.nonzero(weights > 0)
        found.append((weights[rows, places], wanted[block][rows], best[rows, places]))
    weights, rows, columns = map(np.concatenate, zip(*found, strict=True))
    return csr_array((weights, (rows, columns)), shape=(len(subjects), width))


def _standing(route: Route, subjects: Ints, similarities: Floats) -> Floats:
    """Who has the best claim to vote.

    Across a whole catalogue, hundreds reach a similarity of 1 on two shared ratings. They would
    take all k places, unless the measure or its shrinkage already allows for the overlap.
    """
    similarity = route.method.similarity
    if similarity.shrinkage or similarity.measure in ("cosine", "jaccard"):
        return similarities
    shared = route.shared(subjects)
    return similarities * (shared / (shared + SHRINKAGE))
