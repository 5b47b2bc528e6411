"""A logistic path whose rows are costly to read: every λ takes a step on each pass over them.

A few λs go first, each with its own Hessians. The rest start between them, and borrow those.
"""

from collections.abc import Generator

import numpy as np

from regression_core.solvers.kernel import compiled_advance
from regression_core.solvers.newton_step import MOST_STEPS, Penalty

POINTS_PER_HESSIAN = 8
NEARLY_SOLVED = 1e4  # as a multiple of the tolerance
SLOW = 0.25  # A step that leaves this share of the miss calls for a new Hessian.

# It asks about some points (k, q), and names those that need a Hessian. It is sent gradients and Hessians.
Question = tuple[np.ndarray, np.ndarray]
Answer = tuple[np.ndarray, np.ndarray]
Solving = Generator[Question, Answer, tuple[np.ndarray, np.ndarray]]


def solve_in_passes(
    penalty: Penalty, l1s: np.ndarray, l2s: np.ndarray, start: np.ndarray, most_hessians: int
) -> Solving:
    """Returns solutions (L, q), and whether each converged.

    With a start for each point, (L, q), only its non-zero terms are fitted, and those without a penalty.
    """
    count, advance = len(l1s), compiled_advance()
    wanted = min(count // POINTS_PER_HESSIAN + 2, most_hessians)
    leaders = np.unique(np.linspace(0, count - 1, wanted).round().astype(int))
    group = np.abs(np.arange(count)[:, None] - leaders).argmin(axis=1)
    trial, penalties = np.broadcast_to(start, (count, start.shape[-1])).copy(), [penalty] * count
    if start.ndim == 2:
        penalties = [penalty._replace(l1_weight=np.append(one[:-1] == 0, 0.0)) for one in start]
    b, gradient, least = trial.copy(), np.zeros_like(trial), np.full(count, np.inf)
    has_begun, is_slow = np.isin(np.arange(count), leaders) | (start.ndim == 2), np.ones(count, bool)
    hessian_of: dict[int, np.ndarray] = {}
    for _ in range(MOST_STEPS):
        if not has_begun.all() and (least[leaders] < NEARLY_SOLVED).all():
            for point in np.flatnonzero(~has_begun).tolist():
                shares = [np.interp(point, leaders, one) for one in np.eye(len(leaders))]
                trial[point], hessian_of[point] = shares @ trial[leaders], hessian_of[leaders[group[point]]]
            is_slow, has_begun = is_slow & has_begun, np.ones(count, bool)
        open_points = np.flatnonzero(has_begun & (least > 1))
        if not len(open_points):
            break
        slow = [
            np.flatnonzero(is_slow[open_points] & (group[open_points] == one)) for one in range(len(leaders))
        ]
        slow = [places for places in slow if len(places)]
        worst = np.array([places[least[open_points[places]].argmax()] for places in slow], int)
        gradients, hessians = yield trial[open_points], worst
        for places, hessian in zip(slow, hessians, strict=True):
            hessian_of |= dict.fromkeys(open_points[places].tolist(), hessian)
        for point, found in zip(open_points.tolist(), gradients, strict=True):
            vectors = b[point], gradient[point], trial[point], found
            miss = advance(
                penalties[point], hessian_of[point], l1s[point], l2s[point], least[point], *vectors
            )
            is_far = miss > NEARLY_SOLVED and not has_begun.all()
            is_slow[point], least[point] = is_far or miss > SLOW * least[point], min(least[point], miss)
    return b, least <= 1
