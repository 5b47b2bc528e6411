"""Logistic problems whose rows are in memory: what the kernel in `newton.py` is given, and how."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

import numpy as np

from regression_core.progress import checkpoint
from regression_core.solvers.kernel import logistic_kernel
from regression_core.solvers.logistic_rows import Rows
from regression_core.solvers.newton import REMEMBERED
from regression_core.solvers.newton_step import NO_ENTRY, Penalty
from regression_core.solvers.problem import Problem
from regression_core.solvers.spectrum import RESOLUTION


def chance(links: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-np.maximum(links, -700)))


def penalty_of(problem: Problem) -> Penalty:
    """The problem's terms, and then the intercept. Without one, that is a column of zeros."""
    l1_weight, l2_weight = np.append(problem.l1_weight, 0.0), np.append(problem.l2_weight, 0.0)
    leeway = np.where(l1_weight > 0, np.append(problem.unit, 1), min(problem.unit.min(), 1))
    return Penalty(l1_weight, l2_weight, np.append(problem.positive, False), leeway)


@dataclass(frozen=True)
class LogisticRows(ABC):
    """Rows of q columns: the scaled terms, and the intercept's."""

    target: np.ndarray
    shares: np.ndarray

    @abstractmethod
    def links(self, b: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def of_terms(self, terms: np.ndarray) -> LogisticRows: ...

    @abstractmethod
    def solve(
        self, penalty: Penalty, l1s: np.ndarray, l2s: np.ndarray, start: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Solutions (L, q) at falling penalties, and whether each converged."""

    @abstractmethod
    def gradients(self, solutions: np.ndarray) -> np.ndarray: ...

    def lone_separators(self, positive: np.ndarray) -> np.ndarray:
        """Any terms that are known, without a fit, to have no finite coefficient."""
        return np.zeros(0, int)

    def solve_on_kept(self, penalty: Penalty, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Fits each start's non-zero terms without a penalty. It gives NaN if they plainly separate."""
        solutions, converged = np.full(starts.shape, np.nan), np.ones(len(starts), bool)
        signs, separating = 2 * self.target - 1, np.ones(starts.shape[1] + 1, bool)
        alone = self.lone_separators(penalty.positive)
        for point, start in enumerate(starts):
            is_kept = np.append(start[:-1] != 0, [True, False])
            if not (separating & ~is_kept).any() or is_kept[alone].any():
                continue
            terms = np.flatnonzero(is_kept)
            rows, b, zeros = self.of_terms(terms), start[terms], 0.0 * terms
            if (rows.links(b) * signs).min() <= 0:
                own = Penalty(zeros, zeros, penalty.positive[terms], penalty.leeway[terms])
                (b,), (converged[point],) = rows.solve(own, np.array([NO_ENTRY]), np.zeros(1), b)
            if (rows.links(b) * signs).min() > 0:
                separating = is_kept
            else:
                solutions[point], solutions[point, terms] = 0, b
        return solutions, converged


@dataclass(frozen=True)
class HeldRows(LogisticRows):
    columns: np.ndarray  # (q, n)

    @classmethod
    def of(cls, problem: Problem, target: np.ndarray, shares: np.ndarray) -> HeldRows:
        """It takes over the problem's root, which must be its rows, since that is as large as the table."""
        columns = problem.take_root()
        if problem.objective.fit_intercept:
            columns /= np.sqrt(shares)
        else:
            columns = columns[:, :-1] / np.sqrt(shares) + columns[:, -1:]
        columns[-1] = problem.objective.fit_intercept
        return cls(target, shares, columns)

    def links(self, b: np.ndarray) -> np.ndarray:
        return b @ self.columns

    def of_terms(self, terms: np.ndarray) -> HeldRows:
        return replace(self, columns=self.columns[terms])

    def solve(
        self, penalty: Penalty, l1s: np.ndarray, l2s: np.ndarray, start: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        width, count = self.columns.shape
        if width > count + 1 + (penalty.l2_weight == 0).sum() and not (l1s.any() or penalty.positive.any()):
            return self._solve_wide_ridge(penalty, l2s, start)
        rows, b = Rows(self.columns, self.target, self.shares, *np.empty((2, count))), start.copy()
        solutions, converged = np.empty((len(l1s), width)), np.empty(len(l1s), bool)
        gradients, done, kernel = np.empty((REMEMBERED, width)), 0, logistic_kernel()
        while done < len(l1s):
            checkpoint()
            done = kernel(rows, penalty, l1s, l2s, done, b, gradients, solutions, converged)
        return solutions, converged

    def gradients(self, solutions: np.ndarray) -> np.ndarray:
        return ((self.target - chance(solutions @ self.columns)) * self.shares) @ self.columns.T

    def hessian(self, b: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """The loss's Hessian at `b` along any columns of these rows."""
        checkpoint()
        lesser = chance(-np.abs(b @ self.columns))
        scaled = columns * np.sqrt(self.shares * lesser * (1 - lesser))
        return scaled @ scaled.T

    def directions(self, terms: np.ndarray, l2_weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The few directions (r, q) in which a wide ridge solution lies, and their L2 weights."""
        free, penalised = terms[l2_weight[terms] == 0], terms[l2_weight[terms] > 0]
        stretch = 1 / np.sqrt(l2_weight[penalised])
        stretched = self.columns[penalised] * stretch[:, None]
        values, vectors = np.linalg.eigh(stretched.T @ stretched)
        kept = values > RESOLUTION * values[-1]
        directions = np.zeros((kept.sum() + len(free), len(self.columns)))
        directions[: kept.sum(), penalised] = (
            (vectors[:, kept] / np.sqrt(values[kept])).T @ stretched.T * stretch
        )
        directions[kept.sum() + np.arange(len(free)), free] = 1
        return directions, np.append(np.ones(kept.sum()), np.zeros(len(free)))

    def _solve_wide_ridge(
        self, penalty: Penalty, l2s: np.ndarray, start: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        directions, weight = self.directions(np.arange(len(start)), penalty.l2_weight)
        # A direction mixes many terms, so it is held to a tighter tolerance than any one of them.
        leeway = np.full(len(weight), min(1.0, 5 / np.sqrt(len(start))))
        plain = Penalty(weight, weight, np.zeros(len(weight), bool), leeway)
        smaller = replace(self, columns=directions @ self.columns)
        start = directions @ (np.where(penalty.l2_weight > 0, penalty.l2_weight, 1) * start)
        solutions, converged = smaller.solve(plain, np.zeros(len(l2s)), l2s, start)
        return solutions @ directions, converged
