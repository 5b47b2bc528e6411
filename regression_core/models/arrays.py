"""The engine for arrays: X (n, p) and y (n,) in, a path, a validation or a fit out. X is never modified."""

import warnings
from itertools import pairwise
from typing import Any

import numpy as np

from regression_core.design.shuffle import shuffled_ranks
from regression_core.errors import InputError
from regression_core.limits import FEWEST_ROWS
from regression_core.locales import Message
from regression_core.models import checks
from regression_core.models.blocks import (
    Blocks,
    BySummary,
    RowBlocks,
    SummarisedBlocks,
    Training,
    is_tall,
    merge_all_blocks,
    summarise_blocks,
)
from regression_core.models.least_squares import MOST_CELLS_POLISHED, Inference, infer, polish
from regression_core.models.path import Path, solve_path, warn_if_short
from regression_core.models.validation import CrossValidation, leave_each_out, validate
from regression_core.parallel import in_parallel, slice_length
from regression_core.solvers.problem import Objective

FLOPS_WORTH_THREADS = 2e8


def fit_path(
    X: Any,
    y: Any,
    l1_ratio: float = 1.0,
    lambdas: Any = None,
    standardize: bool = True,
    fit_intercept: bool = True,
    *,
    weights: Any = None,
    penalty_factor: Any = None,
    positive: Any = False,
) -> Path:
    """The ridge (`l1_ratio` 0), lasso (1) or elastic-net path.

    `weights` has one value a row. `penalty_factor` and `positive` may have one a column.
    """
    objective = _objective(X, standardize, fit_intercept, penalty_factor, positive)
    training = _all_rows(blocks_of(X, y, weights, objective))
    grid = None if lambdas is None else checks.as_lambdas(lambdas)
    path = solve_path(training, checks.as_share(l1_ratio, "l1_ratio"), grid)
    warn_if_short(path.converged)
    return path


def cross_validate(
    X: Any,
    y: Any,
    l1_ratio: float = 1.0,
    lambdas: Any = None,
    folds: Any = 10,
    seed: int = 0,
    *,
    standardize: bool = True,
    fit_intercept: bool = True,
    weights: Any = None,
    penalty_factor: Any = None,
    positive: Any = False,
) -> CrossValidation:
    """The path of all rows with its cross-validated error. `folds` is a count, or a label for each row."""
    objective = _objective(X, standardize, fit_intercept, penalty_factor, positive)
    blocks = blocks_of(X, y, weights, objective, _fold_labels(folds, len(checks.as_matrix(X)), seed))
    training = _all_rows(blocks)
    pairs = leave_each_out(np.sign(blocks.counts))
    if len(pairs) < 2:
        raise InputError("fit.too_few_folds")
    grid = None if lambdas is None else checks.as_lambdas(lambdas)
    result = validate(blocks, training, pairs, checks.as_share(l1_ratio, "l1_ratio"), grid)
    warn_if_short(result.converged)
    return result


def fit_ols(X: Any, y: Any, fit_intercept: bool = True, *, weights: Any = None) -> Inference:
    """Least squares with standard errors. Of many equally good solutions, it gives the shortest."""
    fit = infer(_all_rows(blocks_of(X, y, weights, Objective(fit_intercept=fit_intercept))))
    if fit.dependent.any():
        names = np.array(checks.column_names(X, len(fit.coef)))[fit.dependent].tolist()
        warnings.warn(str(Message("fit.dependent_columns", names=names)), stacklevel=2)
    elif np.size(X) <= MOST_CELLS_POLISHED and weights is None:
        return polish(fit, checks.as_matrix(X), checks.as_vector(y, "y", len(X)))
    return fit


def blocks_of(
    X: Any,
    y: Any,
    weights: Any,
    objective: Objective,
    labels: np.ndarray | None = None,
    *,
    keep_rows: bool = False,
) -> Blocks:
    matrix = checks.as_matrix(X)
    count, columns = matrix.shape
    target = checks.as_vector(y, "y", count)
    labels = np.zeros(count, np.int64) if labels is None else labels
    size = int(labels.max(initial=0)) + 1
    if weights is not None:
        weights = checks.as_non_negative(weights, "weights", count)
        if not weights.all():
            matrix, target, labels, weights = (
                part[weights > 0] for part in (matrix, target, labels, weights)
            )
            count = len(matrix)
    if count == 0:
        raise InputError("fit.too_few_rows", count=0, fewest=FEWEST_ROWS)

    def require_finite(values: np.ndarray) -> None:
        usable = np.isfinite(values).reshape(-1, columns + 1).all(axis=0)
        if not usable.all():
            name = [*checks.column_names(X, columns), "y"][usable.argmin()]
            raise InputError("fit.not_finite", name=name)

    if keep_rows or not is_tall(count, columns + 1, size):
        rows = np.empty((count, columns + 1), order="F")
        rows[:, :-1], rows[:, -1] = matrix, target
        require_finite(np.einsum("ij,ij->j", rows, rows))
        return RowBlocks(rows, weights, labels, size, objective)

    def summarise_slice(part: slice, factored: bool) -> BySummary:
        source = matrix[part] if size == 1 else np.ascontiguousarray(matrix[part])

        def take(positions: np.ndarray) -> np.ndarray:
            rows = np.empty((len(positions), columns + 1), order="C" if source.flags.c_contiguous else "F")
            rows[:, :-1], rows[:, -1] = source if size == 1 else source[positions], target[part][positions]
            return rows

        with np.errstate(invalid="ignore", over="ignore"):
            return summarise_blocks(take, None if weights is None else weights[part], labels[part], factored)

    def scan(factored: bool) -> BySummary:
        pieces = -(-count // slice_length(size, columns))
        edges = np.linspace(0, count, pieces + pieces % 2 * (pieces > 1) + 1).astype(int).tolist()
        parts = [slice(start, stop) for start, stop in pairwise(edges)]  # an even number, of equal size
        threads = count * columns**2 > FLOPS_WORTH_THREADS
        with np.errstate(invalid="ignore", over="ignore"):
            found = merge_all_blocks(
                in_parallel(lambda part: summarise_slice(part, factored), parts, threads=threads)
            )
        require_finite(np.array([summary.squares() for summary in found.values()]))
        return found

    return SummarisedBlocks(scan, size, objective)


def _objective(
    X: Any, standardize: bool, fit_intercept: bool, penalty_factor: Any, positive: Any
) -> Objective:
    columns = 0 if penalty_factor is None and np.ndim(positive) == 0 else checks.as_matrix(X).shape[1]
    return Objective(
        bool(standardize),
        bool(fit_intercept),
        1.0 if penalty_factor is None else checks.as_non_negative(penalty_factor, "penalty_factor", columns),
        bool(positive) if np.ndim(positive) == 0 else checks.as_vector(positive, "positive", columns) != 0,
    )


def _all_rows(blocks: Blocks) -> Training:
    if blocks.counts.sum() < FEWEST_ROWS:
        raise InputError("fit.too_few_rows", count=int(blocks.counts.sum()), fewest=FEWEST_ROWS)
    training = blocks.train(np.ones(len(blocks.counts)))
    if training.problem.total == 0:
        raise InputError("fit.constant_target", name="y")
    if not training.problem.varies.any():
        raise InputError("fit.nothing_varies")
    return training


def _fold_labels(folds: Any, count: int, seed: int) -> np.ndarray:
    if np.ndim(folds) == 0:
        if not isinstance(folds, int | np.integer) or folds < 2:
            raise InputError("fit.too_few_folds")
        return shuffled_ranks(np.arange(count), count, seed) % folds
    if np.shape(folds) != (count,):
        raise InputError("fit.wrong_length", name="folds", expected=count, shape=str(np.shape(folds)))
    return np.unique(folds, return_inverse=True)[1]
