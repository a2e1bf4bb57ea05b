"""Ranking by evidence: a sum of the neighbours' similarity-weighted likes.

An average lets one fan put an obscure item at the top of a list. A sum needs many to agree.
"""

import numpy as np
from scipy.sparse import csr_array

from cflesson.recsys.arrays import Floats, Ints, blocks
from cflesson.recsys.labels import UNKNOWN
from cflesson.recsys.neighbours import highest
from cflesson.recsys.ranking import ByPopularity
from cflesson.recsys.route import Route


class ByVotes(ByPopularity):
    """The votes for every item, on behalf of each of `users`.

    By users, each of the user's k nearest neighbours votes for the items that they liked.
    By items, each item that the user liked votes for its k nearest items.
    Either way a vote weighs as much as the similarity, and only positive ones count.
    """

    def __init__(self, route: Route, users: Ints) -> None:
        super().__init__(route.table, route.people, users)
        self.route, table = route, route.table
        known = np.flatnonzero(users != UNKNOWN)
        if route.by_users:
            self.voters = _nearest(route, users, known)
            self.ballots = table.users.matrix(table.liked(table.users).astype(float))
        else:
            self.voters = route.people.matrix(table.liked(route.people).astype(float))[users]
            self.voters.data *= np.repeat(users != UNKNOWN, np.diff(self.voters.indptr))
            self.voters.eliminate_zeros()
            self.ballots = _nearest(route, np.arange(len(table.items)), self.voters.indices)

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
                reasons[place] = self._reason(voters.indices[order[:count]])
        return reasons

    def _reason(self, voters: Ints) -> str:
        names = [str(self.route.others.side.labels[voter]) for voter in voters[:2]]
        listed = (
            " and ".join(names)
            if len(voters) <= 2
            else f"{', '.join(names)} and {len(voters) - 2} more"
        )
        if self.route.by_users:
            return f"liked by similar {'users' if len(voters) > 1 else 'user'} {listed}"
        return f"you liked {listed}"


def _nearest(route: Route, subjects: Ints, needed: Ints) -> "csr_array[np.float64]":
    """A row for each subject, holding the similarities of its k nearest positive neighbours."""
    width = len(route.others.side)
    wanted = np.unique(needed)
    found = [(np.empty(0), np.empty(0, int), np.empty(0, int))]
    for block in blocks(len(wanted), width):
        similarities = route.similarities(subjects[wanted[block]])
        best = highest(similarities, route.method.k)
        weights = np.take_along_axis(similarities, best, axis=1)
        rows, places = np.nonzero(weights > 0)
        found.append((weights[rows, places], wanted[block][rows], best[rows, places]))
    weights, rows, columns = map(np.concatenate, zip(*found, strict=True))
    return csr_array((weights, (rows, columns)), shape=(len(subjects), width))
