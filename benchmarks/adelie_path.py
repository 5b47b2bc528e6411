"""adelie's cross-validated path. It has no build past Python 3.12, so `peers.py` runs this in another one."""

import sys

import adelie
import numpy as np

from benchmarks.folds import by_fold
from benchmarks.measure import best_seconds, megabytes, reset_peak


def fit(X, y, l1_ratio, lambdas, folds, cores, is_logistic):
    loss = adelie.glm.binomial if is_logistic else adelie.glm.gaussian

    def path(rows):
        options = {"alpha": float(l1_ratio), "lmda_path": lambdas, "early_exit": False, "progress_bar": False}
        state = adelie.grpnet(np.asfortranarray(X[rows]), loss(y[rows]), **options)
        return np.column_stack([state.intercepts, state.betas.toarray()])

    return by_fold(path, X, y, folds, int(cores), is_logistic)


if __name__ == "__main__":
    X, y, l1_ratio, lambdas, folds, *how = np.load(exchange := sys.argv[1]).values()
    some, found = np.linspace(0, len(y) - 1, 60).astype(int), []
    fit(X[some, :5], y[some], l1_ratio, lambdas[:3], np.arange(60) % 3, *how)  # This loads the libraries.
    before = reset_peak()
    seconds = best_seconds(
        lambda: found.__setitem__(slice(None), [fit(X, y, l1_ratio, lambdas, folds, *how)])
    )
    np.savez(exchange, found[0], seconds, megabytes("VmHWM") - before)
