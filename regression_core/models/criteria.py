"""Information criteria: how well a fit does on its own rows, with a charge for each term."""

from math import comb, log

import numpy as np

from regression_core.families.family import Training


def criterion(
    name: str, training: Training, errors: np.ndarray, sizes: np.ndarray, selects: bool = True
) -> np.ndarray:
    """The "aic", "aicc" or "bic" of fits with these mean losses and degrees of freedom. Lower is better.

    A wide table can be fitted exactly, which the plain criteria would reward. There AIC gets its small-sample
    correction, and BIC is charged for the choice among so many sets of terms.
    """
    rows, terms, misfit = training.moments.rows, int(training.varies.sum()), training.misfit(errors)
    if name == "aicc" or (name == "aic" and is_wide(training)):
        spare = rows - sizes - 2
        return np.where(spare > 0, misfit + 2 * (sizes + 1) * rows / np.maximum(spare, 1e-9), np.inf)
    if name == "aic":
        return misfit + 2 * sizes
    if not is_wide(training):
        return misfit + np.log(rows) * sizes
    choices = np.array([log(comb(terms, int(size))) for size in sizes]) if selects else 0
    return np.where(sizes <= max(rows / 2, sizes.min()), misfit + np.log(rows) * sizes + 2 * choices, np.inf)


def is_wide(training: Training) -> bool:
    return bool(2 * training.varies.sum() > training.moments.rows)
