"""The sparse L1 kernel. It has the objective of `active_set.py`, for terms too many to be factored.

The few dense terms, the head, come first. Each round solves them exactly with that kernel, and then moves all
terms in use at once, by conjugate gradients that the head's factor preconditions. Terms that have changed
sign on the way are set to zero. It stops only when the optimality conditions hold on a fresh gradient.

G has a unit diagonal, and the target unit length. See `kernel.py` for how this is compiled.
"""

from typing import NamedTuple

import numpy as np

from regression_core.solvers.active_set import State, Work, new_work, start_from_b
from regression_core.solvers.bundles import (
    Bundles,
    Factors,
    factor_bundles,
    hold_back,
    precondition_bundles,
    solve_block,
    solve_bundles,
)
from regression_core.solvers.cholesky import add_multiple, dot, solve_lower, solve_upper
from regression_core.solvers.newton_step import Penalty, allowed_miss, miss_of
from regression_core.solvers.trend import continue_trend

MOST_ITERATIONS = 1000  # in one round
ENOUGH_FOR_NOW = 1e-3  # While terms enter, a round ends once its steps gain this share of what the best did.
RISE_BY_ROUNDING = 1e-18
FLOPS_PER_CALL = 3e8  # The kernel returns about this often, so that a fit can be cancelled.


class Products(NamedTuple):
    """G, for k dense terms and s sparse ones. Among the sparse ones it is M − offset·offsetᵀ."""

    head: np.ndarray  # (k, k)
    border: np.ndarray  # (k, s)
    offset: np.ndarray
    # These are a CSR matrix with a row for each sparse term. It is M itself, or else the columns behind M.
    starts: np.ndarray
    places: np.ndarray
    values: np.ndarray
    rows: np.ndarray  # room for a combination of those columns, and empty if the matrix is M
    bundles: Bundles


class Vectors(NamedTuple):
    """All but the last have an entry for each term."""

    b: np.ndarray
    gradient: np.ndarray
    side: np.ndarray  # the sign that a moving term must keep, or 0 if it may have either
    is_moving: np.ndarray  # 1 or 0
    slack: np.ndarray
    tolerance: np.ndarray
    stiffness: np.ndarray  # the L2 penalty
    direction: np.ndarray
    image: np.ndarray
    preconditioned: np.ndarray
    listed: np.ndarray  # room for a list of sparse terms, counted from the first of them
    terms: np.ndarray  # 0, 1, 2, …
    of_bundles: Factors


def solve_path(
    products: Products,
    correlation: np.ndarray,
    is_gradient: bool,
    penalty: Penalty,
    l1s: np.ndarray,
    l2s: np.ndarray,
    first: int,
    b: np.ndarray,
    accuracy: float,
    patience: int,
    solutions: np.ndarray,
    converged: np.ndarray,
) -> int:
    """Fills `solutions` (L, p) and `converged` (L,) from point `first` on, and gives where it has stopped.

    `b` is the start, and carries over to the next call. `accuracy` is the miss that is aimed at.
    With `is_gradient`, `correlation` holds the gradient at `b`, and is overwritten.
    It gives up on a λ after `patience` iterations, and then stops.
    """
    k, room = len(products.head), np.zeros((11, len(b)))
    count, most = products.bundles.members.shape
    factors = Factors(
        np.zeros(count, np.intp),
        products.bundles.members.copy(),
        np.zeros((count, most, most)),
        np.zeros(most),
    )
    small = np.zeros((4, most))
    of_bundle = new_work(
        np.zeros((most, most)), small[0], small[1], small[2], np.zeros(most, np.bool_), small[3]
    )
    v = Vectors(
        b, room[0], room[1], room[2], room[3], room[4], room[5], room[6], room[7], room[8],
        np.arange(len(b)), np.arange(len(b)), factors,
    )  # fmt: skip
    before, gradient_before = room[9], room[10]
    work = new_work(products.head, np.zeros(k), penalty.l1_weight, penalty.l2_weight, penalty.positive, b[:k])
    state, flops = (start_from_b(work)[0], -1.0, 0), 0.0
    cost = cost_of_iteration(products, len(b))
    if is_gradient and first == 0:
        renew_gradient(products, before, v)
        add_multiple(correlation, -1.0, v.gradient)
    for point in range(first, len(l1s)):
        if flops > FLOPS_PER_CALL:
            return point
        l1, l2, caution, is_clamped = l1s[point], l2s[point], 1.0, False
        if point >= 2:
            continue_trend(penalty, l1s, l2s, point, solutions, b)
        spent = 0
        while True:
            renew_gradient(products, correlation, v)
            if is_clamped and rise(penalty, before, gradient_before, v, l1, l2) > 0:
                # The terms that were set to zero were correlated, and did more harm than each would alone.
                copy_to(b, before)
                copy_to(v.gradient, gradient_before)
                caution *= 4
            miss = miss_of(penalty, v.terms, b, v.gradient, l1, l2)
            if miss <= accuracy or spent > patience:
                break
            copy_to(before, b)
            copy_to(gradient_before, v.gradient)
            are_solved = solve_bundles(products.bundles, of_bundle, penalty, b, v.gradient, l1, l2)
            if are_solved:
                renew_gradient(products, correlation, v)
                if rise(penalty, before, gradient_before, v, l1, l2) > RISE_BY_ROUNDING:
                    are_solved = False
                    copy_to(b, before)
                    copy_to(v.gradient, gradient_before)
            state = solve_head(products, work, state, v, l1, l2)
            copy_to(before, b)
            copy_to(gradient_before, v.gradient)
            count, entering = choose_moving(penalty, work, v, l1, l2, accuracy)
            if are_solved:
                hold_back(products.bundles, b, v.side, v.is_moving, v.slack)
            factor_bundles(products.bundles, factors, v.is_moving, v.stiffness)
            spent += 2 + descend(products, work, state[0], v, count, entering > 0, caution)
            is_clamped = clamp(v)
        converged[point], flops = miss <= max(accuracy, 1), flops + cost * spent
        copy_to(solutions[point], b)
        if not converged[point]:
            return point + 1
    return len(l1s)


def cost_of_iteration(products: Products, terms: int) -> float:
    """It is counted in sparse entries read. Dense ones cost less."""
    return len(products.values) + products.border.size / 4 + 5 * terms


def copy_to(target: np.ndarray, source: np.ndarray) -> None:
    for j in range(len(target)):
        target[j] = source[j]


def multiply(
    products: Products, x: np.ndarray, used: np.ndarray, wanted: np.ndarray, out: np.ndarray
) -> None:
    """G·x, for an x whose sparse terms are 0 but for the `used`. Of those, only the `wanted` are right."""
    k, starts, places, values = len(products.head), products.starts, products.places, products.values
    sparse_x, sparse_out, offset = x[k:], out[k:], products.offset
    along = dot(offset, sparse_x)
    for j in range(len(offset)):
        sparse_out[j] = -along * offset[j]
    for i in range(k):
        row, own, total = products.border[i], x[i], 0.0
        for j in range(len(row)):
            total += row[j] * sparse_x[j]
            sparse_out[j] += own * row[j]
        out[i] = total + dot(products.head[i], x[:k])
    inner = products.rows if len(products.rows) else sparse_x
    if len(products.rows):
        for i in range(len(inner)):
            inner[i] = 0.0
        for j in used:
            own = sparse_x[j]
            for at in range(starts[j], starts[j + 1]):
                inner[places[at]] += own * values[at]
    for j in wanted:
        total = 0.0
        for at in range(starts[j], starts[j + 1]):
            total += values[at] * inner[places[at]]
        sparse_out[j] += total


def renew_gradient(products: Products, correlation: np.ndarray, v: Vectors) -> None:
    k, count = len(products.head), 0
    for j in range(len(v.b) - k):
        v.listed[count] = j
        count += v.b[k + j] != 0
    multiply(products, v.b, v.listed[:count], v.terms[: len(v.b) - k], v.gradient)
    for j in range(len(v.b)):
        v.gradient[j] = correlation[j] - v.gradient[j]


def rise(
    penalty: Penalty, before: np.ndarray, gradient: np.ndarray, v: Vectors, l1: float, l2: float
) -> float:
    """How much higher the objective is now than at `before`, which had this gradient."""
    total = 0.0
    for j in range(len(before)):
        slope = l2 * penalty.l2_weight[j] * (v.b[j] + before[j]) - v.gradient[j] - gradient[j]
        total += (v.b[j] - before[j]) * slope / 2 + l1 * penalty.l1_weight[j] * (abs(v.b[j]) - abs(before[j]))
    return total


def solve_head(products: Products, work: Work, state: State, v: Vectors, l1: float, l2: float) -> State:
    """Solves the dense terms with the others held, and brings every gradient up to date."""
    k, before = len(work.b), v.image
    for i in range(k):
        before[i], work.gradient[i] = work.b[i], v.gradient[i]
    state = solve_block(work, state, l1, l2)
    for i in range(k):
        v.gradient[i] = work.gradient[i]
        if work.b[i] != before[i]:
            add_multiple(v.gradient[k:], before[i] - work.b[i], products.border[i])
    return state


def choose_moving(
    penalty: Penalty, work: Work, v: Vectors, l1: float, l2: float, accuracy: float
) -> tuple[int, int]:
    """Readies the terms that are in use or want to be. Counts the sparse ones, and those that enter."""
    allowed, rounding = allowed_miss(penalty, v.terms, v.b, l1, l2)
    k, count, entering = len(work.b), 0, 0
    for j in range(len(v.b)):
        bound, pull = l1 * penalty.l1_weight[j], v.gradient[j]
        v.tolerance[j] = 0.8 * accuracy * (allowed * penalty.leeway[j] + rounding)
        v.stiffness[j], sign = l2 * penalty.l2_weight[j], np.sign(v.b[j])
        if j < k:
            sign = work.sign[j]
        elif sign == 0 and (pull if penalty.positive[j] else abs(pull)) > bound + v.tolerance[j]:
            sign, entering = np.sign(pull), entering + (bound > 0 or penalty.positive[j])
        v.is_moving[j], v.side[j] = abs(sign), sign if bound > 0 or penalty.positive[j] else 0.0
        v.slack[j] = pull - bound * sign - v.stiffness[j] * v.b[j] if sign != 0 else 0.0
        v.listed[count] = j - k
        count += j >= k and sign != 0
    return count, entering


def precondition(products: Products, work: Work, size: int, v: Vectors) -> float:
    """Fills in `preconditioned`, and gives its product with the slack."""
    for j in range(len(v.b)):
        v.preconditioned[j] = v.slack[j] / (1 + v.stiffness[j])
    for place in range(size):
        work.step[place] = v.slack[work.active[place]]
    solve_lower(work.factor, work.step[:size])
    solve_upper(work.factor, work.step[:size])
    for place in range(size):
        v.preconditioned[work.active[place]] = work.step[place]
    precondition_bundles(products.bundles, v.of_bundles, v.slack, v.preconditioned)
    return dot(v.slack, v.preconditioned)


def descend(
    products: Products, work: Work, size: int, v: Vectors, count: int, is_unsettled: bool, caution: float
) -> int:
    """Moves b by conjugate gradients for as long as that pays, and counts the iterations."""
    moving, direction, image = v.listed[:count], v.direction, v.image
    product, harm, best_gain = precondition(products, work, size, v), 0.0, 0.0
    copy_to(direction, v.preconditioned)
    iterations = 0
    while product > 0 and iterations < MOST_ITERATIONS:
        iterations += 1
        multiply(products, direction, moving, moving, image)
        for j in range(len(image)):
            image[j] = v.is_moving[j] * (image[j] + v.stiffness[j] * direction[j])
        # Along terms that depend on each other there is no curvature, and only a zero ends the step.
        curvature = max(dot(direction, image), 1e-14 * dot(direction, direction))
        length = product / curvature
        gain, harm_before = length * product / 2, harm
        harm = caution * overshoot(v, length)[0]
        if harm - harm_before > gain / 2:
            add_multiple(v.b, shorter_length(v, length, product, curvature, caution), direction)
            break
        unsettled = 0
        for j in range(len(image)):
            v.b[j] += length * direction[j]
            v.slack[j] -= length * image[j]
            unsettled += abs(v.slack[j]) > v.tolerance[j]
        best_gain = max(best_gain, gain)
        if unsettled == 0 or gain < harm / 10 or (is_unsettled and gain < ENOUGH_FOR_NOW * best_gain):
            break
        previous, product = product, precondition(products, work, size, v)
        for j in range(len(direction)):
            direction[j] = v.preconditioned[j] + product / previous * direction[j]
    return iterations


def overshoot(v: Vectors, length: float) -> tuple[float, float, float]:
    """What it would cost to set to zero the terms that this step takes past it, with two derivatives."""
    harm = slope = curvature = 0.0
    for j in range(len(v.b)):
        there = v.b[j] + length * v.direction[j]
        weight = 1 + v.stiffness[j] if there * v.side[j] < 0 else 0.0
        harm += weight * there * there / 2
        slope += weight * there * v.direction[j]
        curvature += weight * v.direction[j] * v.direction[j]
    return harm, slope, curvature


def shorter_length(v: Vectors, length: float, product: float, curvature: float, caution: float) -> float:
    """The step at which the gain less the harm is greatest, by Newton's method from a longer one."""
    for _ in range(60):
        _, slope, bend = overshoot(v, length)
        change = (length * curvature - product + caution * slope) / (curvature + caution * bend)
        length = max(length - change, 0.0)
        if change <= 1e-3 * length or length == 0:
            break
    return length


def clamp(v: Vectors) -> bool:
    """Sets the terms that have changed sign to zero, and gives whether there were any."""
    count = 0
    for j in range(len(v.b)):
        if v.b[j] * v.side[j] < 0:
            v.b[j], count = 0.0, count + 1
    return count > 0
