"""An explanation in words and figures, as a teacher would set it out on a board."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from cflesson.display import number

if TYPE_CHECKING:
    from cflesson.recsys.explanation import Explanation, Working

SHOWN = 10  # Neighbours past this many are summed in one row.
WRITTEN_OUT = 4  # Past this many, the sums stand for their terms.
FALLBACKS = {
    "unknown user": "This user has no ratings",
    "unknown item": "This item has no ratings",
    "unknown user and item": "Neither the user nor the item has any ratings",
    "no neighbours": "No neighbour has any weight here",
}


@dataclass(frozen=True)
class Step:
    """A sentence, perhaps a table, and then lines of arithmetic."""

    words: str
    sums: list[str] = field(default_factory=list)
    table: list[list[str]] = field(default_factory=list)  # the first row is the headings
    pulls: list[float] = field(default_factory=list)  # up or down, for each row after it

    @property
    def widths(self) -> list[int]:
        """The longest text in each column."""
        return [max(map(len, column)) for column in zip(*self.table, strict=True)]


@dataclass(frozen=True)
class Board:
    """The result, and the steps to it."""

    heading: str
    steps: list[Step]


def write_up(why: "Explanation") -> Board:
    """Set out `why`."""
    steps = []
    if not why.workings or any(each.centre == "baseline" for each in why.workings):
        steps.append(_baseline(why))
    steps += [_route(why, each) for each in why.workings]
    if len(why.workings) > 1:
        steps.append(_blend(why))
    if number(why.rating) != number(why.unclipped):
        low, high = map(number, why.scale)
        words = f"The scale runs from {low} to {high}, so that is clipped to {number(why.rating)}."
        steps.append(Step(words))
    return Board(
        f"Predicted rating of {_name(why, 'item')} by {_name(why, 'user')}: {number(why.rating)}",
        steps,
    )


def _name(why: "Explanation", kind: str) -> str:
    """A name as it is; a number with its kind, as in "user 7"."""
    label = why.user if kind == "user" else why.item
    return label if isinstance(label, str) and not label.isdigit() else f"{kind} {label}"


def _baseline(why: "Explanation") -> Step:
    words = "Start from the baseline."
    if why.fallback:
        hints = why.known[0].hint(why.user) + why.known[1].hint(why.item)
        words = f"{FALLBACKS[why.fallback]}, so fall back on the baseline.{hints}"
    sums = [" + ".join(why.baseline), "= " + " + ".join(map(_term, why.baseline.values()))]
    if len(why.baseline) > 1:
        sums.append(f"= {number(sum(why.baseline.values()))}")
    return Step(words, sums)


def _blend(why: "Explanation") -> Step:
    start = why.workings[0].start
    terms = (f"{number(each.share)} × {_term(each.estimate - start)}" for each in why.workings)
    return Step(
        "Add a share of what each route added to the baseline.",
        [f"{number(start)} + {' + '.join(terms)}", f"= {number(why.unclipped)}"],
    )


def _route(why: "Explanation", working: "Working") -> Step:
    user, item = _name(why, "user"), _name(why, "item")
    if not working.weight:
        return Step(
            f"No similar {working.route} have any weight, so that route keeps the baseline."
        )
    if working.route == "users":
        words = f"The users most like {user} who rated {item}:"
    else:
        words = f"The items most like {item} that {user} rated:"
    owner = user if working.route == "users" else item
    pulls = [] if working.centre == "none" else working.products[:SHOWN].tolist()
    return Step(words, _arithmetic(working, owner), _table(working), pulls)


def _table(working: "Working") -> list[list[str]]:
    columns = {
        "similarity": working.similarities,
        "shared": working.shared,
        "rating": working.ratings,
    }
    if working.centre != "none":
        columns[working.centre] = working.ratings - working.deviations
        columns["deviation"] = working.deviations
    columns[f"similarity × {list(columns)[-1]}"] = working.products
    rows = [[working.route.removesuffix("s"), *columns]]
    for row, label in enumerate(working.labels[:SHOWN]):
        rows.append([str(label), *(number(column[row]) for column in columns.values())])
    if (more := len(working.labels) - SHOWN) > 0:
        blanks = [""] * (len(columns) - 1)
        rows.append([f"{more} more", *blanks, number(working.products[SHOWN:].sum())])
    return rows


def _arithmetic(working: "Working", owner: str) -> list[str]:
    centred = working.centre != "none"
    above = f"Σ similarity × {'deviation' if centred else 'rating'}"
    lines = [([above], ["Σ |similarity|"], "damping", "baseline")]
    figures = number(working.damping), _term(working.prior)
    if 1 < len(working.labels) <= WRITTEN_OUT:
        weights = [number(abs(weight)) for weight in working.similarities]
        lines.append(([_term(product) for product in working.products], weights, *figures))
    lines.append(([_term(working.products.sum())], [number(working.weight)], *figures))

    sums: list[str] = []
    for top, bottom, damping, prior in lines:
        if working.damping:
            bottom.append(damping)
            top += [] if centred else [f"{damping} × {prior}"]
        start = f"= {number(working.start)} + " if centred else "= "
        if not sums:
            start = {"none": "", "mean": f"mean of {owner} + ", "baseline": "baseline + "}[
                working.centre
            ]
        sums.append(f"{start}{_bracketed(top)} / {_bracketed(bottom)}")
    return [*sums, f"= {number(working.estimate)}"]


def _bracketed(terms: list[str]) -> str:
    return terms[0] if len(terms) == 1 else f"({' + '.join(terms)})"


def _term(value: float) -> str:
    text = number(value)
    return f"({text})" if text.startswith("−") else text
