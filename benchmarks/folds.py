"""Cross-validation for the tools whose own cannot be given both λs and folds."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np


def splits(folds):
    return [(np.flatnonzero(folds != k), np.flatnonzero(folds == k)) for k in np.unique(folds)]


def by_fold(path, X, y, folds, cores, is_logistic=False):
    """`path(rows)` gives a row of coefficients for each λ, with the intercept first."""

    def error(split):
        found, actual = path(split[0]), y[split[1], None]
        links = X[split[1]] @ found[:, 1:].T + found[:, 0]
        losses = np.log1p(np.exp(links * (1 - 2 * actual))) if is_logistic else np.square(links - actual)
        return losses.sum(axis=0)

    with ThreadPoolExecutor(cores) as pool:
        list(pool.map(error, splits(folds)))
    return path(np.arange(len(y)))[:, 0 if is_logistic else 1 :]
