"""The hat matrix of any fit: for the lasso and the elastic net, that of the terms in use."""

import numpy as np

from regression_core.families.choice import AnyTraining
from regression_core.families.gaussian import GaussianTraining
from regression_core.models.path import Fit
from regression_core.solvers.spectrum import RESOLUTION, from_root


def hat_of(
    training: AnyTraining, fit: Fit, in_use: np.ndarray, l2: float
) -> tuple[np.ndarray, np.ndarray, float]:
    """The centre, H and the base in:  leverage = share of weight · variance · (base + ‖H(x − centre)‖²)."""
    if isinstance(training, GaussianTraining):
        problem = training.problem
        return problem.centre[in_use], hat_root(training, in_use, l2), float(problem.objective.fit_intercept)
    root = training.hat_root(fit.coef, fit.intercept, in_use, l2)
    slopes, lifts = root[:, :-1][:, in_use], root[:, -1]
    # What the slopes cannot reach of the intercept's column is the same for every row.
    centre = np.linalg.lstsq(slopes, -lifts)[0]
    return centre, slopes, float(np.square(lifts + slopes @ centre).sum())


def hat_root(training: GaussianTraining, in_use: np.ndarray, l2: float) -> np.ndarray:
    """A matrix H, (rank, terms in use), from which each row's leverage follows.

    Apart from the intercept's share, a row's leverage is its share of the weight times ‖H(x − centre)‖².
    """
    problem = training.problem
    penalty = l2 * problem.l2_weight[in_use]
    if not in_use.any():
        return np.zeros((0, 0))
    if (in_use == problem.varies).all() and np.ptp(penalty) == 0:
        spectrum = training.solver.ridge.spectrum(penalty[0])
        root = spectrum.vectors[:, in_use] / np.sqrt(spectrum.values + penalty[0])[:, None]
    elif problem.is_wide and l2 > 0:
        columns, target = problem.root
        stretch = 1 / np.sqrt(np.maximum(penalty, 1e-10))
        spectrum = from_root(columns[in_use] * stretch[:, None], target)
        root = spectrum.vectors * stretch / np.sqrt(spectrum.values + 1)[:, None]
    else:
        terms = np.flatnonzero(in_use)
        system = problem.products(terms, terms) + np.diag(penalty)
        unit = 1 / np.sqrt(system.diagonal())
        values, vectors = np.linalg.eigh(system * unit * unit[:, None])
        kept = values > RESOLUTION * values[-1]
        root = vectors.T[kept] * unit / np.sqrt(values[kept])[:, None]
    return root * problem.inverse_scale[in_use]
