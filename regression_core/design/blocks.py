"""Rows of numbers in blocks: the form in which arrays and tables alike reach a family.

A block is the smallest set of rows that is ever trained on or held out together: a fold, the test rows,
or a bag of the bootstrap. `times` says, for each block, how many times its rows count in a fit.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol

import numpy as np

from regression_core.design.preparation import Preparation
from regression_core.progress import StepProgress

ENTRIES_PER_SLICE = 2**21  # of sparse rows
# Each dense column has a product with every other. Rows with more of those than this are not kept sparse.
MOST_DENSE_PRODUCTS = 25_000_000


class Run(NamedTuple):
    """Some of the rows of one block. Whoever receives `values` may overwrite them."""

    block: int
    values: Any  # an array or, if the rows have a `sparsity`, a CSR array
    weights: np.ndarray | None


class Sparsity(NamedTuple):
    """What is known in advance of rows that are kept sparse."""

    is_dense: np.ndarray  # for each column, whether it is worth centring. The target is.
    entries: float  # in the other columns
    pairs: float  # the sum over the rows of the square of their number of entries


class BlockedRows(Protocol):
    @property
    def shape(self) -> tuple[int, int, int]:
        """The number of rows, of columns with the target's, and of blocks."""

    @property
    def sparsity(self) -> Sparsity | None: ...

    @property
    def outgrow_summaries(self) -> bool:
        """Whether the summaries of the several partitions that are visited at once would be too large."""

    @property
    def can_be_held(self) -> bool:
        """Whether a family that reads the rows many times should keep a copy of them."""

    def reduce[Outcome](
        self,
        job: Callable[[Iterator[Run]], Outcome],
        combine: Callable[[Outcome, Outcome], Outcome],
        on_share: StepProgress,
    ) -> Outcome:
        """Visits all rows a part at a time, perhaps in other processes, and combines what `job` finds."""

    def whole(self, on_share: StepProgress) -> tuple[Any, np.ndarray | None, np.ndarray]:
        """All rows at once, their weights, and the block of each."""

    def refuse_columns(self, faulty: np.ndarray) -> Exception:
        """The error that names these columns, which hold a blank or an infinity."""

    def learn(self, mean: np.ndarray, sums: np.ndarray, count: float) -> Preparation:
        """What training rows with these weighted means and plain sums teach about the columns."""


def sort_by_block(blocks: np.ndarray) -> tuple[np.ndarray, list[tuple[int, slice]]]:
    """The order that sorts rows by their block, and each block with its stretch of that order."""
    # NumPy sorts 16-bit numbers by radix, which is several times quicker.
    order = np.argsort(blocks.astype(np.int16) if blocks.max() < 2**15 else blocks, kind="stable")
    counts = np.bincount(blocks).tolist()
    ends = np.cumsum(counts).tolist()
    return order, [(block, slice(ends[block] - n, ends[block])) for block, n in enumerate(counts) if n]
