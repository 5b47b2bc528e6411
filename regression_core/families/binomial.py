"""Logistic regression, with any of the penalties: the target is 0 or 1, and the loss is the deviance.

Filling, levels and scaling are those of least squares on the same rows, so each training has a `linear` twin.
The solvers' coefficients are those of the scaled terms, and then the intercept at the terms' centre.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import groupby
from typing import ClassVar

import numpy as np

from regression_core.design.blocks import BlockedRows
from regression_core.design.preparation import Preparation
from regression_core.errors import InputError
from regression_core.families.family import Moments, Solutions, Traits
from regression_core.families.gaussian import Gaussian, GaussianTraining
from regression_core.families.logistic_access import Access, HeldAccess, PassingAccess, Scaling, Solved, Task
from regression_core.families.logistic_flat import Unpenalised, examined, which_separate
from regression_core.families.logistic_memory import Memory
from regression_core.families.logistic_passes import deviance
from regression_core.families.summaries import RowBlocks, suits_summaries
from regression_core.limits import LARGEST_DECOMPOSED
from regression_core.parallel import CORES
from regression_core.progress import StepProgress, silent
from regression_core.solvers.knots import Knot
from regression_core.solvers.logistic import chance, penalty_of
from regression_core.solvers.logistic_knots import curved_knots
from regression_core.solvers.newton_step import NO_ENTRY
from regression_core.solvers.problem import Objective
from regression_core.solvers.spectrum import RESOLUTION

FEWEST_CELLS_THREADED = 4000
MOST_CELLS_COPIED = 2**24  # by all threads together, unless that would leave fewer than two
MOST_CELLS_REMEMBERED = 2**17  # of one solved path
WIDEST_READ_IN_PASSES = 1700  # Each pass makes dense Hessians.
MOST_SPARSE_TERMS_TRACED = 300  # Past this, the degrees of freedom of sparse rows are estimated.
SUSPECT_LINK = 12.0  # A fit that gives some row such log-odds is searched for separation.


class BinomialTraining:
    """See `Training`. It holds no rows, and remembers what it has solved, since solving again is dear."""

    family_name = "binomial"
    target_unit = 1.0
    link_deviation = np.pi / np.sqrt(3)  # that of the logistic distribution

    def __init__(self, family: Binomial, times: np.ndarray, preparation: Preparation | None) -> None:
        self.family, self.times, self._given = family, times, preparation
        self._scaling: Scaling | None = None
        self._first: np.ndarray | None = None  # the fit of the free terms, once the grid has needed it
        self._spare: list[GaussianTraining] = []
        self._solved: dict[float, Memory] = {}  # for each ρ, by λ
        self._unpenalised: dict[bytes, Unpenalised] = {}
        self._refits = Memory()  # by the set of terms, and NaN where the fit is not finite
        self._is_plain = True  # whether its penalty is that of its linear twin

    def fresh_linear(self) -> GaussianTraining:
        """A twin that the caller may take the rows of."""
        with suppress(IndexError):
            return self._spare.pop()
        linear = self.family.linear.train(self.times, self._given)
        problem = linear.problem
        self._scaling = self._scaling or Scaling(
            linear.preparation, linear.moments, problem.centre, problem.inverse_scale, penalty_of(problem)
        )
        return linear

    @cached_property
    def linear(self) -> GaussianTraining:
        return self.fresh_linear()

    @property
    def scaling(self) -> Scaling:
        if self._scaling is None:
            self.fresh_linear()
        assert self._scaling is not None
        return self._scaling

    @property
    def moments(self) -> Moments:
        return self.scaling.moments

    @property
    def preparation(self) -> Preparation:
        return self.scaling.preparation

    @property
    def varies(self) -> np.ndarray:
        return self.scaling.inverse_scale > 0

    @property
    def null_chance(self) -> float:
        return self.moments.target_mean if self.family.objective.fit_intercept else 0.5

    @property
    def null_error(self) -> float:
        return _deviance_of_constant(self.moments.target_mean, self.null_chance)

    @property
    def negligible_error(self) -> float:
        return 0.01 * self.null_error  # Past this the outcomes are separated, and coefficients only grow.

    def fit(self, lambdas: np.ndarray, l1_ratio: float, start: np.ndarray | None = None) -> Solutions:
        """`start` is not needed, since every earlier solution is at hand."""
        if lambdas[-1] == 0:
            self.family.require_room_unpenalised(len(self.varies))
        b, converged = self._solve(lambdas, l1_ratio)
        if lambdas[-1] == 0 and not self.scaling.penalty.positive.any():
            # Of the equally good solutions that dependent terms have, this gives the shortest.
            span = self.fresh_linear().solver.ridge.spectrum().vectors
            if len(span) < self.varies.sum():
                b[lambdas == 0, :-1] = b[lambdas == 0, :-1] @ span.T @ span
        return Solutions(lambdas, *self.scaling.unscaled(b), converged)

    def error(self, solutions: Solutions) -> np.ndarray:
        sums = self.family.access.deviances(self, solutions, np.flatnonzero(self.times))
        return sums @ self.times / self.moments.weight

    def grid(self, l1_ratio: float) -> np.ndarray:
        grid, penalty = self.fresh_linear().grid(l1_ratio), self.scaling.penalty
        if l1_ratio == 0:
            return grid * self.null_chance * (1 - self.null_chance)
        is_free = penalty.l1_weight == 0
        if self._is_plain and self.family.objective.fit_intercept and is_free.sum() == 1:
            return grid  # Without terms, the two losses have the same gradient.
        task = Task(self, penalty, np.array([NO_ENTRY]), np.zeros(1), self._null)
        ((self._first, _),) = self.family.access.solve([task])
        reach = self._reach(self._first)[0, ~is_free] / penalty.l1_weight[~is_free]
        return grid / grid[0] * (reach.max(initial=0) or 1.0) / l1_ratio

    def refit(self, solutions: Solutions) -> Solutions:
        self.family.carry_out([self.refit_task(solutions)])
        b, converged = self._refits.recall(_sets_of(solutions), len(self.varies) + 1)
        b = np.where(np.isnan(b[:, -1:]), self.scaling.scaled(solutions.coef, solutions.intercept), b)
        return Solutions(solutions.lambdas, *self.scaling.unscaled(b), converged & solutions.converged)

    def reweighted(self, factors: np.ndarray) -> BinomialTraining:
        other, penalty = BinomialTraining(self.family, self.times, self._given), self.scaling.penalty
        penalty = penalty._replace(l1_weight=penalty.l1_weight * np.append(factors, 0))
        other._scaling, other._is_plain = replace(self.scaling, penalty=penalty), False
        return other

    def misfit(self, errors: np.ndarray) -> np.ndarray:
        return self.moments.rows * errors

    @property
    def lengths(self) -> np.ndarray:
        return self.varies / np.where(self.varies, self.scaling.inverse_scale, 1)

    @property
    def l1_weight(self) -> np.ndarray:
        return self.scaling.penalty.l1_weight[:-1]

    def knots(self, solutions: Solutions, l1_ratio: float) -> Iterator[Knot]:
        weight, positive = self.scaling.penalty.l1_weight, solutions.lambdas > 0

        def margins_at(lambdas: np.ndarray) -> np.ndarray:
            b = self._solve(lambdas, l1_ratio)[0]
            short = np.minimum(self._reach(b) - (lambdas * l1_ratio)[:, None] * weight, 0)
            return np.where(b != 0, np.abs(b), short)

        is_in = (solutions.coef[positive] != 0) & (weight[:-1] > 0)
        return curved_knots(solutions.lambdas[positive], is_in, margins_at)

    def degrees_of_freedom(self, lambdas: np.ndarray) -> np.ndarray:
        """The trace of the hat matrix, with the rows weighted by their variance under each fit."""
        order, found = np.argsort(-lambdas), np.empty(len(lambdas))
        b, access = self._solve(lambdas[order], 0.0)[0], self.family.access
        if (
            isinstance(access, HeldAccess)
            and access.blocks.sparsity
            and len(self.varies) > MOST_SPARSE_TERMS_TRACED
        ):
            found[order] = access.estimated_freedom(self, b, lambdas[order])
            return found
        _, weight, hessians = self._curvatures(b, self.varies, True)
        for place, hessian in zip(order, hessians, strict=True):
            system = hessian + np.diag(lambdas[place] * weight + RESOLUTION * hessian.diagonal() + 1e-300)
            found[place] = np.linalg.solve(system, hessian).trace() - self.family.objective.fit_intercept
        return found

    def hat_root(self, coef: np.ndarray, intercept: float, in_use: np.ndarray, l2: float) -> np.ndarray:
        """H, such that a row's leverage is its share of the weight, times its variance, times ‖H·(x, 1)‖²."""
        b = self.scaling.scaled(coef[None], np.array([intercept]))
        directions, weight, (hessian,) = self._curvatures(b, in_use, l2 > 0)
        values, vectors = np.linalg.eigh(hessian + np.diag(l2 * weight))
        kept = values > RESOLUTION * values.max(initial=0)
        return np.column_stack(
            self.scaling.unscaled((vectors[:, kept] / np.sqrt(values[kept])).T @ directions)
        )

    def unpenalised(self, terms: np.ndarray) -> Unpenalised:
        """The fit of these terms alone, without sign limits. Of dependent ones, it is the shortest."""
        if (key := (terms := terms & self.varies).tobytes()) not in self._unpenalised:
            barred, penalty = np.append(~terms, False) * 1.0, self.scaling.penalty
            penalty = penalty._replace(l1_weight=barred, positive=np.zeros(len(barred), bool))
            ((b, converged),) = self.family.access.solve(
                [Task(self, penalty, np.array([NO_ENTRY]), np.zeros(1), self._null)]
            )
            directions, _, (own, hessian) = self._curvatures(np.vstack([0 * b, b]), terms, False)
            variance = self.null_chance * (1 - self.null_chance)
            self._unpenalised[key] = examined(
                b[0], bool(converged[0]), directions, 4 * own, hessian, variance
            )
        return self._unpenalised[key]

    def separating_terms(self, among: np.ndarray | None = None) -> np.ndarray:
        terms = self.varies if among is None else among
        if terms.sum() >= self.moments.rows:
            return np.flatnonzero(terms)
        return np.flatnonzero(np.square(self.unpenalised(terms).flat[:, :-1]).sum(axis=0) > 1e-6)

    def task(self, lambdas: np.ndarray, l1_ratio: float) -> Task | None:
        """Unless all these λs are known, it solves them from the nearest solution above."""
        known = self._solved.setdefault(l1_ratio, Memory())
        keys = lambdas.tolist()
        if not known.missing(keys):
            return None
        above = known.least_above(keys[0])
        start = self._null if self._first is None else self._first[0]
        start = start if above is None else known.recall([above], len(start))[0][0]
        is_dear = self.family.access.shares_passes or self.family.linear.rows.sparsity
        most = np.inf if is_dear else MOST_CELLS_REMEMBERED
        keep = partial(known.add, keys, most_cells=most)
        return Task(self, self.scaling.penalty, lambdas * l1_ratio, lambdas * (1 - l1_ratio), start, keep)

    def refit_task(self, solutions: Solutions) -> Task | None:
        starts = dict(
            zip(_sets_of(solutions), self.scaling.scaled(solutions.coef, solutions.intercept), strict=True)
        )
        if not (missing := self._refits.missing(list(starts))):
            return None

        def keep(solved: Solved) -> None:
            b, converged = solved
            suspects = np.flatnonzero(
                self.family.access.farthest_links(self, np.nan_to_num(b)) > SUSPECT_LINK
            )
            b[suspects[which_separate(b[suspects, :-1] != 0, self.separating_terms)], -1] = np.nan
            is_infinite = np.isnan(b[:, -1])
            b[is_infinite, :-1] = 0
            self._refits.add(missing, (b, converged | is_infinite))

        l1s = np.full(len(missing), NO_ENTRY)
        return Task(
            self, self.scaling.penalty, l1s, 0 * l1s, np.array([starts[key] for key in missing]), keep
        )

    def _solve(self, lambdas: np.ndarray, l1_ratio: float) -> Solved:
        if self._scaling is None and not self.family.access.shares_passes:
            self._spare.append(self.fresh_linear())  # One copy of the rows then serves to scale and to solve.
        if (task := self.task(lambdas, l1_ratio)) is None:
            return self._solved[l1_ratio].recall(lambdas.tolist(), len(self.varies) + 1)
        (solved,) = self.family.access.solve([task])
        task.keep(solved)
        return solved

    @property
    def _null(self) -> np.ndarray:
        return np.append(np.zeros(len(self.varies)), np.log(self.null_chance / (1 - self.null_chance)))

    def _reach(self, b: np.ndarray) -> np.ndarray:
        """How hard each term is pulled in a direction that it may take."""
        gradients = self.family.access.gradients(self, b)
        return np.where(self.scaling.penalty.positive, gradients, np.abs(gradients))

    def _curvatures(
        self, b: np.ndarray, in_use: np.ndarray, is_ridge: bool
    ) -> tuple[np.ndarray, np.ndarray, Iterator[np.ndarray]]:
        terms = np.flatnonzero(np.append(in_use, self.family.objective.fit_intercept))
        return self.family.access.curvatures(self, b, terms, is_ridge)


@dataclass(frozen=True, eq=False)
class Binomial:
    """See `Family`."""

    traits: ClassVar = Traits(
        "binomial",
        loss="deviance",
        score="auc",
        typical="deviance",
        charted=("deviance", "auc", "error_rate"),
        listed=("deviance", "auc", "brier", "error_rate"),
        offers=frozenset({"odds_ratios", "threshold"}),
        rereads_rows=True,
    )

    linear: Gaussian
    access: Access
    _trainings: dict[bytes, BinomialTraining] = field(default_factory=dict)

    @classmethod
    def of(
        cls, rows: BlockedRows, objective: Objective, on_share: StepProgress = silent, as_rows: bool = False
    ) -> Binomial:
        is_too_wide = rows.shape[1] > WIDEST_READ_IN_PASSES or not suits_summaries(rows)
        return cls._around(Gaussian.of(rows, objective, on_share, as_rows or rows.can_be_held or is_too_wide))

    def redealt(self, rows: BlockedRows) -> Binomial:
        return self._around(self.linear.redealt(rows))

    @classmethod
    def _around(cls, linear: Gaussian) -> Binomial:
        blocks = linear.blocks
        if isinstance(blocks, RowBlocks):
            return cls(linear, HeldAccess(blocks, linear.objective.fit_intercept))
        return cls(linear, PassingAccess(linear))

    @property
    def objective(self) -> Objective:
        return self.linear.objective

    @property
    def block_weights(self) -> np.ndarray:
        return self.linear.block_weights

    @property
    def threads(self) -> int:
        cells = self.linear.rows.shape[0] * self.linear.rows.shape[1]
        if self.access.shares_passes or cells < FEWEST_CELLS_THREADED:
            return 1
        return min(CORES, max(MOST_CELLS_COPIED // cells, 2))

    @property
    def most_unpenalised(self) -> float:
        """The search for separation needs a dense matrix even if the rows are sparse."""
        return np.inf if self.linear.rows.sparsity is None else LARGEST_DECOMPOSED

    def require_room_unpenalised(self, terms: int) -> None:
        if terms > self.most_unpenalised:
            raise InputError("fit.too_many_to_refit", terms=terms, limit=self.most_unpenalised)

    @cached_property
    def outcomes(self) -> np.ndarray:
        """How many rows of each block are 0, and how many are 1, as (blocks, 2)."""
        events = self.linear.blocks.target_sums.round()
        return np.column_stack([self.linear.blocks.counts - events, events])

    mean = staticmethod(chance)
    row_losses = staticmethod(partial(deviance, held_out=True))

    @staticmethod
    def variance(links: np.ndarray) -> np.ndarray:
        return chance(links) * chance(-links)

    def train(self, times: np.ndarray, preparation: Preparation | None = None) -> BinomialTraining:
        """All trainings of one family must be given the same `preparation`, or none."""
        times = np.sign(self.linear.blocks.counts) * times
        return self._trainings.setdefault(times.tobytes(), BinomialTraining(self, times, preparation))

    def solve_ahead(
        self, wishes: Iterable[tuple[BinomialTraining, np.ndarray]], l1_ratio: float, on_share: StepProgress
    ) -> None:
        self._ahead(((one, one.task(lambdas, l1_ratio)) for one, lambdas in wishes), on_share)

    def refit_ahead(
        self, wishes: Iterable[tuple[BinomialTraining, Solutions]], on_share: StepProgress
    ) -> None:
        self._ahead(((one, one.refit_task(solutions)) for one, solutions in wishes), on_share)

    def carry_out(self, tasks: Iterable[Task | None], on_share: StepProgress = silent) -> None:
        needed = list(filter(None, tasks))
        for task, solved in zip(needed, self.access.solve(needed, on_share), strict=True):
            task.keep(solved)

    def _ahead(self, tasks: Iterable[tuple[BinomialTraining, Task | None]], on_share: StepProgress) -> None:
        """Each repeat has its own blocks, and so its own passes."""
        for family, some in groupby(tasks if self.access.shares_passes else (), lambda pair: pair[0].family):
            family.carry_out((task for _, task in some), on_share)

    def score(self, training: BinomialTraining, block: int, solutions: Solutions) -> tuple[np.ndarray, float]:
        sums = self.access.deviances(training, solutions, [block])[:, block]
        return sums / self.block_weights[block], _deviance_of_constant(
            self.linear.blocks.target_means[block], training.null_chance
        )


def _sets_of(solutions: Solutions) -> list[bytes]:
    return [row.tobytes() for row in np.packbits(solutions.coef != 0, axis=1)]


def _deviance_of_constant(event_share: float, prediction: float) -> float:
    return float(-2 * (event_share * np.log(prediction) + (1 - event_share) * np.log1p(-prediction)))
