"""Two standardised features under three penalties: where a contour of the RSS touches each one's region."""

from dataclasses import dataclass

import numpy as np

from regression_core.analysis.study import ShownRows
from regression_core.errors import InputError
from regression_core.lessons.simulations.pairs import (
    circle,
    contours,
    correlated_pair,
    curvature_of,
    standardised,
)
from regression_core.matrix import as_dense
from regression_core.models.arrays import fit_path

FRAMES = 151
L1_RATIOS = {"lasso": 1.0, "elastic-net": 0.25, "ridge": 0.0}
LARGEST_LAMBDA = 4.0  # past every lasso's last zero, since no correlation exceeds 1
WEAKEST_CORRELATION = 1e-8


@dataclass(frozen=True)
class Touch:
    """One penalty at each λ."""

    l1_ratio: float
    coef: np.ndarray  # (frames, 2)
    region: np.ndarray  # (frames, points, 2): the b whose penalty equals the solution's
    contour: np.ndarray  # (frames, points, 2): the b whose RSS equals the solution's
    unpenalised: np.ndarray  # (frames, 2): each coefficient's least squares value, with the other held fixed


@dataclass(frozen=True)
class Geometry:
    rows: int
    lambdas: np.ndarray  # (frames,), ascending
    curvature: np.ndarray  # (2, 2)
    least_squares: np.ndarray  # (2,)
    touches: dict[str, Touch]


def example() -> Geometry:
    return geometry(*correlated_pair(0.4, (1.7, 0.6)))


def ranked_terms(rows: ShownRows) -> list[int]:
    """The terms that vary in the training rows, the most correlated with the target first."""
    terms, target = rows.terms[~rows.is_test], rows.target[~rows.is_test]
    varying = np.flatnonzero(as_dense(terms.max(axis=0)) > as_dense(terms.min(axis=0)))
    # Sparse terms are made dense a few at a time.
    some = (as_dense(terms[:, part]) for part in np.array_split(varying, len(varying) // 500 + 1))
    strength = np.abs(np.concatenate([(target - target.mean()) @ standardised(one) for one in some]))
    return varying[np.argsort(-strength, kind="stable")].tolist()


def of_terms(rows: ShownRows, pair: tuple[int, int]) -> Geometry:
    return geometry(as_dense(rows.terms[:, list(pair)])[~rows.is_test], rows.target[~rows.is_test])


def geometry(X: np.ndarray, y: np.ndarray) -> Geometry:
    """The target is standardised too, so that one λ suits all three penalties whatever its units."""
    X, y = standardised(X), (y - y.mean()) / (y.std() or 1.0)
    curvature, correlations = curvature_of(X), X.T @ y / len(y)
    strongest = np.abs(correlations).max()
    if strongest < WEAKEST_CORRELATION:
        raise InputError("lesson.unrelated_pair")
    # Nearly collinear features reach their first zero very early, and the control must start before it.
    first_zero = min((knot.lambda_ for knot in fit_path(X, y).knots()), default=strongest)
    lambdas = np.geomspace(min(strongest / 60, first_zero / 20), LARGEST_LAMBDA, FRAMES)
    least_squares = fit_path(X, y, 0, [0.0]).coef[0]

    def touch(l1_ratio: float) -> Touch:
        coef = fit_path(X, y, l1_ratio, lambdas[::-1]).coef[::-1]
        gap = coef - least_squares
        excess = np.maximum((gap @ curvature * gap).sum(axis=1) / 2, 0)
        contour = contours(least_squares, curvature, excess)
        return Touch(l1_ratio, coef, _region(coef, l1_ratio), contour, coef + correlations - coef @ curvature)

    touches = {model: touch(l1_ratio) for model, l1_ratio in L1_RATIOS.items()}
    return Geometry(len(y), lambdas, curvature, least_squares, touches)


def shrink(values: np.ndarray, lambdas: np.ndarray, l1_ratio: float) -> np.ndarray:
    """What the penalty makes of unpenalised `values`, (frames, k): a soft threshold, then a proportion."""
    kept = np.maximum(np.abs(values) - lambdas[:, None] * l1_ratio, 0)
    return np.sign(values) * kept / (1 + lambdas[:, None] * (1 - l1_ratio))


def _region(coef: np.ndarray, l1_ratio: float) -> np.ndarray:
    """Along each direction the penalty is a quadratic in the distance, solved for the solution's level."""
    level = (l1_ratio * np.abs(coef) + (1 - l1_ratio) / 2 * coef**2).sum(axis=1)[:, None]
    slope = l1_ratio * np.abs(circle()).sum(axis=1)
    distance = 2 * level / (slope + np.sqrt(slope**2 + 2 * (1 - l1_ratio) * level))
    return distance[..., None] * circle()
