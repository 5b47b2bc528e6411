"""A caller's X and y as rows in blocks. X is only read, and is widened to float64 a slice at a time."""

from collections.abc import Callable, Iterator
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np

from regression_core.design import checks
from regression_core.design.blocks import Outcome, Run, sort_by_block
from regression_core.design.preparation import Preparation
from regression_core.errors import InputError
from regression_core.limits import FEWEST_ROWS
from regression_core.matrix import PREDICTORS, TARGET
from regression_core.parallel import CORES, in_parallel, slice_length
from regression_core.progress import StepProgress

FLOPS_WORTH_THREADS = 2e8
MOST_CELLS_COPIED = 2**17


class ArrayRows:
    """Rows of weight 0 are left out. Without `blocks`, all rows are in one."""

    can_be_held = True

    def __init__(self, X: Any, y: Any, weights: Any = None, blocks: np.ndarray | None = None) -> None:
        self.X, self.names = checks.as_matrix(X), checks.column_names(X)
        count, columns = self.X.shape
        self.y = checks.as_vector(y, "y", count)
        self.block_of_row = np.zeros(count, np.int64) if blocks is None else blocks
        self.weights = None if weights is None else checks.as_non_negative(weights, "weights", count)
        used = np.ones(count, bool) if self.weights is None else self.weights > 0
        # An ill-conditioned path may read its rows again, so a small X is copied in case it changes.
        if self.X.size <= MOST_CELLS_COPIED or not used.all():
            self.X, self.y, self.block_of_row = self.X[used], self.y[used], self.block_of_row[used]
            self.weights = None if self.weights is None else self.weights[used]
        if len(self.y) == 0:
            raise InputError("fit.too_few_rows", count=0, fewest=FEWEST_ROWS)
        self.shape = len(self.y), columns + 1, int(self.block_of_row.max()) + 1
        self._preparation = Preparation.unchanged(columns)

    def reduce(
        self,
        job: Callable[[Iterator[Run]], Outcome],
        combine: Callable[[Outcome, Outcome], Outcome],
        on_share: StepProgress,
    ) -> Outcome:
        count, width, blocks = self.shape
        pieces = -(-count // slice_length(blocks, width - 1))
        # An even number of equal slices keeps two cores busy to the end.
        edges = np.linspace(0, count, 1 + (pieces + pieces % 2 if pieces > 1 else 1)).astype(int).tolist()
        parts = [slice(start, stop) for start, stop in pairwise(edges)]
        threads = CORES if count * width**2 > FLOPS_WORTH_THREADS else 1
        return reduce(combine, in_parallel(lambda part: job(self._runs(part)), parts, threads=threads))

    def whole(self, on_share: StepProgress) -> tuple[np.ndarray, np.ndarray | None, np.ndarray]:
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
            yield Run(0, _joined(X, y, "C" if X.flags.c_contiguous else "F"), weights)
            return
        X, (order, stretches) = np.ascontiguousarray(X), sort_by_block(self.block_of_row[part])
        for block, stretch in stretches:
            rows = order[stretch]
            yield Run(block, _joined(X[rows], y[rows], "C"), None if weights is None else weights[rows])


def _joined(X: np.ndarray, y: np.ndarray, order: Any) -> np.ndarray:
    rows = np.empty((len(X), X.shape[1] + 1), order=order)
    rows[:, PREDICTORS], rows[:, TARGET] = X, y
    return rows
