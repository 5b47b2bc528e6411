"""Cross-validation: every fold is prepared, scaled and solved from its own training rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from regression_core.locales import Message
from regression_core.models.blocks import Blocks, Fold, Training
from regression_core.models.grid import beyond, default_grid
from regression_core.models.path import Path
from regression_core.parallel import in_parallel
from regression_core.progress import Progress, silent

DECADES_PER_EXTENSION = 1
MOST_EXTENSIONS = 10
RIDGE_SPARE_DECADES = 2


@dataclass(frozen=True)
class CrossValidation:
    path: Path
    fold_errors: np.ndarray  # (K, L)
    fold_weights: np.ndarray  # (K,), the weight of each fold's held-out rows
    null_errors: np.ndarray  # (K,), of predicting the mean
    converged: np.ndarray  # (L,), in the path and in every fold

    @property
    def mean_error(self) -> np.ndarray:
        return pooled(self.fold_errors, self.fold_weights)[0]

    @property
    def std_error(self) -> np.ndarray:
        return pooled(self.fold_errors, self.fold_weights)[1]

    @property
    def best(self) -> int:
        return int(self.mean_error.argmin())

    @property
    def lambda_min(self) -> float:
        return float(self.path.lambdas[self.best])

    @property
    def lambda_1se(self) -> float:
        return float(self.path.lambdas[(self.mean_error <= self._within_one_error).argmax()])

    @property
    def beats_the_mean(self) -> bool:
        return bool(pooled(self.null_errors, self.fold_weights)[0] > self._within_one_error)

    @property
    def _within_one_error(self) -> float:
        return float((self.mean_error + self.std_error)[self.best])


def pooled(fold_errors: np.ndarray, fold_weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The error over all held-out rows, and its standard error."""
    shares = fold_weights / fold_weights.sum()
    mean = shares @ fold_errors
    return mean, np.sqrt(shares @ (fold_errors - mean) ** 2 / max(len(shares) - 1, 1))


def leave_each_out(train: np.ndarray) -> list[Fold]:
    """A fold for each block that `train` counts."""
    blocks = np.arange(len(train))
    return [Fold(train * (blocks != held_out), held_out) for held_out in np.flatnonzero(train).tolist()]


def validate(
    blocks: Blocks,
    training: Training,
    folds: Sequence[Fold],
    l1_ratio: float,
    lambdas: np.ndarray | None = None,
    progress: Progress = silent,
) -> CrossValidation:
    """The path of `training` with its errors on the folds. Without `lambdas`, the grid finds its own ends."""
    run = _Run(blocks, training, folds, l1_ratio, progress)
    if lambdas is not None:
        return run.at(lambdas)
    grid = default_grid(training.solver, l1_ratio)
    result = run.at(grid) if l1_ratio > 0 else _ridge_with_spare_ends(run, grid)
    for _ in range(MOST_EXTENSIONS):
        path = result.path
        if result.best < len(path.lambdas) - 1 or _has_stopped_moving(result):
            break
        more = run.at(beyond(path.lambdas[-1], path.lambdas[-2], DECADES_PER_EXTENSION))
        result = _joined([(result, slice(None)), (more, slice(None))])
    return result


class _Run:
    """Solves the path and the folds at one stretch of λs after another, each from where it left off."""

    def __init__(
        self, blocks: Blocks, training: Training, folds: Sequence[Fold], l1_ratio: float, progress: Progress
    ) -> None:
        self.blocks, self.training, self.folds = blocks, training, folds
        self.l1_ratio, self.progress = l1_ratio, progress
        self.starts: dict[int, np.ndarray] = {}

    def at(self, lambdas: np.ndarray) -> CrossValidation:
        def solve(index: int) -> tuple[Any, np.ndarray]:
            training = self.training if index < 0 else self.blocks.train(self.folds[index].train)
            solutions, converged = training.solver.solve(lambdas, self.l1_ratio, self.starts.get(index))
            self.starts[index] = solutions[-1].copy()
            if index < 0:
                return solutions, converged
            return self.blocks.errors(self.folds[index].held_out, training, solutions), converged

        step = Message("fit.validating")
        (solutions, converged), *scored = in_parallel(
            solve,
            range(-1, len(self.folds)),
            threads=self.blocks.is_worth_threads,
            report=lambda share: self.progress(step, share),
        )
        errors, null_errors = map(np.array, zip(*(pair for pair, _ in scored), strict=True))
        weights = self.blocks.weights[[fold.held_out for fold in self.folds]]
        return CrossValidation(
            Path(lambdas, self.l1_ratio, solutions, converged, self.training),
            errors,
            weights,
            null_errors,
            converged & np.all([settled for _, settled in scored], axis=0),
        )


def _ridge_with_spare_ends(run: _Run, grid: np.ndarray) -> CrossValidation:
    """More λs cost ridge little and a second pass much, so both extensions are solved in advance."""
    above = beyond(grid[0], grid[1], RIDGE_SPARE_DECADES)[::-1]
    result = run.at(np.concatenate([above, grid, beyond(grid[-1], grid[-2], RIDGE_SPARE_DECADES)]))
    first, last = len(above), len(above) + len(grid) - 1
    best = first + int(result.mean_error[first : last + 1].argmin())
    return _joined([(result, slice(0 if best == first else first, None if best == last else last + 1))])


def _has_stopped_moving(result: CrossValidation) -> bool:
    """Whether the last λ is in effect least squares: a tenfold larger one does hardly worse."""
    path, problem = result.path, result.path.training.problem
    tenfold = max(int((path.lambdas >= 10 * path.lambdas[-1]).sum()) - 1, 0)
    before, last = problem.mean_squared_error(path.standardized[[tenfold, -1]])
    # A fit that passes through every row gains on them for ever, so there the held-out rows decide.
    interpolates = last <= 1e-4 * problem.total and result.mean_error[tenfold] <= 1.01 * result.mean_error[-1]
    return bool(interpolates or before - last <= 1e-4 * last + 1e-10 * problem.total)


def _joined(parts: list[tuple[CrossValidation, slice]]) -> CrossValidation:
    first = parts[0][0]
    path = replace(
        first.path,
        lambdas=np.concatenate([part.path.lambdas[kept] for part, kept in parts]),
        standardized=np.concatenate([part.path.standardized[kept] for part, kept in parts]),
        converged=np.concatenate([part.path.converged[kept] for part, kept in parts]),
    )
    return replace(
        first,
        path=path,
        fold_errors=np.hstack([part.fold_errors[:, kept] for part, kept in parts]),
        converged=np.concatenate([part.converged[kept] for part, kept in parts]),
    )
