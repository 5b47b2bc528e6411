"""Where each fit lies along the axes that a path can be drawn against.

Norms are of the coefficients per SD, which are the ones drawn, so no column's units can sway them.
"""

from typing import NamedTuple

import numpy as np

from regression_core.analysis.axis import Axis
from regression_core.analysis.result import Analysis
from regression_core.models.least_squares import dependent_terms
from regression_core.models.path import Path
from regression_core.once import once


class FullNorm(NamedTuple):
    """The L1 norm at which the shrinkage factor is 1."""

    size: float
    is_unpenalised: bool  # Otherwise it is the largest on the path.


def positions(analysis: Analysis, path: Path, axis: Axis) -> np.ndarray:
    """`path` is the analysis's, at any of its λs or at others. The log of λ = 0 is NaN."""
    if axis == "lambda":
        return path.lambdas
    if axis == "log-lambda":
        return np.log(np.where(path.lambdas > 0, path.lambdas, np.nan))
    if axis == "df":
        return analysis.sizes(path).astype(float)
    return _norms(path) / (full_norm(analysis).size if axis == "shrinkage" else 1)


@once
def full_norm(analysis: Analysis) -> FullNorm:
    """Where the fit without a penalty has many answers or none, each would give another scale."""
    training = analysis.training
    is_tall = training.varies.sum() < analysis.train_rows
    unpenalised = analysis.least_squares if is_tall else None
    if unpenalised is None or len(training.separating_terms()) or dependent_terms(training.linear).any():
        return FullNorm(float(_norms(analysis.path).max()) or 1.0, False)
    return FullNorm(float(_norms(unpenalised.point)[0]) or 1.0, True)


def _norms(path: Path) -> np.ndarray:
    return np.abs(path.per_sd).sum(axis=1)
