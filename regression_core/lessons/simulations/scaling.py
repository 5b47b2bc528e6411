"""Children's weight from their height and age, as height is written in ever smaller units."""

from dataclasses import dataclass

import numpy as np

from regression_core.lessons.simulations.pairs import circle, contours, correlated_pair, curvature_of
from regression_core.models.arrays import fit_ols, fit_path

LAMBDA = 1.0
UNITS_PER_METRE = np.geomspace(1, 1000, 91)
MEANS = np.array([1.4, 10.0])  # in metres and years
DEVIATIONS = np.array([0.1, 1.0])


@dataclass(frozen=True)
class Answers:
    """One way of fitting each frame's table. All is per standard deviation, so that frames compare."""

    per_sd: np.ndarray  # (frames, 2)
    region: np.ndarray  # (frames, points, 2): the coefficients whose penalty equals the answer's
    contour: np.ndarray  # (frames, points, 2): those whose RSS does


@dataclass(frozen=True)
class Rescaling:
    model: str
    deviations: np.ndarray  # (frames, 2), of the columns as they are written
    least_squares: np.ndarray  # (2,)
    curvature: np.ndarray  # (2, 2)
    raw: Answers
    standardised: Answers


def children() -> tuple[np.ndarray, np.ndarray]:
    """Height in metres and age in years, and weight in kilograms."""
    scores, effect = correlated_pair(0.4, (4, 3), rows=60)
    return MEANS + DEVIATIONS * scores, 33 + effect


def rescale(model: str) -> Rescaling:
    (X, y), l1_ratio = children(), float(model == "lasso")
    tables = [X * [units, 1] for units in UNITS_PER_METRE]
    deviations = np.array([table.std(axis=0) for table in tables])
    best, curvature = fit_ols(X, y).coef * DEVIATIONS, curvature_of((X - MEANS) / DEVIATIONS)
    order = 1 if l1_ratio else 2
    ball = circle() / np.linalg.norm(circle(), order, axis=1, keepdims=True)

    def answers(standardize: bool) -> Answers:
        coef = np.array([fit_path(table, y, l1_ratio, [LAMBDA], standardize).coef[0] for table in tables])
        per_sd, stretch = coef * deviations, np.ones_like(deviations) if standardize else deviations
        radii = np.linalg.norm(per_sd / stretch, order, axis=1, keepdims=True) * stretch
        excess = (((per_sd - best) @ curvature) * (per_sd - best)).sum(axis=1) / 2
        return Answers(per_sd, ball * radii[:, None], contours(best, curvature, excess))

    return Rescaling(model, deviations, best, curvature, answers(False), answers(True))
