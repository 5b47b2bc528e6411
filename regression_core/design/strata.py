"""Dealing rows so that every fold, and the test rows, get their share of each of two outcomes."""

from dataclasses import dataclass

import numpy as np

from regression_core.design.shuffle import shuffled_ranks


@dataclass(frozen=True)
class Strata:
    """The rarer outcome comes first, so the folds do not depend on which one is called the event."""

    rare: float  # the target's value in the first stratum
    starts: np.ndarray  # (partitions + 1, 2): each stratum's rows before each partition, and last its total
    tested: np.ndarray  # (2,)

    @classmethod
    def of(cls, counts: np.ndarray, first_value: float, test_count: int) -> Strata:
        """`counts` (partitions, 2) are of 0 and of 1. In a tie, the first row's outcome is the rarer."""
        zeros, ones = totals = counts.sum(axis=0)
        rare = first_value if zeros == ones else float(ones < zeros)
        starts = np.cumsum([[0, 0], *counts[:, ::-1]] if rare else [[0, 0], *counts], axis=0)
        of_rare = min(round(test_count * totals.min() / totals.sum()), max(totals.min() - 2, 0))
        return cls(rare, starts, np.array([of_rare, min(test_count - of_rare, max(totals.max() - 2, 0))]))

    @property
    def trained(self) -> np.ndarray:
        return self.starts[-1] - self.tested

    def units(self, target: np.ndarray, partition: int, seed: int) -> np.ndarray:
        """Each row's place in an order that has the rare training rows, the other ones, and the test rows."""
        units, trained = np.empty(len(target), int), self.trained
        for stratum, members in enumerate((target == self.rare, target != self.rare)):
            numbers = self.starts[partition, stratum] + np.arange(members.sum())
            ranks = shuffled_ranks(numbers, int(self.starts[-1, stratum]), seed)
            before_test = trained.sum() + self.tested[:stratum].sum() - trained[stratum]
            units[members] = ranks + np.where(ranks < trained[stratum], trained[:stratum].sum(), before_test)
        return units


def reshuffled(units: np.ndarray, sizes: tuple[int, ...], seed: int) -> np.ndarray:
    """Shuffles units within each of the stretches that have these sizes, and leaves any later ones."""
    shuffled, start = units.copy(), 0
    for size in sizes:
        inside = (units >= start) & (units < start + size)
        shuffled[inside] = start + shuffled_ranks(units[inside] - start, size, seed)
        start += size
    return shuffled
