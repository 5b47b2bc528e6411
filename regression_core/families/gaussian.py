"""Least squares, with any of the penalties: the loss is the squared error.

Whatever is learnt from data (filling, levels, scaling) is learnt in `Gaussian.train`, from the chosen
blocks alone. That is why nothing leaks from a held-out block.
"""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

import numpy as np

from regression_core.design.blocks import BlockedRows
from regression_core.design.preparation import Preparation
from regression_core.families.family import Moments, Solutions, Traits
from regression_core.families.summaries import RowBlocks, SummarisedBlocks, blocks_of
from regression_core.matrix import TARGET
from regression_core.parallel import CORES
from regression_core.progress import StepProgress, silent
from regression_core.solvers.grid import default_grid
from regression_core.solvers.knots import Knot, find_knots
from regression_core.solvers.problem import Objective, Problem
from regression_core.solvers.solver import Solver
from regression_core.solvers.sparse_problem import SparseProblem
from regression_core.solvers.sparse_summary import SparseSummary
from regression_core.solvers.summary import Summary, squared_errors
from regression_core.solvers.wide import RowsInPlace, WideProblem

FEWEST_COLUMNS_THREADED = 41
PROBLEMS: dict[type, type[Problem]] = {SparseSummary: SparseProblem, RowsInPlace: WideProblem}


class GaussianTraining:
    """See `Training`. The solvers work on columns of unit length, and this converts to and from them."""

    family_name = "gaussian"
    negligible_error = 0.0

    def __init__(self, problem: Problem, preparation: Preparation) -> None:
        self.problem, self.solver, self.preparation = problem, Solver(problem), preparation
        self.varies, self.null_error = problem.varies, problem.total
        self.moments = Moments(
            int(problem.count),
            problem.weight,
            problem.mean,
            problem.deviation,
            problem.target_mean,
            problem.target_deviation,
        )

    @property
    def linear(self) -> GaussianTraining:
        return self

    @property
    def target_unit(self) -> float:
        """What the elastic net's mix must allow for."""
        return self.moments.target_deviation

    link_deviation = target_unit  # Betas are told in this.

    def separating_terms(self) -> np.ndarray:
        return np.zeros(0, int)

    def fit(self, lambdas: np.ndarray, l1_ratio: float, start: np.ndarray | None = None) -> Solutions:
        problem = self.problem
        coef, converged = self.solver.solve(
            lambdas, l1_ratio, None if start is None else start * problem.scale
        )
        coef *= problem.inverse_scale
        return Solutions(lambdas, coef, problem.target_centre - coef @ problem.centre, converged)

    def error(self, solutions: Solutions) -> np.ndarray:
        return self.problem.mean_squared_error(solutions.coef * self.problem.scale)

    def grid(self, l1_ratio: float) -> np.ndarray:
        return default_grid(self.solver, l1_ratio)

    def refit(self, solutions: Solutions) -> Solutions:
        coef = self.solver.solve_on_kept(solutions.coef) * self.problem.inverse_scale
        return replace(
            solutions, coef=coef, intercept=self.problem.target_centre - coef @ self.problem.centre
        )

    def reweighted(self, factors: np.ndarray) -> GaussianTraining:
        problem = copy(self.problem)
        problem.l1_weight = problem.l1_weight * factors
        return GaussianTraining(problem, self.preparation)

    def misfit(self, errors: np.ndarray) -> np.ndarray:
        return self.moments.rows * np.log(np.maximum(errors, 1e-14 * self.null_error) + 1e-300)

    @property
    def lengths(self) -> np.ndarray:
        return self.problem.scale

    @property
    def l1_weight(self) -> np.ndarray:
        return self.problem.l1_weight

    def knots(self, solutions: Solutions, l1_ratio: float) -> Iterator[Knot]:
        return find_knots(self.problem, l1_ratio, solutions.lambdas, solutions.coef * self.problem.scale)

    def degrees_of_freedom(self, lambdas: np.ndarray) -> np.ndarray:
        return self.solver.degrees_of_freedom(lambdas)

    @property
    def correlations(self) -> np.ndarray:
        """Each term's correlation with the target. Without an intercept it is taken about zero."""
        return np.where(self.varies, self.problem.correlation / np.sqrt(self.null_error), np.nan)


@dataclass(frozen=True, eq=False)
class Gaussian:
    """See `Family`."""

    traits: ClassVar = Traits(
        "gaussian",
        loss="mse",
        score="r2",
        typical="rmse",
        charted=("mse", "rmse", "r2"),
        listed=("mse", "rmse", "r2"),
        offers=frozenset(
            {
                "ridge_trace",
                "residual_checks",
                "last_value",
                "geometry",
                "intervals",
                "dispersion",
                "log_target",
            }
        ),
    )

    rows: BlockedRows
    blocks: SummarisedBlocks | RowBlocks
    objective: Objective

    @classmethod
    def of(
        cls, rows: BlockedRows, objective: Objective, on_share: StepProgress = silent, as_rows: bool = False
    ) -> Gaussian:
        """Reads the rows once. With `as_rows`, even tall ones are kept as they are."""
        return cls(rows, RowBlocks(rows, on_share) if as_rows else blocks_of(rows, on_share), objective)

    def redealt(self, rows: BlockedRows) -> Gaussian:
        """The same rows in other blocks. Rows that are held are not copied."""
        if isinstance(self.blocks, RowBlocks):
            return replace(self, rows=rows, blocks=type(self.blocks)(rows, silent, self.blocks))
        return self.of(rows, self.objective)

    @property
    def block_weights(self) -> np.ndarray:
        return self.blocks.weights

    @property
    def threads(self) -> int:
        return CORES if self.rows.shape[1] >= FEWEST_COLUMNS_THREADED else 1

    @property
    def linear(self) -> Gaussian:
        return self

    @staticmethod
    def mean(links: np.ndarray) -> np.ndarray:
        """The target's mean at these values of the linear predictor."""
        return links

    @staticmethod
    def variance(links: np.ndarray) -> np.ndarray:
        """The target's variance there, up to a factor."""
        return np.ones_like(links)

    @staticmethod
    def row_losses(links: np.ndarray, target: np.ndarray) -> np.ndarray:
        """What fits on different scales are compared by. One wild row would decide a squared error.

        A logged target predicts the median, which absolute errors favour. So each fit is moved to its own.
        """
        misses = links - target
        return np.abs(misses - np.median(misses, axis=-1, keepdims=True))

    def solve_ahead(self, *wishes: object) -> None:
        """The fits already share the blocks' summaries."""

    refit_ahead = solve_ahead

    def textbook(self) -> Gaussian:
        """The same rows with every term centred, standardised and penalised alike."""
        return replace(self, objective=Objective())

    def train(self, times: np.ndarray, preparation: Preparation | None = None) -> GaussianTraining:
        """With a `preparation`, the terms are those given, and are not learnt from these blocks."""
        summary, objective = self.blocks.summary(times), self.objective
        preparation = preparation or self.rows.learn(summary.mean, summary.sums, summary.count)
        if isinstance(objective.penalty_factor, np.ndarray):
            objective = replace(objective, penalty_factor=objective.penalty_factor[preparation.named_after])
        summary = _of_terms(summary, preparation)
        form = PROBLEMS.get(type(summary), Problem)
        refactor = (
            None if summary.factored and form is Problem else partial(self._factored, times, preparation)
        )
        return GaussianTraining(form(summary, objective, refactor), preparation)

    def score(self, training: GaussianTraining, block: int, solutions: Solutions) -> tuple[np.ndarray, float]:
        held_out, problem = _of_terms(self.blocks.block(block), training.preparation), training.problem
        # Measuring from the training centre, and not from the intercept, keeps the digits of large values.
        errors = squared_errors(held_out, problem.centre, problem.target_centre, solutions.coef)
        return errors / held_out.weight, _error_of_constant(held_out, problem.target_centre)

    def error_of_constant(self, block: int, prediction: float) -> float:
        return _error_of_constant(self.blocks.block(block), prediction)

    def _factored(self, times: np.ndarray, preparation: Preparation) -> Summary:
        return _of_terms(self.blocks.factored(times), preparation)


def _error_of_constant(rows: Summary, prediction: float) -> float:
    return rows.target_variance + (rows.mean[TARGET] - prediction) ** 2


def _of_terms(summary: Summary, preparation: Preparation) -> Summary:
    """Turns a summary of encoded columns into that of the terms, which are linear in them."""
    return summary if preparation.changes_nothing else summary.combined(preparation.matrix)
