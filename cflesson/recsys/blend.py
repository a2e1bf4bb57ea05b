"""`Recommender`'s lists: a blend of three EASE models, in shares learnt on held-back ratings.

Each model sees the ratings in its own way:

    liking   how much the user liked each item: what fans of one item go on to like
    choice   mainly that the user chose it, with popular items scaled down: the kinds of item
    taste    the liking less what is usual for the item and the user: who agrees with whom

Each gives a few terms, such as one for each penalty. Every term is linear in the user's inputs,
so the blend is too, and each rated item's part in a score is known.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from cflesson.recsys._engine.item_weights import (
    Dense,
    Inputs,
    ItemWeights,
    decompose,
    ease_weights,
    mean_overlap,
    summed_scores,
)
from cflesson.recsys._engine.sparse_ratings import GroupedRatings, SparseRatings
from cflesson.recsys._progress import progress
from cflesson.recsys.arrays import Bools, Floats, Ints
from cflesson.recsys.ranking import ByWeights

Parts: TypeAlias = "list[tuple[Inputs, ItemWeights]]"

PENALTY = 200.0  # for inputs whose mean square is 1
PENALTY_STEPS = np.array([0.2, 1, 5])
TASTE_PENALTY = 4.0  # times the mean number of ratings a user
CHOICE_RANK, TASTE_RANK = 192, 256
CUTS = (4, 8, 16, 32)  # each is a term that keeps only so many eigenvectors
LIKING_FLOOR = 0.1  # Even the lowest rating shows that the user chose the item.
LIKING_IN_CHOICE = 0.25
# Exponents of the counts by which heavy users, and popular items, are scaled down.
LIKING_USERS, CHOICE_USERS, CHOICE_ITEMS = 0.3, 0.7, 0.8
ITEM_DAMPING, USER_DAMPING = 8, 5
DOUBLE_UP_TO = 20_000  # ratings. Larger tables use single precision, which is twice as quick.

# The terms' shares before any are learnt: near the best over several public data sets.
USUAL_SHARES = {
    "liking, low penalty": -0.15,
    "liking": 1.05,
    "liking, high penalty": 0.0,
    "liking × log popularity": -0.11,
    "liking × item bias": 0.15,
    "choice": 0.14,
    **{f"choice, rank {cut}": 0.02 for cut in CUTS},
    "taste": 0.2,
    "popularity": 0.03,
}
DENSE_TASTE = 4.0  # Where all rate nearly everything, choices say little and taste must decide.
NEWCOMER_POPULARITY = 0.05  # the share of popularity for someone with hardly any ratings
LIGHT_USERS = 0.1  # the quantile of ratings a user, at which that extra share has faded to 0
SPARSE_POPULARITY = 0.5  # the extra share of popularity where two users share half an item
SPARSE_STEPS = np.array([1, 1 / 4, 1 / 16, 0])  # the parts of that extra share that are tried
PRIOR_STRENGTH = 20.0
STANDARD_ERRORS = 1.0  # by which plainer shares must beat the learnt ones, to replace them
MIN_HITS = 50  # held-back likes among the candidates, to learn any shares from
HELD_BACK, MAX_HELD_BACK, MAX_TESTED_USERS = 0.2, 20_000, 2500
SMALL_CATALOGUE, MORE_TESTED_USERS = 500, 10_000  # With so few items, a user is quick to test.
CANDIDATES = 100  # a user
NEGLIGIBLE = 0.01  # the share of held-back ratings that is not worth a second fit


class Blend:
    """The three models, fitted on a table, with their shares."""

    def __init__(self, table: SparseRatings) -> None:
        self.table = table
        self._levels, counts = np.unique(table.users.ratings, return_counts=True)
        self._likings = (counts.cumsum() - counts / 2) / counts.sum()
        self._precision = np.float64 if counts.sum() <= DOUBLE_UP_TO else np.float32
        self._few = np.quantile(table.users.counts, LIGHT_USERS)
        likings = self._liking(table.users)
        shares = _usual_shares(likings)
        held = _hold_back(table.users)
        models = None
        if len(held) >= MIN_HITS:
            rest = likings.copy()
            rest.data[held] = 0
            rest.eliminate_zeros()
            models = Models(rest)
            likes = held[table.liked(table.users)[held]]
            places = table.users.owners[likes], table.users.partners[likes]
            hidden = csr_array((np.ones(len(likes), bool), places), likings.shape)
            users = np.unique(places[0])
            tested = rest[users], hidden[users]
            shares = _learn_shares(models, *tested, shares)
            shares[-1] += _extra_popularity(models, *tested, shares, mean_overlap(likings))
        if models is None or len(held) > NEGLIGIBLE * likings.nnz:
            del models
            models = Models(likings)
        self.models, self.shares = models, shares

    def ranking(self, people: GroupedRatings, users: Ints) -> ByWeights:
        """The scores of `users`, who are positions within `people`."""
        rows = people.subset(users)
        parts = self.models.parts(self._liking(rows), self.shares)
        # The shares suit the table's users. Someone with far fewer ratings has told us less.
        newness = np.maximum(1 - np.square(rows.counts / self._few), 0)
        popular = self.shares[-1] + newness * max(NEWCOMER_POPULARITY - self.shares[-1], 0)
        return ByWeights(self.table, people, users, parts, (popular, self.models.popularity))

    def _liking(self, people: GroupedRatings) -> Inputs:
        """Each rating as the share of all ratings that it beats, counting half of its equals.

        That means the same on any scale. A newcomer's may fall between the levels seen so far.
        """
        likings = np.interp(people.ratings, self._levels, self._likings)
        return people.matrix(likings.astype(self._precision))


class Models:
    """The liking, choice and taste models, fitted on a matrix of likings from 0 to 1."""

    def __init__(self, likings: Inputs) -> None:
        users, items = likings.shape
        counts = np.bincount(likings.indices, minlength=items)
        self._bias = (likings.sum(axis=0) - counts / 2) / (counts + ITEM_DAMPING)
        self._unit = float(np.sqrt(np.mean(np.square(likings.data + LIKING_FLOOR))))
        self._spread = max(float(likings.data.std()), LIKING_FLOOR)
        raters = _user_weights(likings, CHOICE_USERS).power(2).sum(axis=0)
        self._rarity = _unit_square((raters + 1.0) ** (-CHOICE_ITEMS / 2), counts)
        self.popularity = np.asarray(self._liking(likings).sum(axis=0) / users, float)
        fits = [self._fit_liking, self._fit_choice, self._fit_taste]
        self.weights = [fit(likings) for fit in progress(fits, "Fitting")]

    def parts(self, likings: Inputs, shares: Floats) -> Parts:
        """Each model's inputs for these rows of likings, and its weights times their shares."""
        inputs = [self._liking(likings), self._choice(likings), self._taste(likings)]
        split = np.split(shares, np.cumsum([len(weights) for weights in self.weights]))
        return list(zip(inputs, map(ItemWeights.weighted, self.weights, split), strict=True))

    def _liking(self, likings: Inputs) -> Inputs:
        return _with(likings, (likings.data + LIKING_FLOOR) / self._unit)

    def _choice(self, likings: Inputs) -> Inputs:
        chosen = 1 + LIKING_IN_CHOICE * (self._liking(likings).data - 1)
        return _with(likings, chosen * self._rarity.astype(likings.dtype)[likings.indices])

    def _taste(self, likings: Inputs) -> Inputs:
        counts = np.diff(likings.indptr)
        taste = _with(likings, likings.data - (0.5 + self._bias)[likings.indices])
        taste.data -= (taste.sum(axis=1) / (counts + USER_DAMPING)).repeat(counts)
        taste.data /= self._spread
        return taste

    def _fit_liking(self, likings: Inputs) -> ItemWeights:
        inputs = self._liking(likings)
        inputs.data *= _user_weights(likings, LIKING_USERS).data
        spectrum = decompose(inputs)
        weights = ease_weights(spectrum, _penalty(spectrum.values) * PENALTY_STEPS[[0, 1, 2, 1, 1]])
        counts = np.bincount(likings.indices, minlength=likings.shape[1])
        fame = np.log1p(counts)
        weights.scales[3] *= fame - np.average(fame, weights=counts)
        weights.scales[4] *= self._bias / self._spread
        return weights

    def _fit_choice(self, likings: Inputs) -> ItemWeights:
        inputs = self._choice(likings)
        inputs.data *= _user_weights(likings, CHOICE_USERS).data
        spectrum = decompose(inputs, CHOICE_RANK, remainder=False)
        ease = ease_weights(spectrum, np.array([_penalty(spectrum.values) / 2]))
        filters = np.vstack([ease.filters, *(_cut(spectrum.values, cut) for cut in CUTS)])
        scales = np.vstack([ease.scales, np.ones((len(CUTS), likings.shape[1]))]) / self._rarity
        return replace(ease, filters=filters, slopes=np.zeros(len(filters)), scales=scales)

    def _fit_taste(self, likings: Inputs) -> ItemWeights:
        inputs = self._taste(likings)
        spectrum = decompose(inputs, TASTE_RANK, remainder=False)
        return ease_weights(spectrum, np.array([TASTE_PENALTY * likings.nnz / likings.shape[0]]))


def _with(matrix: Inputs, values: Floats) -> Inputs:
    """`matrix` with other values in the same places."""
    values = values.astype(matrix.dtype, copy=False)
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def _unit_square(values: Floats, counts: Ints) -> Floats:
    """`values`, scaled to a mean square of 1 where each counts so many times."""
    return np.asarray(values / np.sqrt(np.average(values**2, weights=counts)))


def _user_weights(likings: Inputs, exponent: float) -> Inputs:
    """A factor for each rating, by which heavy users count for less in the regression."""
    counts = np.diff(likings.indptr).astype(np.int64)
    weights = _unit_square((counts + 1.0) ** (-exponent / 2), counts)
    return _with(likings, weights.astype(likings.dtype).repeat(counts))


def _penalty(eigenvalues: Floats) -> float:
    """The usual penalty, or less for a table so small that it would leave nothing."""
    return min(PENALTY, float(eigenvalues[0]) / 4)


def _cut(eigenvalues: Floats, rank: int) -> Floats:
    """A filter that keeps about the first `rank` eigenvectors, if that drops most of them.

    Its edge is soft, so that equal eigenvalues are treated alike.
    """
    if len(eigenvalues) <= 2 * rank:
        return np.zeros(len(eigenvalues))
    return np.asarray(expit(20 * np.log(eigenvalues / eigenvalues[rank - 1]) + np.log(2)))


def _usual_shares(likings: Inputs) -> Floats:
    density = likings.nnz / np.prod(likings.shape, dtype=float)
    taste = USUAL_SHARES["taste"] + DENSE_TASTE * density**2
    return np.array(list((USUAL_SHARES | {"taste": taste}).values()))


def _hold_back(users: GroupedRatings) -> Ints:
    """The entries of a random fifth of some users' ratings."""
    random = np.random.RandomState(0)
    tested = random.permutation(len(users))
    tested = tested[: MORE_TESTED_USERS if users.width <= SMALL_CATALOGUE else MAX_TESTED_USERS]
    enough = np.searchsorted(users.counts[tested].cumsum(), MAX_HELD_BACK / HELD_BACK) + 1
    entries = users.all_entries(np.sort(tested[:enough]))
    return entries[random.random_sample(len(entries)) < HELD_BACK]


def _scored_blocks(
    models: Models, likings: Inputs, shares: Floats
) -> Iterator[tuple[slice, Floats]]:
    """Blocks of the rows of `likings`, each with its scores for every item."""
    for block, scores in summed_scores(models.parts(likings, shares)):
        yield block, scores + shares[-1] * models.popularity


def _learn_shares(models: Models, likings: Inputs, hidden: Inputs, usual: Floats) -> Floats:
    """The shares that best tell each user's `hidden` likes from their other candidates."""
    plain = models.parts(likings, np.ones(len(usual)))
    found = []
    for block, every_score in _scored_blocks(models, likings, usual):
        items, scores, hits = _candidates(every_score, likings[block], hidden[block])
        terms = [weights.terms(inputs[block], items) for inputs, weights in plain]
        every_term = np.vstack([*terms, [models.popularity[items]]], dtype=np.float32)
        found.append((every_term, scores, hits))
    if sum(hits.sum() for *_, hits in found) < MIN_HITS:
        return usual
    learnt = _least_squares(np.hstack([_samples(*block) for block in found]), usual)
    # Least squares cares for the whole order, and a list only for its top. So check the top.
    plain_ease = np.eye(len(usual))[: len(PENALTY_STEPS)]
    options = np.vstack([learnt, (learnt + plain_ease) / 2, plain_ease])
    gains = [
        _discounted_gains(
            np.where(np.isfinite(scores), np.tensordot(options, terms, 1), -np.inf), hits
        )
        for terms, scores, hits in found
    ]
    return np.asarray(options[_first_unless_beaten(np.hstack(gains), hidden)])


def _extra_popularity(
    models: Models, likings: Inputs, hidden: Inputs, shares: Floats, overlap: float
) -> float:
    """What to add to the share of popularity, where two users share less than one item.

    The weights then rest on a few chance meetings, and there are too few hits to learn that from.
    So the share grows as the `overlap` falls, unless less of it finds clearly more `hidden` likes.
    """
    if overlap >= 1 or not hidden.nnz:
        return 0.0
    extras = SPARSE_POPULARITY * (1 / overlap - 1) * SPARSE_STEPS
    gains = np.empty((len(extras), likings.shape[0]))
    for block, scores in _scored_blocks(models, likings, shares):
        for row, extra in enumerate(extras):
            _, best, hits = _candidates(
                scores + extra * models.popularity, likings[block], hidden[block]
            )
            gains[row, block] = _discounted_gains(best[None], hits)[0]
    return float(extras[_first_unless_beaten(gains, hidden)])


def _first_unless_beaten(gains: Floats, hidden: Inputs) -> int:
    """The row of `gains` that most clearly beats the first row, or else 0. A column is a user."""
    gains = (gains - gains[0]) / np.sqrt(hidden.sum(axis=1))
    errors = gains.std(axis=1) / np.sqrt(gains.shape[1])
    return int(np.argmax(gains.mean(axis=1) - STANDARD_ERRORS * errors))


def _discounted_gains(scores: Floats, hits: Bools) -> Floats:
    """The DCG of each user's top ten candidates, for scores of options × users × candidates."""
    top = np.take_along_axis(hits[None], np.argsort(-scores)[..., :10], axis=2)
    return np.asarray(top @ (1 / np.log2(np.arange(top.shape[2]) + 2)))


def _least_squares(samples: Floats, usual: Floats) -> Floats:
    """The shares that best fit `_samples`, drawn toward the usual ones as far as they are noisy."""
    design, (score, hit) = samples[:-2], samples[-2:]
    if score @ hit <= 0:
        return usual
    # Few likes were held back, so the chance of a hit is only a multiple of the score.
    multiple = score @ hit / (score @ score)
    noise = np.sum(np.square((hit / multiple - score) * score)) / (score @ score)
    prior = PRIOR_STRENGTH * max(noise, 1e-9)
    return np.linalg.solve(
        design @ design.T + prior * np.eye(len(usual)), design @ hit / multiple + prior * usual
    )


def _candidates(scores: Floats, seen: Inputs, hidden: Inputs) -> tuple[Ints, Floats, Bools]:
    """Each row's best items, their scores (−∞ where too few are unseen), and which are `hidden`."""
    scores[seen.nonzero()] = -np.inf
    count = min(CANDIDATES, scores.shape[1])
    items = np.argpartition(scores, -count, axis=1)[:, -count:]
    hits = np.take_along_axis(hidden.toarray(), items, axis=1)
    return items, np.take_along_axis(scores, items, axis=1), hits


def _samples(terms: Dense, scores: Floats, hits: Bools) -> Floats:
    """A column a candidate: its terms, score and hit, weighted and centred.

    Only differences within a user's candidates change a list, so each user's mean is taken away.
    A higher score is a noisier one, and weighs less.
    """
    unseen, scores = np.isfinite(scores), np.maximum(scores, 0)
    typical = np.sqrt(np.mean(scores**2, axis=1, keepdims=True)) + 1e-3
    weights = unseen / np.sqrt((scores + typical / 2) * typical)
    rows = np.vstack([terms, [scores, hits]])
    rows -= (rows * weights).sum(axis=2, keepdims=True) / weights.sum(axis=1, keepdims=True)
    return np.reshape(rows * np.sqrt(weights), (len(rows), -1))
