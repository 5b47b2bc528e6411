"""Rows grouped into blocks, from which any fold's training rows can be put together.

Tall data is kept as one summary for each block, and wide data as its rows. Whatever is learnt from
data (filling, levels, scaling) is learnt here, from the chosen blocks alone.
"""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from regression_core.design.preparation import Preparation
from regression_core.solvers.problem import Objective, Problem
from regression_core.solvers.solver import Solver
from regression_core.solvers.summary import Summary, merge, squared_errors, summarise

# From the weighted means, the plain sums and the count of the training rows.
Learn = Callable[[np.ndarray, np.ndarray, float], Preparation]
BySummary = dict[int, Summary]

CELLS_ALWAYS_AFFORDABLE = 2**24


@dataclass(frozen=True)
class Fold:
    train: np.ndarray  # for each block, how many times its rows count
    held_out: int  # a block


@dataclass(frozen=True)
class Training:
    """Some blocks, ready to be solved."""

    solver: Solver
    preparation: Preparation | None

    @property
    def problem(self) -> Problem:
        return self.solver.problem


class Blocks(ABC):
    counts: np.ndarray  # rows in each block
    weights: np.ndarray  # and their total weight
    columns: int

    def __init__(self, objective: Objective, learn: Learn | None) -> None:
        self.objective, self.learn = objective, learn

    @abstractmethod
    def summary(self, times: np.ndarray) -> Summary:
        """Of the blocks together, each counted so many times."""

    @abstractmethod
    def block(self, index: int) -> Summary: ...

    def factored(self, times: np.ndarray) -> Summary:
        return self.summary(times)

    def with_objective(self, objective: Objective) -> "Blocks":
        other = copy(self)
        other.objective = objective
        return other

    def train(self, times: np.ndarray, preparation: Preparation | None = None) -> Training:
        """With a `preparation`, the terms are those given, and are not learnt from these blocks."""
        summary, objective = self.summary(times), self.objective
        if preparation is None and self.learn is not None:
            preparation = self.learn(summary.mean, summary.sums, summary.count)
        if preparation is not None:
            factors = np.broadcast_to(objective.penalty_factor, len(preparation.term_of))
            objective = replace(objective, penalty_factor=factors[preparation.columns])
        problem = Problem(
            _prepared(summary, preparation), objective, lambda: _prepared(self.factored(times), preparation)
        )
        return Training(Solver(problem), preparation)

    def errors(self, index: int, training: Training, solutions: np.ndarray) -> tuple[np.ndarray, float]:
        """The mean squared error on one block: of each solution (L,), and of the training mean."""
        held_out, problem = _prepared(self.block(index), training.preparation), training.problem
        errors = squared_errors(held_out, problem.centre, solutions, problem.inverse_scale) / held_out.weight
        bias = held_out.mean[-1] - problem.centre[-1]
        return errors, float(held_out.squares()[-1] / held_out.weight + bias**2)

    @property
    def is_worth_threads(self) -> bool:
        return self.columns > 40


class SummarisedBlocks(Blocks):
    """`scan(factored)` passes over the rows. It is asked for factors only if cross-products will not do."""

    def __init__(
        self, scan: Callable[[bool], BySummary], size: int, objective: Objective, learn: Learn | None = None
    ) -> None:
        super().__init__(objective, learn)
        self._scan, self._lock = scan, threading.Lock()
        self._summaries = scan(False)
        self._factors: BySummary = {}
        self.counts, self.weights = np.zeros(size), np.zeros(size)
        for index, summary in self._summaries.items():
            self.counts[index], self.weights[index] = summary.count, summary.weight
            self.columns = len(summary.mean)

    def summary(self, times: np.ndarray) -> Summary:
        return self._merged(self._summaries, times)

    def block(self, index: int) -> Summary:
        return self._summaries[index]

    def factored(self, times: np.ndarray) -> Summary:
        with self._lock:
            if not self._factors:
                self._factors.update(self._scan(True))
        return self._merged(self._factors, times)

    def _merged(self, summaries: BySummary, times: np.ndarray) -> Summary:
        chosen = np.flatnonzero(times * self.counts)
        return merge([summaries[index] for index in chosen.tolist()], times[chosen])


class RowBlocks(Blocks):
    """`rows` (n, q) end with the target; `labels` (n,) give their blocks."""

    def __init__(
        self,
        rows: np.ndarray,
        weights: np.ndarray | None,
        labels: np.ndarray,
        size: int,
        objective: Objective,
        learn: Learn | None = None,
    ) -> None:
        super().__init__(objective, learn)
        self._by_column, self._row_weights, self._labels = np.ascontiguousarray(rows.T), weights, labels
        self.counts = np.bincount(labels, minlength=size).astype(float)
        self.weights = np.bincount(labels, weights, minlength=size).astype(float)
        self.columns = rows.shape[1]

    def summary(self, times: np.ndarray) -> Summary:
        repeats = times[self._labels]
        chosen = np.flatnonzero(repeats)
        weights = None if self._row_weights is None else self._row_weights[chosen]
        if repeats.max() > 1:
            weights = repeats[chosen] * (1 if weights is None else weights)
        return summarise(self._by_column.take(chosen, axis=1).T, weights, factored=True)

    def block(self, index: int) -> Summary:
        return self.summary((np.arange(len(self.counts)) == index).astype(float))


def is_tall(rows: int, columns: int, blocks: int) -> bool:
    """Whether summaries serve better than rows: they must be smaller than the rows, or small anyway."""
    return rows > columns and blocks * columns**2 <= max(2.5 * rows * columns, CELLS_ALWAYS_AFFORDABLE)


def summarise_blocks(
    take: Callable[[np.ndarray], np.ndarray], weights: np.ndarray | None, labels: np.ndarray, factored: bool
) -> BySummary:
    """A summary for each label. `take(positions)` gives those rows, which may be overwritten."""
    order = np.argsort(labels.astype(np.int16) if labels.max(initial=0) < 2**15 else labels, kind="stable")
    summaries = {}
    for positions in np.split(order, np.flatnonzero(np.diff(labels[order])) + 1) if len(order) else []:
        summary = summarise(
            take(positions), None if weights is None else weights[positions], factored=factored
        )
        summaries[int(labels[positions[0]])] = merge([summary]) if factored else summary
    return summaries


def merge_blocks(left: BySummary, right: BySummary) -> BySummary:
    return {**left, **right, **{key: merge([left[key], right[key]]) for key in left.keys() & right.keys()}}


def merge_all_blocks(parts: Iterable[BySummary]) -> BySummary:
    return reduce(merge_blocks, parts, {})


def _prepared(summary: Summary, preparation: Preparation | None) -> Summary:
    """The summary of the terms, which are linear in the encoded columns."""
    if preparation is None or preparation.changes_nothing:
        return summary
    spread = preparation.apply(summary.spread)
    if not summary.factored:
        spread = preparation.apply(spread.T)
    prepared = replace(
        summary, mean=preparation.apply(summary.mean), sums=preparation.apply(summary.sums), spread=spread
    )
    # Where columns cancel (the only observed value is also the fill), nothing but rounding is left.
    cancelled = np.abs(prepared.squares()) < 1e-14 * preparation.apply(summary.squares(), squared=True)
    spread[:, cancelled] = 0
    if not summary.factored:
        spread[cancelled] = 0
    return prepared
