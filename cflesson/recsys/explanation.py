"""The explanation of one prediction: its terms, and how they are shown as text and HTML."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from cflesson.display import number, render
from cflesson.display.arithmetic import term
from cflesson.recsys._labels import Labels
from cflesson.recsys.arrays import Floats, Ints

MAX_ROWS = 10  # Neighbours past this many are summed in one row.
MAX_TERMS = 4  # Past this many, the sums stand for their terms.
FALLBACKS = {
    "unknown user": "This user has no ratings",
    "unknown item": "This item has no ratings",
    "unknown user and item": "Neither the user nor the item has any ratings",
    "no neighbours": "No neighbour has any weight here",
}


@dataclass(frozen=True, eq=False)
class PredictionTerms:
    """The terms of one route's formula: start + Σ sim·deviation / (Σ |sim| + damping)."""

    route: str  # "users" or "items"
    centre: str
    share: float  # of the whole prediction: 1, unless routes are blended
    start: float
    damping: float
    prior: float  # the deviation that damping pulls toward: 0, or the baseline if uncentred
    labels: list[Hashable]
    similarities: Floats
    shared: Ints
    ratings: Floats
    deviations: Floats

    @property
    def weight(self) -> float:
        """Σ |sim|."""
        return float(np.abs(self.similarities).sum())

    @property
    def products(self) -> Floats:
        """sim·deviation, for each neighbour."""
        return self.similarities * self.deviations

    @property
    def pulls(self) -> Floats:
        """How far each neighbour moves this route's estimate."""
        return self.products / (self.weight + self.damping) if self.weight else self.products

    @property
    def estimate(self) -> float:
        """The formula's result."""
        damped = self.damping * self.prior / (self.weight + self.damping) if self.damping else 0
        return self.start + float(self.pulls.sum()) + damped


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """A prediction and its arithmetic, as `model.explain` gives it.

    It draws itself in a notebook, and prints as text.

    Parameters
    ----------
    user, item : label
        What was asked.
    rating, unclipped : float
        The prediction, after and before clipping.
    fallback : str or None
        Why the prediction is only the baseline: "unknown user", "unknown item", "unknown user and
        item" or "no neighbours".
    scale : (float, float)
        The range that it was clipped to.
    baseline : dict
        The global mean, and whichever biases are known.
    terms : tuple of PredictionTerms
        The numbers in the formula, for each route that was used.
    known : (Labels, Labels)
        The model's users and items, to suggest one for a misspelt name.

    Examples
    --------
    >>> model = cf.UserKNN(k=2).fit(cf.datasets.fitting_room())
    >>> why = model.explain("Carla", "Satin Chemise")
    >>> round(why.start, 3), why.neighbours["pull"].round(3).tolist(), round(why.rating, 3)
    (4.0, [-0.179, -0.232], 3.589)
    """

    user: Hashable
    item: Hashable
    rating: float
    unclipped: float
    fallback: str | None
    scale: tuple[float, float]
    baseline: dict[str, float]
    terms: tuple[PredictionTerms, ...]
    known: tuple[Labels, Labels]

    @property
    def start(self) -> float:
        """Where the prediction stands before any neighbour pulls on it."""
        return self.unclipped - sum(each.share * float(each.pulls.sum()) for each in self.terms)

    @cached_property
    def neighbours(self) -> pd.DataFrame:
        """A row a neighbour, nearest first. `start` plus the column `pull` makes `unclipped`.

        `shared` counts the ratings behind the similarity, and `deviation` is `rating` less
        `offset`, which is the neighbour's mean, its baseline or 0. Where two routes are
        blended, a further column, `route`, says which each neighbour belongs to.
        """
        parts = self.terms
        columns: dict[str, object] = {
            "neighbour": [label for each in parts for label in each.labels],
            "similarity": _joined([each.similarities for each in parts]),
            "shared": _joined([each.shared for each in parts]).astype(int),
            "rating": _joined([each.ratings for each in parts]),
            "offset": _joined([each.ratings - each.deviations for each in parts]),
            "deviation": _joined([each.deviations for each in parts]),
            "pull": _joined([each.share * each.pulls for each in parts]),
        }
        if len(parts) > 1:
            columns["route"] = [each.route for each in parts for _ in each.labels]
        return pd.DataFrame(columns)

    def _repr_html_(self) -> str:
        return self._draw("explanation.html")

    def __repr__(self) -> str:
        return self._draw("explanation.txt")

    def _draw(self, template: str) -> str:
        return render(template, view=_to_view(self)).strip()


def _joined(arrays: list[Floats] | list[Ints]) -> Floats:
    return np.concatenate([np.empty(0), *arrays])


@dataclass(frozen=True)
class Section:
    """One part of an explanation: a sentence, perhaps a table, and then lines of arithmetic."""

    words: str
    sums: list[str] = field(default_factory=list)
    table: list[list[str]] = field(default_factory=list)  # the first row is the headings
    pulls: list[float] = field(default_factory=list)  # up or down, for each row after it

    @property
    def widths(self) -> list[int]:
        """The longest text in each column."""
        return [max(map(len, column)) for column in zip(*self.table, strict=True)]


@dataclass(frozen=True)
class ExplanationView:
    """What the explanation templates show: the result, and how it was reached."""

    heading: str
    sections: list[Section]


def _to_view(why: Explanation) -> ExplanationView:
    """`why` in words, tables and arithmetic, for a template to show."""
    sections = []
    if not why.terms or any(each.centre == "baseline" for each in why.terms):
        sections.append(_baseline(why))
    sections += [_route(why, each) for each in why.terms]
    if len(why.terms) > 1:
        sections.append(_blend(why))
    if number(why.rating) != number(why.unclipped):
        low, high = map(number, why.scale)
        words = f"The scale runs from {low} to {high}, so that is clipped to {number(why.rating)}."
        sections.append(Section(words))
    return ExplanationView(
        f"Predicted rating of {_name(why, 'item')} by {_name(why, 'user')}: {number(why.rating)}",
        sections,
    )


def _name(why: Explanation, kind: str) -> str:
    """A name as it is; a number with its kind, as in "user 7"."""
    label = why.user if kind == "user" else why.item
    return label if isinstance(label, str) and not label.isdigit() else f"{kind} {label}"


def _baseline(why: Explanation) -> Section:
    words = "Start from the baseline."
    if why.fallback:
        hints = why.known[0].hint(why.user) + why.known[1].hint(why.item)
        words = f"{FALLBACKS[why.fallback]}, so fall back on the baseline.{hints}"
    sums = [" + ".join(why.baseline), "= " + " + ".join(map(term, why.baseline.values()))]
    if len(why.baseline) > 1:
        sums.append(f"= {number(sum(why.baseline.values()))}")
    return Section(words, sums)


def _blend(why: Explanation) -> Section:
    start = why.terms[0].start
    terms = (f"{number(each.share)} × {term(each.estimate - start)}" for each in why.terms)
    return Section(
        "Add a share of what each route added to the baseline.",
        [f"{number(start)} + {' + '.join(terms)}", f"= {number(why.unclipped)}"],
    )


def _route(why: Explanation, terms: PredictionTerms) -> Section:
    user, item = _name(why, "user"), _name(why, "item")
    if not terms.weight:
        return Section(
            f"No similar {terms.route} have any weight, so that route keeps the baseline."
        )
    if terms.route == "users":
        words = f"The users most like {user} who rated {item}:"
    else:
        words = f"The items most like {item} that {user} rated:"
    owner = user if terms.route == "users" else item
    pulls = [] if terms.centre == "none" else terms.products[:MAX_ROWS].tolist()
    return Section(words, _arithmetic(terms, owner), _table(terms), pulls)


def _table(terms: PredictionTerms) -> list[list[str]]:
    columns = {
        "similarity": terms.similarities,
        "shared": terms.shared,
        "rating": terms.ratings,
    }
    if terms.centre != "none":
        columns[terms.centre] = terms.ratings - terms.deviations
        columns["deviation"] = terms.deviations
    columns[f"similarity × {list(columns)[-1]}"] = terms.products
    rows = [[terms.route.removesuffix("s"), *columns]]
    for row, label in enumerate(terms.labels[:MAX_ROWS]):
        rows.append([str(label), *(number(column[row]) for column in columns.values())])
    if (more := len(terms.labels) - MAX_ROWS) > 0:
        blanks = [""] * (len(columns) - 1)
        rows.append([f"{more} more", *blanks, number(terms.products[MAX_ROWS:].sum())])
    return rows


def _arithmetic(terms: PredictionTerms, owner: str) -> list[str]:
    centred = terms.centre != "none"
    above = f"Σ similarity × {'deviation' if centred else 'rating'}"
    lines = [([above], ["Σ |similarity|"], "damping", "baseline")]
    figures = number(terms.damping), term(terms.prior)
    if 1 < len(terms.labels) <= MAX_TERMS:
        weights = [number(abs(weight)) for weight in terms.similarities]
        lines.append(([term(product) for product in terms.products], weights, *figures))
    lines.append(([term(terms.products.sum())], [number(terms.weight)], *figures))

    sums: list[str] = []
    for top, bottom, damping, prior in lines:
        if terms.damping:
            bottom.append(damping)
            top += [] if centred else [f"{damping} × {prior}"]
        start = f"= {number(terms.start)} + " if centred else "= "
        if not sums:
            start = {"none": "", "mean": f"mean of {owner} + ", "baseline": "baseline + "}[
                terms.centre
            ]
        sums.append(f"{start}{_bracketed(top)} / {_bracketed(bottom)}")
    return [*sums, f"= {number(terms.estimate)}"]


def _bracketed(terms: list[str]) -> str:
    return terms[0] if len(terms) == 1 else f"({' + '.join(terms)})"
