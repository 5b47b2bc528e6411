"""The two ways in which a logistic fit reaches its rows: held in memory, or read again on every pass."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from operator import add
from typing import NamedTuple, Protocol

import numpy as np

from regression_core.design.preparation import Preparation
from regression_core.families.family import Moments, Solutions
from regression_core.families.gaussian import Gaussian, GaussianTraining
from regression_core.families.logistic_passes import Points, derivatives, deviances, farthest_links
from regression_core.families.summaries import RowBlocks
from regression_core.matrix import PREDICTORS
from regression_core.progress import StepProgress, silent
from regression_core.solvers.logistic import HeldRows, LogisticRows
from regression_core.solvers.newton_passes import Answer, Question, solve_in_passes
from regression_core.solvers.newton_step import Penalty
from regression_core.solvers.sparse_logistic import SparseRows

MOST_HESSIAN_CELLS = 2**24  # on one pass
MOST_FITS_TOGETHER = 12
USUAL_PASSES = 14

Solved = tuple[np.ndarray, np.ndarray]  # solutions (L, q), and whether each converged


@dataclass(frozen=True)
class Scaling:
    """What a training has learnt about its terms."""

    preparation: Preparation
    moments: Moments
    centre: np.ndarray
    inverse_scale: np.ndarray
    penalty: Penalty

    def unscaled(self, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The coefficients (L, p) and the intercepts (L,) in the terms' own units."""
        coef = b[:, :-1] * self.inverse_scale
        return coef, b[:, -1] - coef @ self.centre

    def scaled(self, coef: np.ndarray, intercept: np.ndarray) -> np.ndarray:
        scale = np.where(self.inverse_scale > 0, self.inverse_scale, 1)
        return np.column_stack([coef / scale, intercept + coef @ self.centre])

    def encoded(self, coef: np.ndarray, intercept: np.ndarray, origin: np.ndarray) -> np.ndarray:
        """The same linear predictors in the form of `Points`."""
        encoded = self.preparation.encoded_coef(coef)
        encoded[:, -1] = intercept + coef @ self.preparation.apply(origin)[PREDICTORS]
        return encoded


class Trained(Protocol):
    times: np.ndarray

    @property
    def scaling(self) -> Scaling: ...

    def fresh_linear(self) -> GaussianTraining: ...


class Task(NamedTuple):
    training: Trained
    penalty: Penalty
    l1s: np.ndarray
    l2s: np.ndarray
    start: np.ndarray  # (q,), or (L, q) to fit each start's own terms without a penalty
    keep: Callable[[Solved], object] = silent  # is handed the answer


@dataclass(frozen=True)
class HeldAccess:
    blocks: RowBlocks
    has_intercept: bool
    shares_passes = False

    def solve(self, tasks: Sequence[Task], on_share: StepProgress = silent) -> list[Solved]:
        return [self._solve(self._rows(task.training), task) for task in tasks]

    @staticmethod
    def _solve(rows: LogisticRows, task: Task) -> Solved:
        if task.start.ndim == 2:
            return rows.solve_on_kept(task.penalty, task.start)
        return rows.solve(task.penalty, task.l1s, task.l2s, task.start)

    def farthest_links(self, training: Trained, b: np.ndarray) -> np.ndarray:
        points = _points(training, b, np.zeros(self.blocks.width))
        return farthest_links(points, self.blocks.runs(np.flatnonzero(training.times)))

    def deviances(
        self, training: Trained, solutions: Solutions, blocks: Sequence[int] | np.ndarray
    ) -> np.ndarray:
        """The weighted sums (L, blocks), of which at least those of these blocks are filled in."""
        origin = np.zeros(self.blocks.width)
        coef = training.scaling.encoded(solutions.coef, solutions.intercept, origin)
        trained = np.broadcast_to(training.times, (len(coef), len(training.times)))
        return deviances(Points(origin, coef, np.ones(trained.shape)), trained, self.blocks.runs(blocks))

    def gradients(self, training: Trained, b: np.ndarray) -> np.ndarray:
        return self._rows(training).gradients(b)

    def curvatures(
        self, training: Trained, b: np.ndarray, terms: np.ndarray, is_ridge: bool
    ) -> tuple[np.ndarray, np.ndarray, Iterator[np.ndarray]]:
        """Directions (r, q) that span these terms' fits, their L2 weights, and each b's Hessian in them."""
        rows, weight = self._rows(training), training.scaling.penalty.l2_weight
        if isinstance(rows, SparseRows):
            return _along(terms, len(weight)), weight[terms], (rows.hessian(one, terms) for one in b)
        if is_ridge and (weight[terms] > 0).sum() > len(rows.target):
            directions, weight = rows.directions(terms, weight)
            columns = directions @ rows.columns
        else:
            directions, weight, columns = _along(terms, len(weight)), weight[terms], rows.columns[terms]
        return directions, weight, (rows.hessian(one, columns) for one in b)

    def estimated_freedom(self, training: Trained, b: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
        """Ridge's degrees of freedom, for sparse rows whose Hessians are too large to be decomposed."""
        rows, penalty = self._rows(training), training.scaling.penalty
        assert isinstance(rows, SparseRows)
        return np.array([rows.degrees_of_freedom(penalty, *fit) for fit in zip(b, lambdas, strict=True)])

    def _rows(self, training: Trained) -> HeldRows | SparseRows:
        outcomes, sparsity = self.blocks.target_and_shares(training.times), self.blocks.sparsity
        if sparsity is None:
            return HeldRows.of(training.fresh_linear().problem, *outcomes)
        scaling = training.scaling
        terms = scaling.preparation.apply(self.blocks.rows_of(training.times))[:, PREDICTORS]
        return SparseRows.of(terms, scaling.centre, scaling.inverse_scale, self.has_intercept, *outcomes)


class PassingAccess:
    """See `HeldAccess`. One pass answers for many trainings and λs."""

    shares_passes = True

    def __init__(self, linear: Gaussian) -> None:
        self._rows, self._origin = linear.rows, linear.blocks.summary(np.ones(linear.rows.shape[2])).mean
        self._has_intercept = linear.objective.fit_intercept
        self._deviances: dict[tuple[bytes, bytes], np.ndarray] = {}

    def solve(self, tasks: Sequence[Task], on_share: StepProgress = silent) -> list[Solved]:
        solved: dict[int, Solved] = {}
        for first in range(0, len(tasks), MOST_FITS_TOGETHER):
            some = dict(enumerate(tasks[first : first + MOST_FITS_TOGETHER], first))
            most = max(self._most_hessians // len(some), 1)
            solving = {
                at: solve_in_passes(task.penalty, task.l1s, task.l2s, task.start, most)
                for at, task in some.items()
            }
            questions, passes = {at: next(one) for at, one in solving.items()}, 0
            while questions:

                def on_pass(
                    share: float, done: float = passes, first: int = first, count: int = len(some)
                ) -> None:
                    on_share((first + count * np.tanh((done + share) / USUAL_PASSES)) / len(tasks))

                answers = self._ask([(some[at].training, one) for at, one in questions.items()], on_pass)
                for at, answer in zip(list(questions), answers, strict=True):
                    try:
                        questions[at] = solving[at].send(answer)
                    except StopIteration as end:
                        solved[at] = end.value
                        del questions[at]
                passes += 1
            # Scoring comes next, and one more pass serves all of it.
            self._score(
                [(task.training, *task.training.scaling.unscaled(solved[at][0])) for at, task in some.items()]
            )
        return [solved[at] for at in range(len(tasks))]

    def deviances(
        self, training: Trained, solutions: Solutions, blocks: Sequence[int] | np.ndarray
    ) -> np.ndarray:
        keys = _keys(training, solutions.coef)
        if not self._deviances.keys() >= set(keys):
            self._score([(training, solutions.coef, solutions.intercept)])
        return np.array([self._deviances[key] for key in keys])

    def farthest_links(self, training: Trained, b: np.ndarray) -> np.ndarray:
        job = partial(farthest_links, _points(training, b, self._origin))
        return self._rows.reduce(job, lambda left, right: np.maximum(left, right), silent)

    def gradients(self, training: Trained, b: np.ndarray) -> np.ndarray:
        return self._ask([(training, (b, np.zeros(0, int)))])[0][0]

    def curvatures(
        self, training: Trained, b: np.ndarray, terms: np.ndarray, is_ridge: bool
    ) -> tuple[np.ndarray, np.ndarray, Iterator[np.ndarray]]:
        batches = np.array_split(b, -(-len(b) // self._most_hessians))
        found = (
            one for some in batches for one in self._ask([(training, (some, np.arange(len(some))))])[0][1]
        )
        weight = training.scaling.penalty.l2_weight
        return _along(terms, len(weight)), weight[terms], (one[np.ix_(terms, terms)] for one in found)

    @property
    def _most_hessians(self) -> int:
        return max(MOST_HESSIAN_CELLS // len(self._origin) ** 2, 1)

    def _ask(
        self, questions: list[tuple[Trained, Question]], on_share: StepProgress = silent
    ) -> list[Answer]:
        maps = [self._map(training.scaling) for training, _ in questions]
        counts = [len(b) for _, (b, _) in questions]
        starts = np.cumsum([0, *counts])
        coef = np.vstack([b @ to_encoded for (_, (b, _)), to_encoded in zip(questions, maps, strict=True)])
        times = np.repeat([one.times / one.scaling.moments.weight for one, _ in questions], counts, axis=0)
        curved = [start + some for (_, (_, some)), start in zip(questions, starts, strict=False)]
        job = partial(derivatives, Points(self._origin, coef, times), np.concatenate(curved))
        gradients, hessians = self._rows.reduce(job, _add_pairs, on_share)
        parts = np.split(gradients, starts[1:-1]), np.split(hessians, np.cumsum(list(map(len, curved)))[:-1])
        return [
            (first @ back.T, back @ second @ back.T) for back, first, second in zip(maps, *parts, strict=True)
        ]

    def _map(self, scaling: Scaling) -> np.ndarray:
        """The matrix that turns the solvers' coefficients into those of `Points`."""
        each = np.eye(len(scaling.centre) + 1)
        each[-1, -1] = self._has_intercept
        return scaling.encoded(*scaling.unscaled(each), self._origin)

    def _score(self, fits: list[tuple[Trained, np.ndarray, np.ndarray]]) -> None:
        coef = np.vstack(
            [one.scaling.encoded(coef, intercept, self._origin) for one, coef, intercept in fits]
        )
        trained = np.vstack([np.tile(one.times, (len(coef), 1)) for one, coef, _ in fits])
        job = partial(deviances, Points(self._origin, coef, np.ones(trained.shape)), trained)
        keys = [key for one, coef, _ in fits for key in _keys(one, coef)]
        sums: np.ndarray = self._rows.reduce(job, add, silent)
        self._deviances.update(zip(keys, sums, strict=True))


Access = HeldAccess | PassingAccess


def _points(training: Trained, b: np.ndarray, origin: np.ndarray) -> Points:
    coef = training.scaling.encoded(*training.scaling.unscaled(b), origin)
    return Points(origin, coef, np.tile(training.times, (len(b), 1)))


def _along(terms: np.ndarray, width: int) -> np.ndarray:
    return (terms[:, None] == np.arange(width)) * 1.0


def _keys(training: Trained, coef: np.ndarray) -> list[tuple[bytes, bytes]]:
    """At a solution, the coefficients settle the intercept."""
    return [(training.times.tobytes(), row.tobytes()) for row in coef]


def _add_pairs(left: Answer, right: Answer) -> Answer:
    return left[0] + right[0], left[1] + right[1]
