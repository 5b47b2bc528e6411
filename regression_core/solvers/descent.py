"""One sweep of coordinate descent, for the estimators that offer scikit-learn's options for it."""

import numpy as np

from regression_core.solvers.cholesky import add_multiple, dot


def sweep(
    matrix: np.ndarray,
    state: np.ndarray,
    on_gram: bool,
    order: np.ndarray,
    l1: np.ndarray,
    l2: np.ndarray,
    positive: bool,
    b: np.ndarray,
) -> float:
    """Updates `b` and `state` in place, and gives the largest change.

    `matrix` and `state` are ZᵀZ and the gradient if `on_gram`, else Zᵀ and the residuals.
    """
    largest = 0.0
    for j in order:
        pull = b[j] + (state[j] if on_gram else dot(matrix[j], state))
        shrunk = max(pull - l1[j], 0.0) if positive or pull > 0 else min(pull + l1[j], 0.0)
        change = shrunk / (1 + l2[j]) - b[j]
        if change != 0:
            b[j] += change
            add_multiple(state, -change, matrix[j])
            largest = max(largest, abs(change))
    return largest
