"""The shape of the logistic loss at a fit without a penalty: along which directions it has a minimum."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from regression_core.solvers.newton_step import UNPENALISED_TOLERANCE
from regression_core.solvers.spectrum import RESOLUTION

# Along a direction that separates the outcomes, the curvature is at most this share of the columns' own.
FLAT = 1e-4
# A column with a far outlier is as flat. But going back along that costs the fit more than this.
NO_GAIN = 100 * UNPENALISED_TOLERANCE


class Unpenalised(NamedTuple):
    """The fit of some terms without any penalty, in the solvers' coefficients."""

    b: np.ndarray  # of dependent terms, the shortest
    converged: bool
    root: np.ndarray  # (rank, q): rootᵀ·root inverts the Hessian, along the directions that have a minimum
    flat: np.ndarray  # (any, q): the other directions, orthonormal. Along them the outcomes are separated.


def examined(
    b: np.ndarray,
    converged: bool,
    directions: np.ndarray,
    gram: np.ndarray,
    hessian: np.ndarray,
    variance: float,
) -> Unpenalised:
    """`gram` and `hessian` are along `directions` (r, q). `variance` is a row's without terms."""
    values, vectors = np.linalg.eigh(gram)
    kept = values > 10 * RESOLUTION * values.max(initial=0)
    whitening = (vectors[:, kept] / np.sqrt(values[kept])).T
    curvatures, turns = np.linalg.eigh(whitening @ hessian @ whitening.T)
    axes, span = turns.T @ whitening, vectors.T[kept] @ directions
    along = axes @ gram @ directions @ b
    is_flat = (curvatures < FLAT * variance) & (curvatures * along**2 < NO_GAIN * (1 + np.abs(b).sum()))
    root = axes[~is_flat] @ directions / np.sqrt(curvatures[~is_flat])[:, None]
    return Unpenalised((span @ b) @ span, converged, root, np.linalg.qr((axes[is_flat] @ directions).T)[0].T)


def which_separate(sets: np.ndarray, separating_terms: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """For each of a path's sets of terms (L, p), whether it separates the outcomes.

    Asking costs a fit. But any set that holds separating terms separates, and no part of a safe set does.
    """
    separates, is_open = np.zeros(len(sets), bool), np.ones(len(sets), bool)
    asked = np.asarray(sets.any(axis=0))
    while is_open.any():
        if len(terms := separating_terms(asked)):
            separates |= sets[:, terms].all(axis=1)
            is_open &= ~separates
        else:
            is_open &= sets[:, ~asked].any(axis=1)
        if len(left := np.flatnonzero(is_open)):
            asked = sets[left[len(left) // 2]]
    return separates
