"""How close the terms come to being combinations of each other, and how much the penalty helps."""

from dataclasses import dataclass

import numpy as np

from regression_core.families.gaussian import GaussianTraining
from regression_core.models.least_squares import dependent_terms

# A direction this much flatter than the steepest is weak: its condition index is over 10.
WEAK_RATIO = 100
INVOLVED_SHARE = 0.3  # A term takes part in a direction from this share of its largest loading.
MOST_DIRECTIONS = 5
MOST_TERMS_DECOMPOSED_AGAIN = 1500


@dataclass(frozen=True)
class Collinearity:
    eigenvalues: np.ndarray  # of the correlation matrix, descending, zeros included
    penalised: np.ndarray | None  # the same with the L2 penalty on the diagonal, if there is one
    dependent: np.ndarray  # the terms that are exact combinations of others
    weak: list[tuple[float, np.ndarray]]  # the weakest directions' eigenvalues, and their terms by loading


def condition_number(eigenvalues: np.ndarray) -> float:
    return float(eigenvalues[0] / eigenvalues[-1]) if eigenvalues[-1] > 0 else np.inf


def collinearity(textbook: GaussianTraining, fitted: GaussianTraining, l2: float) -> Collinearity:
    """`textbook` is centred and standardised. `fitted` has the same rows under the model's own options."""
    spectrum, varies = textbook.solver.ridge.spectrum(), textbook.varies
    values, weak = spectrum.values, []
    for index in np.flatnonzero(values * WEAK_RATIO < values[0])[::-1][:MOST_DIRECTIONS]:
        loadings = np.abs(spectrum.vectors[index])
        order = np.argsort(-loadings)
        weak.append((float(values[index]), order[loadings[order] >= INVOLVED_SHARE * loadings.max()]))
    eigenvalues, penalised = np.pad(values, (0, max(int(varies.sum()) - len(values), 0))), None

    # Per standard deviation, the terms' penalties differ if some are unpenalised or none is standardised.
    penalty = (
        l2 * (fitted.problem.l2_weight * (fitted.problem.scale * textbook.problem.inverse_scale) ** 2)[varies]
    )
    if penalty.any() and np.ptp(penalty) < 1e-12 * penalty[0]:
        penalised = eigenvalues + penalty[0]
    elif penalty.any() and len(penalty) <= MOST_TERMS_DECOMPOSED_AGAIN:
        terms = np.flatnonzero(varies)
        matrix = textbook.problem.products(terms, terms) + np.diag(penalty)
        # No eigenvalue can fall below this floor, though rounding beside a huge penalty may say so.
        penalised = np.maximum(np.linalg.eigvalsh(matrix)[::-1], eigenvalues + penalty.min())
    return Collinearity(eigenvalues, penalised, np.flatnonzero(dependent_terms(textbook)), weak)
