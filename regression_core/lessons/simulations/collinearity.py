"""Least squares and ridge as two columns become one, or as columns outnumber the rows."""

from dataclasses import dataclass

import numpy as np

from regression_core.lessons.simulations.pairs import correlated_pair, curvature_of, standardised
from regression_core.models.arrays import fit_path

ROWS = 20
LAMBDA = 0.2
NUDGE = 1.0  # one standard deviation of the noise
CORRELATIONS = 1 - np.geomspace(1, 0.0005, 161)
COLUMN_COUNTS = np.arange(2, 31)


@dataclass(frozen=True)
class Response:
    """One method on each frame's table. Absent columns, and answers that are not unique, are NaN."""

    eigenvalues: np.ndarray  # (frames, p) of XᵀX/n + λI, descending
    coef: np.ndarray  # (frames, p)
    nudged: np.ndarray  # (frames, p), after `NUDGE` is added to one value of y

    @property
    def determinant(self) -> np.ndarray:
        return np.nanprod(self.eigenvalues, axis=1)

    @property
    def condition(self) -> np.ndarray:
        with np.errstate(divide="ignore"):
            return self.eigenvalues[:, 0] / np.nanmin(self.eigenvalues, axis=1)

    @property
    def throw(self) -> np.ndarray:
        """The largest change that the nudge makes in a coefficient."""
        return np.fmax.reduce(np.abs(self.nudged - self.coef), axis=1)


@dataclass(frozen=True)
class Breakdown:
    tables: list[tuple[np.ndarray, np.ndarray]]  # X and y, for each frame
    row: int  # the one that is nudged
    ols: Response
    ridge: Response


def correlating() -> Breakdown:
    tables = [correlated_pair(correlation, (1, 1), ROWS) for correlation in CORRELATIONS]
    return _breakdown(tables, tables[-1][0])


def widening() -> Breakdown:
    generator = np.random.default_rng(13)
    X = standardised(generator.normal(size=(ROWS, COLUMN_COUNTS[-1])))
    y = X[:, 0] + X[:, 1] + generator.normal(size=ROWS)
    return _breakdown([(X[:, :count], y) for count in COLUMN_COUNTS], X[:, : ROWS - 1])


def _breakdown(tables: list[tuple[np.ndarray, np.ndarray]], worst: np.ndarray) -> Breakdown:
    """Nudges the row that has most say in the weakest direction of `worst`."""
    row = int(np.abs(np.linalg.svd(worst, full_matrices=False)[0][:, -1]).argmax())
    lambdas = np.array([LAMBDA, 0.0])
    parts = np.full((2, 3, len(tables), tables[-1][0].shape[1]), np.nan)  # method, field, frame, column
    for frame, (X, y) in enumerate(tables):
        count, rank = X.shape[1], np.linalg.matrix_rank(X)
        eigenvalues = np.where(np.arange(count) < rank, np.linalg.eigvalsh(curvature_of(X))[::-1], 0)
        parts[:, 0, frame, :count] = eigenvalues + lambdas[:, None]
        parts[:, 1, frame, :count] = fit_path(X, y, 0, lambdas).coef
        parts[:, 2, frame, :count] = fit_path(X, y + NUDGE * (np.arange(ROWS) == row), 0, lambdas).coef
        if rank < count:
            parts[1, 1:, frame] = np.nan
    return Breakdown(tables, row, ols=Response(*parts[1]), ridge=Response(*parts[0]))
