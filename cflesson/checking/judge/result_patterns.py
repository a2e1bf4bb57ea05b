"""Faults that any exercise can have, recognised from how a result differs from the right one."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import pairwise
from typing import Any

import pandas as pd

from cflesson.checking.exercise import CodingExercise
from cflesson.checking.protocol import Finding
from cflesson.checking.values import (
    OtherValue,
    PlainFrame,
    PlainSeries,
    cells,
    conform,
    is_nan,
    is_number,
    same,
    size,
)
from cflesson.display import number

Results = Sequence[tuple[Any, Any]]  # Expected and actual, for each case that went wrong.
Calls = Sequence[tuple[tuple[Any, ...], Any, Any]]  # Arguments, expected and actual, for each case.


def kind(value: Any) -> str:
    """What a plain result is, in the learner's words."""
    if isinstance(value, OtherValue):
        return f"an object of type {value.description}"
    names = {
        PlainFrame: "a DataFrame",
        PlainSeries: "a Series or dict",
        list: "a list or array",
        tuple: "a tuple",
        frozenset: "a set",
        str: "a string",
        bool: "True or False",
        type(None): "None",
    }
    return names.get(type(value), "a number")


def plain_cause(results: Results) -> Finding | None:
    """A pattern in the wrong results that leaves no doubt about what to change."""
    of_form = _first(
        (_uncalled, _index_wanted, _numbers_for_labels, _wrong_kind, _transposed), results
    )
    return of_form or _first((_rounded, _order, _relabelled, _sign_or_percent), _conformed(results))


def clue(results: Results, every: Results) -> Finding | None:
    """A pattern in the wrong results, or in `every` result, that only says where to look."""
    tests = (_nan, _whole, _scaled, _labels)
    return _first(tests, _conformed(results)) or _first((_constant,), every)


def broken_rules(exercise: CodingExercise, calls: Calls) -> Iterator[Finding]:
    """Things that the answer's results do and the solution's never do, whatever the values."""
    nones = [actual is None for _, expected, actual in calls if expected is not None]
    if 2 * sum(nones) > len(nones):
        text = (
            "Your function returns None. Is there a `return` before its result? A method that "
            "works in place, such as a list's `sort`, gives None too."
        )
        yield Finding("nothing returned", text)
    elif any(nones):
        text = "On some inputs your function returns None. The prompt says what to return for each."
        yield Finding("nothing returned", text)
    conformed = [(given, expected, conform(actual, expected)) for given, expected, actual in calls]
    of_right_kind = [(given, a) for given, e, a in conformed if type(a) is type(e)]
    for name, text, test in _rules(exercise):
        if not any(test(arguments, expected) for arguments, expected, _ in calls) and any(
            test(arguments, actual) for arguments, actual in of_right_kind
        ):
            yield Finding(name, text)
    words = {expected for _, expected, _ in calls if isinstance(expected, str)}
    odd = [a for _, _, a in calls if isinstance(a, str) and a not in words]
    if odd and (close := get_close_matches(odd[0], words, 1)):
        yield Finding("", f"You return {odd[0][:40]!r}. It is written {close[0]!r}.")
    undefined = [actual for _, expected, actual in calls if is_nan(expected)]
    zeros = [actual for _, expected, actual in calls if is_number(actual) and actual == 0]
    if sum(same(0, actual) for actual in undefined) > 1 and 2 * len(zeros) < len(calls):
        text = "You return 0 where the result is undefined. Return `np.nan` there."
        yield Finding("0 for undefined", text)
    elif len(undefined) > 1 and all(is_number(one) and math.isfinite(one) for one in undefined):
        text = "You return a number where the prompt asks for NaN, as the result is undefined."
        yield Finding("number for NaN", text)
    yield from filter(None, [_clipped(calls), _swapped(calls)])


def _clipped(calls: Calls) -> Finding | None:
    """Several different results that should be past 5, or below 1, all stop exactly there."""
    pairs = [(e, a) for _, e, a in calls if is_number(e) and is_number(a) and not is_nan(a)]
    inside = [actual for _, actual in pairs if 1 < actual < 5]
    stopped = {e for e, a in pairs if (a == 5 and e > 5) or (a == 1 and e < 1)}
    if len(stopped) > 2 and len(set(inside)) > 2 and all(1 <= a <= 5 for _, a in pairs):
        return Finding("clipped", "You keep the result between 1 and 5. Return it as it is.")
    return None


def _swapped(calls: Calls) -> Finding | None:
    def types(pair: Any) -> list[type]:
        return list(map(type, pair)) if isinstance(pair, tuple | list) and len(pair) == 2 else []

    if calls and all(types(e) != types(a) == types(e)[::-1] for _, e, a in calls):
        return Finding("pair swapped", "Your two values are in the wrong order. Swap them.")
    return None


def _rules(exercise: CodingExercise) -> Iterator[tuple[str, str, Callable[[Any, Any], bool]]]:
    """(a name, what to say, a test of the arguments and a result)"""

    def labels(result: Any) -> list[Hashable]:
        if isinstance(result, PlainFrame):
            return result.labels
        return list(cells(result)) if isinstance(result, PlainSeries | frozenset) else []

    def values(result: Any) -> list[float]:
        return list(filter(is_number, result.values)) if isinstance(result, PlainSeries) else []

    def has_own(place: int) -> Callable[[Any, Any], bool]:
        return lambda args, result: isinstance(args[place], str) and args[place] in labels(result)

    def is_longer(place: int) -> Callable[[Any, Any], bool]:
        return lambda args, result: type(args[place]) is int and len(labels(result)) > args[place]

    def is_labelled_by(place: int, axis: int) -> Callable[[Any, Any], bool]:
        def test(args: Any, result: Any) -> bool:
            if not (isinstance(args[place], pd.DataFrame) and isinstance(result, PlainSeries)):
                return False
            these, others = args[place].axes[axis], args[place].axes[1 - axis]
            return bool(result.labels) and set(result.labels) <= set(these) - set(others)

        return test

    def lacks_column(args: Any, result: Any) -> bool:
        tables = [part for part in cells(result).values() if isinstance(part, PlainFrame)]
        return any(set(getattr(args[0], "columns", ())) - set(part.columns) for part in tables)

    def has_truths(_: Any, result: Any) -> bool:
        return isinstance(result, PlainSeries) and any(type(one) is bool for one in result.values)

    def rises(_: Any, result: Any) -> bool:
        return any(a < b - 1e-6 for a, b in pairwise(values(result)))

    text = (
        "Your result is labelled 0, 1, 2, so it has lost the labels that say whose each value is."
    )
    yield "wrong labels", text, lambda _, result: labels(result)[:2] == [0, 1]
    for place, name in enumerate(exercise.parameters):
        yield "oneself included", f"Your result includes `{name}`. Leave it out.", has_own(place)
        for axis, what in enumerate(("rows", "columns")):
            text = f"Your result is labelled by the {what} of `{name}`. Look at the `axis` you use."
            yield "wrong axis", text, is_labelled_by(place, axis)
        if exercise.ordered:
            yield "too many", f"Your result has more than `{name}` entries.", is_longer(place)
    yield "column dropped", "Your tables lack a column that the input has.", lacks_column
    text = "Your result holds True and False, and should hold numbers. `astype(int)` converts them."
    yield "True for a number", text, has_truths
    if exercise.ordered:
        yield "wrong order", "Your result is not in order from high to low.", rises
    text = (
        "Your result holds NaN, and the right one never does. Print each step, to find the first "
        "one that has a NaN where it should not."
    )
    yield "NaN spreads", text, lambda _, result: any(map(is_nan, values(result)))


def _conformed(results: Results) -> Results:
    return [(expected, conform(actual, expected)) for expected, actual in results]


def _first(
    tests: Iterable[Callable[[Results], Finding | None]], results: Results
) -> Finding | None:
    return next(filter(None, (test(results) for test in tests)), None) if results else None


def _uncalled(results: Results) -> Finding | None:
    if all(actual in (OtherValue("method"), OtherValue("function")) for _, actual in results):
        text = "You return a method, not its result. Call it: `.mean()`, say, and not `.mean`."
        return Finding("method not called", text)
    return None


def _index_wanted(results: Results) -> Finding | None:
    if all(isinstance(a, PlainSeries) and same(e, a.labels) for e, a in results):
        text = "The answer is in the labels of the Series that you return. Return its `.index`."
        return Finding("values for labels", text)
    return None


def _numbers_for_labels(results: Results) -> Finding | None:
    sets = [
        (e, a) for e, a in results if isinstance(e, frozenset) and isinstance(a, list | frozenset)
    ]
    given = [member for _, actual in sets for member in actual]
    wanted = [member for expected, _ in sets for member in expected]
    if given and wanted and all(map(is_number, given)) and not any(map(is_number, wanted)):
        text = "You return numbers, and should return labels. A Series keeps those in `.index`."
        return Finding("values for labels", text)
    return None


def _wrong_kind(results: Results) -> Finding | None:
    if any(kind(expected) == kind(conform(actual, expected)) for expected, actual in results):
        return None
    expected, actual = results[0]
    if isinstance(expected, frozenset) and isinstance(actual, list):
        return None  # A list will do for a set. This one repeats a member.
    wanted = "a Series" if isinstance(expected, PlainSeries) else kind(expected)
    text = f"Your function returns {kind(actual)}, and it should return {wanted}."
    if is_number(expected) and isinstance(actual, PlainSeries | list):
        text += " Either pick one of those values out by its label, or add them up or average them."
    elif isinstance(expected, PlainFrame) and any(isinstance(key, tuple) for key in cells(actual)):
        text += " `unstack` spreads the last level of a Series' labels across the columns."
    elif isinstance(expected, PlainSeries | PlainFrame) and isinstance(actual, list):
        text += " A Series or DataFrame keeps each value under its label."
    return Finding("wrong type", text)


def _transposed(results: Results) -> Finding | None:
    def flipped(expected: Any, actual: Any) -> bool:
        return (
            isinstance(expected, PlainFrame)
            and isinstance(actual, PlainFrame)
            and set(expected.labels) == set(actual.columns) != set(actual.labels)
        )

    if all(flipped(*pair) for pair in results):
        return Finding("transposed", "Your table is transposed: rows and columns are swapped.")
    return None


def _paired(results: Results) -> list[tuple[float, float]]:
    """Each expected number with the actual one in its place; empty if they do not line up."""
    pairs = []
    for expected, actual in results:
        wanted, given = cells(expected), cells(actual)
        if wanted.keys() != given.keys():
            return []
        pairs += [(value, given[key]) for key, value in wanted.items()]
    return pairs if all(is_number(e) and is_number(a) for e, a in pairs) else []


def _rounded(results: Results) -> Finding | None:
    pairs = [pair for pair in _paired(results) if not same(*pair)]
    if not pairs or not all(math.isfinite(e) and math.isfinite(a) for e, a in pairs):
        return None
    if all(abs(e - a) < 0.02 for e, a in pairs) or all(
        abs(round(e, 1) - a) < 1e-9 for e, a in pairs
    ):
        text = "Your numbers are very nearly right. Do not round them, on the way or at the end."
        return Finding("rounded", text)
    return None


def _whole(results: Results) -> Finding | None:
    pairs = _paired(results)
    if len({actual for _, actual in pairs}) > 2 and all(
        abs(e - a) < 1 and a == int(a) for e, a in pairs
    ):
        text = "The fractions are lost. Look for `//`, `int` or `round`, and divide with `/`."
        return Finding("whole numbers", text)
    return None


def _order(results: Results) -> Finding | None:
    if all(isinstance(a, PlainSeries) and same(e, a) for e, a in results):
        return Finding("wrong order", "Your entries are in the wrong order.")
    return None


def _relabelled(results: Results) -> Finding | None:
    def values(result: Any) -> list[Any]:
        return sorted(v for v in cells(result).values() if is_number(v) and not is_nan(v))

    if not all(
        isinstance(e, PlainSeries | PlainFrame) and values(e) and same(values(e), values(a))
        for e, a in results
    ):
        return None
    if any(size(e) != size(a) or _has_levels(a) for e, a in results):
        return None
    text = (
        "Your values are under the wrong labels. That happens when values "
        "leave pandas (`.values`, a list, `reset_index`) and are labelled again by position."
    )
    return Finding("wrong labels", text)


def _has_levels(result: Any) -> bool:
    return any(isinstance(label, tuple) for label in getattr(result, "columns", ()))


def _labels(results: Results) -> Finding | None:
    if not all(type(e) is type(a) and isinstance(e, PlainSeries | frozenset) for e, a in results):
        return None
    extra = [cells(a).keys() - cells(e).keys() for e, a in results]
    missing = [cells(e).keys() - cells(a).keys() for e, a in results]
    if all(extra) and not any(missing):
        blank = all(
            is_nan(cells(a)[k]) for (_, a), ks in zip(results, extra, strict=True) for k in ks
        )
        what = "entries that are NaN. Drop them" if blank else "entries that should be left out"
        return Finding("extra entries", f"Besides the right ones, your result has {what}.")
    if all(missing) and not any(extra):
        return Finding("missing entries", "Your result leaves out entries that belong in it.")
    return None


def _ratio(results: Results) -> float:
    """The one factor by which every number is out, or NaN."""
    pairs = [(e, a) for e, a in _paired(results) if math.isfinite(e) and abs(e) > 1e-9]
    ratios = [actual / expected for expected, actual in pairs]
    varied = len({round(expected, 6) for expected, _ in pairs}) > 1
    return ratios[0] if varied and all(same(ratios[0], ratio) for ratio in ratios) else math.nan


def _sign_or_percent(results: Results) -> Finding | None:
    if same(-1, ratio := _ratio(results)):
        text = "Every sign is flipped. Is a subtraction the wrong way round?"
        return Finding("sign flipped", text)
    if same(100, ratio):
        return Finding("percentage", "You return a percentage. Return a fraction, from 0 to 1.")
    return None


def _scaled(results: Results) -> Finding | None:
    if not math.isfinite(ratio := _ratio(results)) or same(0, ratio) or same(1, ratio):
        return None
    return Finding("scaled", f"Every result is {number(ratio)} times what it should be.")


def _nan(results: Results) -> Finding | None:
    pairs = [pair for pair in _paired(results) if not same(*pair)]
    if pairs and all(is_nan(actual) for _, actual in pairs):
        text = (
            "You get NaN where there should be a number. Look for arithmetic on a blank, or "
            "between Series whose labels do not line up."
        )
        return Finding("NaN spreads", text)
    if pairs and all(is_nan(expected) for expected, _ in pairs):
        text = "You give a number where there is no evidence, and the result should be NaN."
        return Finding("number for NaN", text)
    return None


def _constant(results: Results) -> Finding | None:
    (first_expected, first_actual), *rest = results
    should_vary = len(rest) >= 3 and not all(same(first_expected, e) for e, _ in rest)
    if should_vary and all(same(first_actual, actual) for _, actual in rest):
        return Finding(
            "constant", "Your function returned the same thing for every input that was tried."
        )
    return None
