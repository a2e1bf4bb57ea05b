"""Right answers to lesson 09, by other routes than the solutions take."""

import numpy as np
import pandas as pd


def weights_for_item(watched, item, penalty):
    names = [name for name in watched if name != item]
    # Ridge regression is least squares with one more row for each weight.
    inputs = np.vstack([watched[names].to_numpy(), penalty**0.5 * np.eye(len(names))])
    target = np.r_[watched[item], np.zeros(len(names))]
    return pd.Series(dict(zip(names, np.linalg.lstsq(inputs, target, rcond=None)[0], strict=True)))


def ease_weights(matrix, penalty):
    watched = 1 - matrix.isna().astype(int)
    columns = {item: weights_for_item(watched, item, penalty) for item in watched}
    return pd.DataFrame(columns).fillna(0)


def choose_penalty(fitting, validation, penalties):
    def error(penalty):
        scores = validation.dot(ease_weights(fitting.where(fitting == 1), penalty))
        return (validation - scores).pow(2).sum().sum()

    best = sorted(penalties, key=error)[0]
    return best, error(best)


def reasons_for(weights, history, item, n):
    parts = [(value * weights.loc[name, item], name) for name, value in history.items()]
    best = sorted((part for part in parts if part[0] > 0), reverse=True)[:n]
    return pd.Series({name: value for value, name in best}, dtype=float)
