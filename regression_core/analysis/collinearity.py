"""How close the terms come to being combinations of each other, and how much the penalty helps."""

from dataclasses import dataclass

import numpy as np

from regression_core.models.blocks import Training
from regression_core.models.least_squares import dependent_terms

# A direction this much flatter than the steepest is weak: a condition index of 10.
WEAK_RATIO = 100
INVOLVED_SHARE = 0.3  # of the direction's largest loading
MOST_DIRECTIONS = 5


@dataclass(frozen=True)
class Collinearity:
    eigenvalues: np.ndarray  # of the correlation matrix, descending, zeros included
    l2: float  # what the penalty adds to each
    dependent: np.ndarray  # the terms that are exact combinations of others
    weak: list[
        tuple[float, np.ndarray]
    ]  # the weakest directions: eigenvalue and terms, largest loading first

    def condition_number(self, *, penalised: bool) -> float:
        largest, smallest = self.eigenvalues[[0, -1]] + penalised * self.l2
        return float(largest / smallest) if smallest > 0 else np.inf


def collinearity(training: Training, l2: float) -> Collinearity:
    spectrum = training.solver.ridge.spectrum()
    values = spectrum.values
    weak = []
    for index in np.flatnonzero(values * WEAK_RATIO < values[0])[::-1][:MOST_DIRECTIONS]:
        loadings = np.abs(spectrum.vectors[index])
        order = np.argsort(-loadings)
        weak.append((float(values[index]), order[loadings[order] >= INVOLVED_SHARE * loadings.max()]))
    eigenvalues = np.pad(values, (0, max(int(training.problem.varies.sum()) - len(values), 0)))
    return Collinearity(eigenvalues, l2, np.flatnonzero(dependent_terms(training)), weak)
