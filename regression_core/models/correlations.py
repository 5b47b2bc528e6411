"""The correlations among a few terms and the target, from the cross-products that a fit already has."""

import numpy as np

from regression_core.families.gaussian import GaussianTraining


def correlations_among(textbook: GaussianTraining, terms: np.ndarray) -> np.ndarray:
    """The target has the first row and column. `textbook` is centred and standardised."""
    matrix = np.eye(len(terms) + 1)
    matrix[1:, 1:] = textbook.problem.products(terms, terms)
    matrix[0, 1:] = matrix[1:, 0] = textbook.correlations[terms]
    return np.clip(matrix, -1, 1)
