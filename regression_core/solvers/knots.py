"""The λs at which terms enter and leave an L1 path, solved for and not read off a grid."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from regression_core.progress import checkpoint
from regression_core.solvers.l1 import solve_l1_path
from regression_core.solvers.problem import Problem

JUST_PAST = 1 - 1e-7  # knots closer than this count as one


@dataclass(frozen=True)
class Knot:
    lambda_: float
    term: int
    enters: bool


def find_knots(
    problem: Problem, l1_ratio: float, lambdas: np.ndarray, solutions: np.ndarray
) -> Iterator[Knot]:
    """Yields the knots from the largest of `lambdas` down to the smallest. Each costs a solve."""
    penalised = problem.l1_weight > 0
    b, high = solutions[0], float(lambdas[0])
    for low, below in zip(lambdas[1:].tolist(), solutions[1:], strict=True):
        if problem.is_sparse:
            # Its own solutions may share an effect among dependent terms, and then have no one set of signs.
            b, below = (_solved(problem, l1_ratio, lambda_, b) for lambda_ in (high, low))
        while high > low > 0 and (np.sign(b) != np.sign(below))[penalised].any():
            checkpoint()
            knot = _next_knot(problem, l1_ratio, b, high, low)
            high = max(knot * JUST_PAST, low)
            past = _solved(problem, l1_ratio, high, b)
            for term in np.flatnonzero(((past != 0) != (b != 0)) & penalised):
                yield Knot(knot, int(term), bool(b[term] == 0))
            b = past
        b, high = below, low


def _solved(problem: Problem, l1_ratio: float, lambda_: float, start: np.ndarray) -> np.ndarray:
    l1s, l2s = np.array([[l1_ratio], [1 - l1_ratio]]) * lambda_
    return solve_l1_path(problem, l1s, l2s, start)[0][0]


def _next_knot(problem: Problem, l1_ratio: float, b: np.ndarray, high: float, low: float) -> float:
    """The largest λ in [low, high] at which the signs of `b`, optimal at `high`, stop being optimal."""
    active = np.flatnonzero(b)
    signs, products = np.sign(b[active]), problem.products(active)
    is_bound = (problem.l1_weight > 0)[active] | problem.positive[active]

    def margins(lambda_: float) -> np.ndarray:
        """How far each term is from entering or leaving if the signs are held. Negative once it has."""
        penalty = lambda_ * l1_ratio * problem.l1_weight
        system = products[:, active] + np.diag(lambda_ * (1 - l1_ratio) * problem.l2_weight[active])
        held = np.linalg.solve(system, problem.correlation[active] - penalty[active] * signs)
        gradient = problem.correlation - held @ products
        both = np.array([penalty - gradient, np.where(problem.positive, 1.0, penalty + gradient)])
        both += 1e-10 * penalty  # A duplicate of a term in use sits on its bound throughout.
        both[:, problem.l1_weight == 0] = 1.0
        both[:, active] = np.where(is_bound, held * signs, 1.0)
        return both.ravel()

    above, below = np.maximum(margins(high), 0), margins(low)
    # The method of false position is exact at once for the lasso, whose margins are linear in λ.
    for _ in range(50):
        crossed = below < 0
        if not crossed.any():
            break
        share = (above[crossed] / (above[crossed] - below[crossed])).min()
        guess = high - share * (high - low)
        if l1_ratio == 1 or min(high - guess, guess - low) < 1e-11 * guess:
            return float(guess)
        there = margins(guess)
        if there.min() < 0:
            low, below = guess, there
        else:
            high, above = guess, there
    return low
