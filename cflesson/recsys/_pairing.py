"""Reading arguments that may be lists, dicts or Series, and pairing them by label."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import permutations, product

import numpy as np
import pandas as pd

from cflesson.recsys._labels import refuse_twins
from cflesson.recsys.arrays import Floats, Numbers


def paired(a: Numbers, b: Numbers) -> list[pd.Series]:
    """Two sets of ratings as Series with one index, and NaN where one of them lacks a label."""
    x, y = _as_labelled(a), _as_labelled(b)
    if isinstance(x, pd.Series) and isinstance(y, pd.Series) and not x.index.equals(y.index):
        for labels in (x.index, y.index):
            if not labels.is_unique:
                raise ValueError(f"The label {labels[labels.duplicated()][0]} occurs twice.")
        if x.index.dtype != y.index.dtype or x.index.dtype == object:
            refuse_twins("The pair of Series", [*x.index, *y.index])
        x, y = x.align(y)
    return aligned(a=x, b=y)


def aligned(**sequences: Numbers) -> list[pd.Series]:
    """The sequences as Series of floats, of one length and indexed by position.

    Series and dicts are paired by label, so all must have the same labels. The rest are paired
    by position.
    """
    given = {name: _as_labelled(values) for name, values in sequences.items()}
    labelled = {name: values for name, values in given.items() if isinstance(values, pd.Series)}
    for (first, leader), (name, values) in product(list(labelled.items())[:1], labelled.items()):
        if not values.index.equals(leader.index):
            _check_same_labels({first: leader.index, name: values.index})
            if unlabelled := [other for other in given if other not in labelled]:
                raise ValueError(
                    f"{first} and {name} have their labels in different orders, and "
                    f"{unlabelled[0]} has no labels. Make it a Series too."
                )
            given[name] = values.reindex(leader.index)
    arrays = [np.asarray(values, dtype=float) for values in given.values()]
    if any(array.ndim != 1 or array.shape != arrays[0].shape for array in arrays):
        sizes = ", ".join(
            f"{name} has shape {array.shape}" for name, array in zip(sequences, arrays, strict=True)
        )
        raise ValueError(f"Expected flat sequences of one length, but {sizes}.")
    positions = pd.Index(np.arange(len(arrays[0])))  # quicker to filter than a RangeIndex
    return [pd.Series(array, positions, copy=False) for array in arrays]


def _as_labelled(values: Numbers) -> "Sequence[float] | Floats | pd.Series":
    """A dict as a Series, and anything else as it is."""
    return pd.Series(values, dtype=float) if isinstance(values, Mapping) else values


def _check_same_labels(indexes: dict[str, pd.Index]) -> None:
    for (name, labels), (other, others) in permutations(indexes.items()):
        if lone := labels.difference(others, sort=False).tolist():
            problem = f"{name} has the label {lone[0]!r} and {other} does not"
        elif repeated := labels[labels.duplicated()].tolist():
            problem = f"{name} has the label {repeated[0]!r} more than once"
        else:
            continue
        raise ValueError(
            f"{name} and {other} are paired by label, but {problem}. Give both the same labels "
            "or, to pair them by position, pass .to_numpy() of each."
        )


def item_list(items: Iterable[Hashable]) -> list[Hashable]:
    """The items in a list, in a table's `item` column, or in a Series, in their order.

    A Series of scores stands for its labels, less those whose score is blank or False.
    """
    if isinstance(items, str):
        raise TypeError(f"Expected a list of items, such as [{items!r}], not one string.")
    if isinstance(items, pd.DataFrame):
        items = items["item"] if "item" in items or items.index.name != "item" else items.index
    elif isinstance(items, pd.Series) and _holds_scores(scores := items.dropna().infer_objects()):
        items = (scores[scores] if scores.dtype.kind == "b" else scores).index
    return list(items)


def _holds_scores(series: pd.Series) -> bool:
    """Are the values scores of the labels? If not, they are the items, which may be numbers."""
    labels = series.index
    if labels.name == "item":
        return True
    if series.dtype.kind not in "biuf" or series.name == "item" or labels.name == "user":
        return False
    if series.dtype.kind == "b" or (series % 1 != 0).any():
        return True
    if labels.dtype.kind not in "iu" or series.name in ("rating", "score", "count", "prediction"):
        return labels.is_unique
    if series.empty or labels.equals(pd.RangeIndex(len(labels))) or not labels.is_unique:
        return False
    if series.name is not None and labels.name is None:  # A column, from some rows of a table.
        return False
    raise ValueError(
        "This Series has whole numbers as its labels and as its values, so either could be the "
        "items. Pass its .index for the labels, or its .tolist() for the values."
    )
