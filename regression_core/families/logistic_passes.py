"""What the logistic loss needs of rows that pass by in runs: deviances, gradients and Hessians."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from regression_core.design.blocks import Run
from regression_core.matrix import PREDICTORS, TARGET, as_dense, is_sparse, target_of, with_last_column
from regression_core.progress import checkpoint
from regression_core.solvers.kernel import compiled_responses
from regression_core.solvers.logistic_rows import Rows

# A held-out chance counts as at least this, as in cv.glmnet, so that one sure miss is not infinitely bad.
LEAST_CHANCE = 1e-5
LINKS_AT_ONCE = 2**17


@dataclass(frozen=True)
class Points:
    """Some linear predictors, in the encoded columns less `origin`. The intercept has the target's place."""

    origin: np.ndarray
    coef: np.ndarray  # (k, columns)
    times: np.ndarray  # (k, blocks): how many times each counts each block


def deviance(links: np.ndarray, target: np.ndarray, *, held_out: bool) -> np.ndarray:
    """Each row's, along the last axis."""
    limit = np.log((1 - LEAST_CHANCE) / LEAST_CHANCE) if held_out else 700
    # log1p can take twice as long as log, and is more exact only where a row's deviance is almost 0.
    return 2 * np.log(1 + np.exp(np.clip(links * (1 - 2 * target), -limit, limit)))


def deviances(points: Points, trained: np.ndarray, runs: Iterator[Run]) -> np.ndarray:
    """The weighted sums (k, blocks). A block that a point was not `trained` on is held out."""
    sums = np.zeros(points.times.shape)
    for block, chosen, values, target, weights in _slices(points, runs):
        for held_out in (False, True):
            if len(some := chosen[(trained[chosen, block] == 0) == held_out]):
                sums[some, block] += (
                    deviance(points.coef[some] @ values.T, target, held_out=held_out) @ weights
                )
    return sums


def derivatives(points: Points, curved: np.ndarray, runs: Iterator[Run]) -> tuple[np.ndarray, np.ndarray]:
    """Every point's negated gradient, and the Hessians of those that `curved` names."""
    width = points.coef.shape[1]
    gradients, hessians = np.zeros(points.coef.shape), np.zeros((len(curved), width, width))
    places, respond = np.full(len(points.coef), -1), compiled_responses()
    places[curved] = np.arange(len(curved))
    for block, chosen, values, target, weights in _slices(points, runs, keep_sparse=False):
        columns, times = np.ascontiguousarray(values.T), points.times[chosen, block].astype(float)
        rows = Rows(columns, target.copy(), weights.astype(float), *np.empty((2, len(target))))
        residuals = points.coef[chosen] @ columns
        respond(rows, residuals, times, places[chosen], hessians)
        gradients[chosen] += times[:, None] * (residuals @ values)
    return gradients, hessians


def farthest_links(points: Points, runs: Iterator[Run]) -> np.ndarray:
    found = np.zeros(len(points.coef))
    for _, chosen, values, _, _ in _slices(points, runs):
        found[chosen] = np.maximum(found[chosen], np.abs(points.coef[chosen] @ values.T).max(axis=1))
    return found


def _slices(
    points: Points, runs: Iterator[Run], keep_sparse: bool = True
) -> Iterator[tuple[int, np.ndarray, Any, np.ndarray, np.ndarray]]:
    for block, values, weights in runs:
        chosen = np.flatnonzero(points.times[:, block])
        stays_sparse = keep_sparse and is_sparse(values) and not points.origin.any()
        # Each slice reads all coefficients, of which sparse rows can have very many.
        length = max(LINKS_AT_ONCE // (len(chosen) or 1), values.shape[1] if stays_sparse else 0, 1024)
        for start in range(0, values.shape[0] if len(chosen) else 0, length):
            checkpoint()
            rows = slice(start, start + length)
            some = values[rows] if stays_sparse else as_dense(values[rows])
            target, ones = target_of(some), np.ones(some.shape[0])
            if stays_sparse:
                centred = with_last_column(some[:, PREDICTORS], ones)
            else:
                centred = some - points.origin
                centred[:, TARGET] = 1
            yield block, chosen, centred, target, ones if weights is None else weights[rows]
