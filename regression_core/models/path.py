"""A solved path, which answers questions afterwards."""

import warnings
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np

from regression_core.errors import InputError
from regression_core.locales import Message
from regression_core.models.blocks import Training
from regression_core.models.checks import as_lambdas, as_matrix
from regression_core.models.grid import default_grid
from regression_core.solvers.knots import Knot, find_knots


@dataclass(frozen=True)
class Fit:
    """The model at one λ."""

    lambda_: float
    coef: np.ndarray  # (p,), in the columns' own units
    intercept: float
    standardized: np.ndarray  # (p,), the change in the target for one standard deviation of each column
    converged: bool

    def predict(self, X: Any) -> np.ndarray:
        matrix = as_matrix(X)
        if matrix.shape[1] != len(self.coef):
            raise InputError("fit.wrong_columns", expected=len(self.coef), got=matrix.shape[1])
        return matrix @ self.coef + self.intercept


@dataclass(frozen=True)
class Path:
    lambdas: np.ndarray  # (L,), descending
    l1_ratio: float
    standardized: np.ndarray  # (L, p)
    converged: np.ndarray  # (L,)
    training: Training = field(repr=False)

    @property
    def coef(self) -> np.ndarray:
        """(L, p), in the columns' own units."""
        return self.standardized * self.training.problem.inverse_scale

    @property
    def intercept(self) -> np.ndarray:
        return self._intercept(self.standardized)

    def at(self, lambda_: float) -> Fit:
        """Solved at exactly this λ, on the grid or off it."""
        lambdas = as_lambdas([lambda_])
        nearest = max(int((self.lambdas >= lambdas[0]).sum()) - 1, 0)
        solution, converged = self.standardized[nearest], self.converged[nearest]
        if self.lambdas[nearest] != lambdas[0]:
            start = solution if self.lambdas[nearest] > lambdas[0] else None
            (solution,), (converged,) = self.training.solver.solve(lambdas, self.l1_ratio, start)
            warn_if_short(np.array([converged]))
        coef = solution * self.training.problem.inverse_scale
        return Fit(float(lambda_), coef, float(self._intercept(solution)), solution, bool(converged))

    def knots(self, limit: int | None = None) -> list[Knot]:
        """Where terms enter and leave, from the largest λ down. Ridge has none."""
        if self.l1_ratio == 0:
            return []
        found = find_knots(self.training.problem, self.l1_ratio, self.lambdas, self.standardized)
        return list(islice(found, limit))

    def degrees_of_freedom(self, lambdas: np.ndarray) -> np.ndarray:
        """Ridge's effective number of terms at each λ, the intercept aside."""
        problem = self.training.problem
        curvatures = self.training.solver.ridge.curvatures()
        free = (problem.varies & (problem.l2_weight == 0)).sum()
        return free + (curvatures / (curvatures + lambdas[:, None])).sum(axis=1)

    def _intercept(self, solutions: np.ndarray) -> np.ndarray:
        problem = self.training.problem
        return problem.centre[-1] - solutions @ (problem.centre[:-1] * problem.inverse_scale)


def solve_path(training: Training, l1_ratio: float, lambdas: np.ndarray | None = None) -> Path:
    lambdas = default_grid(training.solver, l1_ratio) if lambdas is None else lambdas
    solutions, converged = training.solver.solve(lambdas, l1_ratio)
    return Path(lambdas, l1_ratio, solutions, converged, training)


def solve_at(training: Training, l1_ratio: float, lambda_: float) -> Fit:
    return solve_path(training, l1_ratio, np.array([lambda_])).at(lambda_)


def warn_if_short(converged: np.ndarray) -> None:
    if not converged.all():
        message = Message("fit.not_converged", count=int((~converged).sum()))
        warnings.warn(str(message), RuntimeWarning, stacklevel=3)
