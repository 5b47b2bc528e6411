"""The optimality conditions, checked from the rows with none of the solvers' code."""

import numpy as np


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
    X, y, coef = np.asarray(X, float), np.asarray(y, float), np.atleast_2d(coef)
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
