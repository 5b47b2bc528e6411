"""A caller's X and y as rows in blocks. X is only read, and is widened to float64 a slice at a time."""

from collections.abc import Callable, Iterator
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np

from regression_core.design import checks
from regression_core.design.blocks import (
    ENTRIES_PER_SLICE,
    MOST_DENSE_PRODUCTS,
    Run,
    Sparsity,
    sort_by_block,
)
from regression_core.design.preparation import Preparation
from regression_core.errors import InputError
from regression_core.limits import FEWEST_ROWS
from regression_core.matrix import PREDICTORS, TARGET, as_dense, is_sparse, with_last_column
from regression_core.parallel import CORES, in_parallel, slice_length
from regression_core.progress import StepProgress

FLOPS_WORTH_THREADS = 2e8
MOST_CELLS_COPIED = 2**17
# These are for a sparse X.
MOST_CELLS_MADE_DENSE = 2**18
MOST_COLUMNS_CENTRED = 200
WORTH_CENTRING = 0.15  # the share of a column that is not zero


class ArrayRows:
    """Rows of weight 0 are left out. Without `blocks`, all rows are in one."""

    can_be_held, outgrow_summaries = True, False

    def __init__(self, X: Any, y: Any, weights: Any = None, blocks: np.ndarray | None = None) -> None:
        self.X, self.names = checks.as_matrix(X), checks.column_names(X)
        count, columns = self.X.shape
        self.y = checks.as_vector(y, "y", count)
        self.block_of_row = np.zeros(count, np.int64) if blocks is None else blocks
        self.weights = None if weights is None else checks.as_non_negative(weights, "weights", count)
        used = np.ones(count, bool) if self.weights is None else self.weights > 0
        self.sparsity = _sparsity_of(self.X if used.all() else self.X[used]) if is_sparse(self.X) else None
        if self.sparsity is None:
            self.X = as_dense(self.X)
        # An ill-conditioned path may read its rows again, so a small X is copied in case it changes.
        if self.X.size <= MOST_CELLS_COPIED or not used.all():
            self.X, self.y, self.block_of_row = self.X[used], self.y[used], self.block_of_row[used]
            self.weights = None if self.weights is None else self.weights[used]
        if len(self.y) == 0:
            raise InputError("fit.too_few_rows", count=0, fewest=FEWEST_ROWS)
        self.shape = len(self.y), columns + 1, int(self.block_of_row.max()) + 1
        self._preparation = Preparation.unchanged(columns)

    def reduce[Outcome](
        self,
        job: Callable[[Iterator[Run]], Outcome],
        combine: Callable[[Outcome, Outcome], Outcome],
        on_share: StepProgress,
    ) -> Outcome:
        count, width, blocks = self.shape
        pieces = -(-count // slice_length(blocks, width - 1))
        if self.sparsity:
            pieces = self.X.nnz // ENTRIES_PER_SLICE + 1
        # An even number of equal slices keeps two cores busy to the end.
        edges = np.linspace(0, count, 1 + (pieces + pieces % 2 if pieces > 1 else 1)).astype(int).tolist()
        parts = [slice(start, stop) for start, stop in pairwise(edges)]
        threads = CORES if count * width**2 > FLOPS_WORTH_THREADS else 1
        return reduce(combine, in_parallel(lambda part: job(self._runs(part)), parts, threads=threads))

    def whole(self, on_share: StepProgress) -> tuple[Any, np.ndarray | None, np.ndarray]:
        return _joined(self.X, self.y, "F"), self.weights, self.block_of_row

    def refuse_columns(self, faulty: np.ndarray) -> Exception:
        return InputError("fit.not_finite", name=self.names_of(faulty)[0])

    def learn(self, mean: np.ndarray, sums: np.ndarray, count: float) -> Preparation:
        return self._preparation

    def names_of(self, columns: np.ndarray) -> list[str]:
        names = [*(self.names or (f"V{j + 1}" for j in range(self.X.shape[1]))), "y"]
        return [str(names[column]) for column in columns]

    def _runs(self, part: slice) -> Iterator[Run]:
        X, y = self.X[part], self.y[part]
        weights = None if self.weights is None else self.weights[part]
        if self.shape[2] == 1:
            yield Run(0, _joined(X, y, "C" if self.sparsity or X.flags.c_contiguous else "F"), weights)
            return
        X = X if self.sparsity else np.ascontiguousarray(X)
        order, stretches = sort_by_block(self.block_of_row[part])
        for block, stretch in stretches:
            rows = order[stretch]
            yield Run(block, _joined(X[rows], y[rows], "C"), None if weights is None else weights[rows])


def dense_if_small(X: Any) -> Any:
    """A sparse X that `ArrayRows` would make dense, as that array. Any other X stays as it is."""
    return X.toarray() if is_sparse(X) and _sparsity_of(X.tocsr()) is None else X


def _sparsity_of(X: Any) -> Sparsity | None:
    """There is none for a matrix that is small, or that would take little more room as an array."""
    count, columns = X.shape
    filled = np.bincount(X.indices, minlength=columns)
    is_dense = 2 * filled > count
    fullest = np.argsort(-filled, kind="stable")[: min(MOST_COLUMNS_CENTRED, ENTRIES_PER_SLICE // columns)]
    is_dense[fullest] |= filled[fullest] > WORTH_CENTRING * count
    is_full = 3 * X.nnz > count * columns or is_dense.sum() * columns > MOST_DENSE_PRODUCTS
    if count * columns <= MOST_CELLS_MADE_DENSE or is_full:
        return None
    entries = np.diff(np.append(0, np.cumsum(~is_dense[X.indices]))[X.indptr]).astype(float)
    return Sparsity(np.append(is_dense, True), entries.sum(), entries @ entries)


def _joined(X: Any, y: np.ndarray, order: Any) -> Any:
    if is_sparse(X):
        return with_last_column(X, y)
    rows = np.empty((len(X), X.shape[1] + 1), order=order)
    rows[:, PREDICTORS], rows[:, TARGET] = X, y
    return rows
