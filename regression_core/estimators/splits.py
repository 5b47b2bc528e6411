"""A scikit-learn splitter's splits as the engine's blocks.

Rows that every split treats alike form a block, so k folds are k blocks and the rows are read once.
Splits that cut across each other would make very many blocks, and so go into separate deals.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from sklearn.model_selection import check_cv

from regression_core.errors import InputError

SPARE_BLOCKS = 2  # Besides its held-out rows, a series has rows before them all and rows after.


class Split(NamedTuple):
    """Row numbers, which may repeat, and may be on both sides or on neither."""

    train: np.ndarray
    test: np.ndarray


class Deal(NamedTuple):
    """The block of each row, and the splits that cut through none of these blocks."""

    blocks: np.ndarray
    splits: list[Split]

    def times(self, rows: np.ndarray) -> np.ndarray:
        """For each block, how many times one side of a split counts its rows."""
        sizes = np.bincount(self.blocks)
        return np.bincount(self.blocks[rows], minlength=len(sizes)) / sizes


def splits_of(cv: Any, X: Any, y: np.ndarray, groups: Any) -> list[Split]:
    """`cv` is None for five folds, a number of folds, a splitter, or pairs of indices or masks."""
    splitter, rows = check_cv(cv), np.arange(len(y))
    pairs = splitter.split(X, y) if groups is None else splitter.split(X, y, groups)
    splits = [Split(rows[train], rows[test]) for train, test in pairs]
    if not splits:
        raise InputError("fit.no_splits")
    return splits


def deals_of(splits: list[Split], count: int) -> Iterator[Deal]:
    """Gathers neighbouring splits of `count` rows for as long as each adds about one block."""
    one_block = np.zeros(count, np.int64)
    deal = Deal(one_block, [])
    for split in splits:
        blocks = _cut(deal.blocks, split)
        if deal.splits and blocks.max() > len(deal.splits) + SPARE_BLOCKS:
            yield deal
            deal = Deal(_cut(one_block, split), [split])
        else:
            deal = Deal(blocks, [*deal.splits, split])
    yield deal


def _cut(blocks: np.ndarray, split: Split) -> np.ndarray:
    """Divides the blocks until each side of the split counts all the rows of a block equally often."""
    for side in split:
        times = np.bincount(side, minlength=len(blocks))
        kinds = blocks * (times.max() + 1) + times
        blocks = (np.cumsum(np.bincount(kinds) > 0) - 1)[kinds]
    return blocks
