"""The optimality conditions, checked from the rows with none of the solvers' code."""

import numpy as np
from scipy import sparse

MOST_CELLS_MADE_DENSE = 2_000_000


def optimality_miss(
    X,
    y,
    coef,
    lambdas,
    l1_ratio,
    *,
    weights=None,
    factor=1.0,
    positive=False,
    standardize=True,
    intercept=True,
    logistic_intercepts=None,
):
    """The worst violation, as a share of λ·(ρ + (1 − ρ)·max|b|). Rounding in the check is allowed for."""
    y, coef = np.asarray(y, float), np.atleast_2d(coef)
    if sparse.issparse(X) and np.prod(X.shape) > MOST_CELLS_MADE_DENSE:
        assert weights is None and factor == 1 and standardize and intercept and not positive
        return _sparse_miss(X, y, coef, lambdas, l1_ratio, logistic_intercepts)
    X = np.asarray(X.toarray() if sparse.issparse(X) else X, float)
    lambdas = np.reshape(lambdas, (-1, 1))
    share = np.full(len(y), 1 / len(y)) if weights is None else weights / weights.sum()
    if logistic_intercepts is not None:
        residuals = y - (1 + np.tanh((coef @ X.T + np.reshape(logistic_intercepts, (-1, 1))) / 2)) / 2
    centred = X - X[0]
    centred -= share @ centred
    deviation = np.sqrt(share @ centred**2)
    if intercept:
        X, y = centred, y - share @ y
    length = np.sqrt(share @ X**2)
    unit = np.where(deviation > 0, deviation, np.where(length > 0, length, 1)) if standardize else 1.0
    b = coef * unit
    if logistic_intercepts is None:
        residuals = y - coef @ X.T
    gradient = (residuals * share) @ X / unit - lambdas * (1 - l1_ratio) * factor * b
    bound = lambdas * l1_ratio * factor
    idle = (gradient if positive else np.abs(gradient)) - bound
    violation = np.where(b != 0, np.abs(gradient - bound * np.sign(b)), idle)
    rounding = 1e-13 * (np.sqrt(share @ y**2) + np.abs(coef) @ length)[:, None] * length / unit
    scale = lambdas * (l1_ratio + (1 - l1_ratio) * np.abs(b).max(axis=1, keepdims=True))
    if intercept and logistic_intercepts is not None:
        violation[:, 0] = np.maximum(violation[:, 0], np.abs(residuals @ share))
    return float((np.maximum(violation - rounding, 0) / np.maximum(scale, 1e-300)).max())


def _sparse_miss(X, y, coef, lambdas, l1_ratio, logistic_intercepts):
    """The same under the default options, one λ at a time."""
    mean = X.mean(axis=0)
    deviation, worst = np.sqrt(X.power(2).mean(axis=0) - mean**2), 0.0
    for point, (slopes, lambda_) in enumerate(zip(coef, lambdas, strict=True)):
        links, b = X @ slopes, slopes * deviation
        if logistic_intercepts is not None:
            links = (1 + np.tanh((links + logistic_intercepts[point]) / 2)) / 2
        residuals, bound = y - links, lambda_ * l1_ratio
        gradient = (residuals - residuals.mean()) @ X / len(y) / np.where(deviation > 0, deviation, 1)
        gradient -= lambda_ * (1 - l1_ratio) * b
        violation = np.where(b != 0, np.abs(gradient - bound * np.sign(b)), np.abs(gradient) - bound).max()
        rounding = 1e-13 * (y.std() + np.abs(b).sum())
        worst = max(worst, (violation - rounding) / (bound + (lambda_ - bound) * np.abs(b).max()))
    return worst
