"""Paths of a sparse problem at any penalty: what the kernel in `conjugate.py` is given, and how."""

from functools import cached_property

import numpy as np

from regression_core.limits import MAX_TERMS_WITHOUT_PENALTY
from regression_core.progress import checkpoint
from regression_core.solvers.conjugate import cost_of_iteration
from regression_core.solvers.kernel import kernel_for, sparse_kernel
from regression_core.solvers.newton_step import NO_ENTRY, Penalty
from regression_core.solvers.sparse_problem import SparseProblem

ACCURACY = 0.2  # as a share of the miss that `newton_step.py` allows
LONGEST_STRIDE = 0.5  # A λ below this share of the one before is approached in steps.
MOST_STEPPING_STONES = 30
ROUGH = 2e4  # the accuracy of those steps
LEAST_PATIENCE, MOST_PATIENCE = 400, 5000
DENSE_POINTS_AT_ONCE = 20
PROBES = 4
WEAKEST_ASSUMED = 0.01  # as a share of the curvature of a term by itself


class SparseSolver:
    def __init__(self, problem: SparseProblem) -> None:
        self.problem = problem
        self.order, self.products = problem.for_kernel()
        self._places = self.order.argsort()

    def solve(
        self, l1s: np.ndarray, l2s: np.ndarray, start: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Solutions (L, p) at falling penalties, and whether each converged."""
        problem, length = self.problem, np.sqrt(self.problem.total) or 1.0
        correlation, l1s = problem.correlation / length, np.where(l1s < NO_ENTRY, l1s / length, l1s)
        penalty = self._penalty()
        b = np.zeros(problem.terms) if start is None else start / length
        if start is None and 0 < l1s[0] < NO_ENTRY and (is_penalised := problem.l1_weight > 0).any():
            # From far above, nearly every term would enter at once, and most would have to leave again.
            top = (np.abs(correlation[is_penalised]) / problem.l1_weight[is_penalised]).max() / l1s[0]
            steps = np.log(max(top, 1)) // -np.log(LONGEST_STRIDE)
            above = np.geomspace(max(top, 1), 1, int(min(steps, MOST_STEPPING_STONES)) + 2)[1:-1]
            if len(above):
                b = self.run(correlation, penalty, l1s[0] * above, l2s[0] * above, b, ROUGH)[0][-1]
        solutions, converged = self.run(correlation, penalty, l1s, l2s, b, ACCURACY)
        solutions *= length
        return solutions, converged

    def solve_on_kept(self, kept: np.ndarray) -> np.ndarray:
        problem, length = self.problem, np.sqrt(self.problem.total) or 1.0
        solutions = np.zeros(kept.shape)
        b, penalty, penalties = solutions[0], self._penalty(), (np.array([NO_ENTRY]), np.zeros(1))
        for point, is_kept in enumerate(kept != 0):
            own = penalty._replace(l1_weight=1.0 - is_kept, leeway=np.ones(problem.terms))
            (b,), _ = self.run(problem.correlation / length, own, *penalties, b * is_kept, 1.0)
            solutions[point] = b * length
        return solutions

    def run(
        self,
        correlation: np.ndarray,
        penalty: Penalty,
        l1s: np.ndarray,
        l2s: np.ndarray,
        start: np.ndarray,
        accuracy: float,
        is_gradient: bool = False,
    ) -> tuple[np.ndarray, np.ndarray]:
        """Takes any correlations and penalty weights, for a target of about unit length.

        With `is_gradient`, it is given the gradient at `start` in place of the correlations.
        """
        order, kernel, done = self.order, sparse_kernel(), 0
        # Another thread may be solving this problem too, so each run has its own room.
        products = self.products._replace(rows=np.empty_like(self.products.rows))
        correlation, penalty = correlation[order], Penalty(*(part[order] for part in penalty))
        b, solutions, converged = start[order], np.empty((len(l1s), len(order))), np.empty(len(l1s), bool)
        while done < len(l1s):
            checkpoint()
            given = products, correlation, is_gradient, penalty, l1s, l2s
            done = kernel(*given, done, b, accuracy, self._patience, solutions, converged)
            if not converged[done - 1] and len(order) <= MAX_TERMS_WITHOUT_PENALTY:
                rest, b = slice(done - 1, None), solutions[done - 2].copy() if done > 1 else start[order]
                self._finish_densely(
                    correlation, penalty, l1s[rest], l2s[rest], b, solutions[rest], converged[rest]
                )
                break
        return solutions.take(self._places, axis=1), converged

    @cached_property
    def _patience(self) -> int:
        """The iterations for one λ past which the dense kernel would be quicker, where it can be afforded."""
        terms = len(self.order)
        cost = cost_of_iteration(self.products, terms)
        dense_cost = terms**3 / 100 if terms <= MAX_TERMS_WITHOUT_PENALTY else np.inf
        return int(min(LEAST_PATIENCE + dense_cost / cost, MOST_PATIENCE))

    def _finish_densely(
        self,
        correlation: np.ndarray,
        penalty: Penalty,
        l1s: np.ndarray,
        l2s: np.ndarray,
        b: np.ndarray,
        solutions: np.ndarray,
        converged: np.ndarray,
    ) -> None:
        gram, kernel = self.problem.products(self.order, self.order), kernel_for(len(b))
        for some in (
            slice(first, first + DENSE_POINTS_AT_ONCE) for first in range(0, len(l1s), DENSE_POINTS_AT_ONCE)
        ):
            checkpoint()
            kernel(gram, correlation, *penalty[:3], l1s[some], l2s[some], b, solutions[some], converged[some])

    def degrees_of_freedom(self, lambdas: np.ndarray, penalty: Penalty | None = None) -> np.ndarray:
        """Hutchinson's estimate of tr (G + λV)⁻¹G: the mean of zᵀ(G + λV)⁻¹Gz over random signs z."""
        problem, order, found = self.problem, np.argsort(-lambdas), np.zeros(len(lambdas))
        penalty = (penalty or self._penalty())._replace(positive=np.zeros(problem.terms, bool))
        for signs in np.random.default_rng(0).choice([-1.0, 1.0], (PROBES, problem.terms)):
            pull, zeros = problem.multiply(signs), np.zeros(problem.terms)
            found[order] += self.run(pull, penalty, 0 * lambdas, lambdas[order], zeros, 100.0)[0] @ signs
        return found / PROBES

    def _penalty(self) -> Penalty:
        problem = self.problem
        leeway = np.where(problem.l1_weight > 0, problem.unit, problem.unit.min())
        return Penalty(problem.l1_weight, problem.l2_weight, problem.positive, leeway)


def curvature_range(problem: SparseProblem) -> np.ndarray:
    """Roughly the largest and the smallest d of df(λ) = Σ d/(d + λ). A grid that is too short will grow."""
    is_penalised = problem.varies & (problem.l2_weight > 0)
    if not is_penalised.any():
        return np.zeros(0)
    stretch = np.divide(1, np.sqrt(problem.l2_weight), out=np.zeros(problem.terms), where=is_penalised)
    vector = np.random.default_rng(0).normal(size=problem.terms)
    for _ in range(20):
        vector = stretch * problem.multiply(stretch * vector / np.linalg.norm(vector))
    return np.array([np.linalg.norm(vector), WEAKEST_ASSUMED * stretch[is_penalised].min() ** 2])


def shortest_least_squares(problem: SparseProblem) -> tuple[np.ndarray, bool]:
    """Conjugate gradients from zero find the shortest solution, in the norm that preconditions them."""
    from scipy.sparse.linalg import LinearOperator, cg

    def solved(weight: np.ndarray) -> tuple[np.ndarray, bool]:
        shape = (problem.terms, problem.terms)
        b, status = cg(
            LinearOperator(shape, problem.multiply, dtype=float),
            problem.correlation,
            rtol=1e-12,
            maxiter=5000,
            M=LinearOperator(shape, lambda vector: vector / weight, dtype=float),
            callback=lambda _: checkpoint(),
        )
        return b, status == 0

    b, converged = solved(problem.l2_weight if problem.l2_weight.min() > 0 else np.ones(problem.terms))
    return (b, True) if converged else solved(np.ones(problem.terms))
