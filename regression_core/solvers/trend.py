"""Where a path is heading: the polynomial in λ through its last solutions. `kernel.py` compiles this."""

import numpy as np

from regression_core.solvers.newton_step import Penalty

POINTS_WITHOUT_KNOTS = 5  # Ridge is smooth. Where terms enter and leave, a line does best.


def points_in_trend(lambdas: np.ndarray, point: int, most: int) -> int:
    """How many of the points before this one are spaced closely and evenly enough to be continued."""
    known = 1
    while known < min(point, most) and lambdas[point] > 0:
        spacing = lambdas[point - known] / lambdas[point - known - 1]
        if not 0.6 < spacing < 1 or abs(lambdas[point] / lambdas[point - 1] - spacing) > 0.3 * (1 - spacing):
            break
        known += 1
    return known


def weight_in_trend(lambdas: np.ndarray, point: int, known: int, back: int) -> float:
    """Lagrange's weight for the solution so many points back."""
    weight = 1.0
    for other in range(1, known + 1):
        if other != back:
            at = lambdas[point - other]
            weight *= (lambdas[point] - at) / (lambdas[point - back] - at)
    return weight


def continue_trend(
    penalty: Penalty, l1s: np.ndarray, l2s: np.ndarray, point: int, solutions: np.ndarray, b: np.ndarray
) -> None:
    """Moves the terms in use on from `b`, the last solution, but not past a zero that would stop them."""
    l1, last = l1s[point], solutions[point - 1]
    lambdas = l1s if l1 > 0 else l2s
    known = points_in_trend(lambdas, point, 2 if l1 > 0 else POINTS_WITHOUT_KNOTS)
    for back in range(2, known + 1):
        weight, earlier = weight_in_trend(lambdas, point, known, back), solutions[point - back]
        for j in range(len(b)):
            b[j] += weight * (earlier[j] - last[j])
    for j in range(len(b)):
        if (l1 * penalty.l1_weight[j] > 0 or penalty.positive[j]) and b[j] * last[j] <= 0:
            b[j] = 0.0
