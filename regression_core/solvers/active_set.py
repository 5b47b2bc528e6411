"""The L1 kernel:  minimise ½bᵀGb − cᵀb + Σ ( l1·u_j·|b_j| + l2/2 · v_j·b_j² ),  some b_j ≥ 0.

With the signs of the non-zero terms fixed, this is a linear system. The kernel keeps a Cholesky factor of
that system, steps to its solution, drops a term that would change sign on the way, and adds those whose
gradient exceeds their penalty. It stops only when the optimality conditions hold on a fresh gradient.

G has a unit diagonal. This is plain Python in the subset that numba compiles: see `kernel.py`.
"""

import numpy as np

from regression_core.solvers.cholesky import (
    add_multiple,
    append_term,
    dot,
    remove_term,
    solve_lower,
    solve_upper,
)

TOLERANCE = 1e-9  # of each term's penalty
ROUNDING = 2e-15  # of the size of the numbers that make up a gradient
SMALL_SYSTEM = 24
DEPENDENT_PIVOT = 1e-5


def refresh_gradient(
    gram: np.ndarray, correlation: np.ndarray, b: np.ndarray, active: np.ndarray, gradient: np.ndarray
) -> None:
    for j in range(len(gradient)):
        gradient[j] = correlation[j]
    whole = len(active) - len(active) % 4
    for i in range(0, whole, 4):
        row0, row1, row2, row3 = (
            gram[active[i]],
            gram[active[i + 1]],
            gram[active[i + 2]],
            gram[active[i + 3]],
        )
        b0, b1, b2, b3 = b[active[i]], b[active[i + 1]], b[active[i + 2]], b[active[i + 3]]
        for j in range(len(gradient)):
            gradient[j] -= b0 * row0[j] + b1 * row1[j] + b2 * row2[j] + b3 * row3[j]
    for i in range(whole, len(active)):
        add_multiple(gradient, -b[active[i]], gram[active[i]])


def correct_for_shift(
    factor: np.ndarray, excess: np.ndarray, slack: np.ndarray, tolerance: np.ndarray, step: np.ndarray
) -> int:
    """Turns `step` = M⁻¹·slack into (M + diag excess)⁻¹·slack, and counts its iterations.

    The factor M was made for an earlier l2. It preconditions conjugate gradients, and since the two
    matrices differ only on the diagonal, no product with either is needed.
    """
    size = len(step)
    residual, image, direction, preconditioned = slack.copy(), slack.copy(), step.copy(), step.copy()
    product = dot(residual, preconditioned)
    for i in range(size):
        step[i] = 0.0
    for iteration in range(size + 1):
        curvature = 0.0
        for i in range(size):
            curvature += direction[i] * (image[i] + excess[i] * direction[i])
        if curvature <= 0:
            return iteration
        length = product / curvature
        unsettled = 0
        for i in range(size):
            step[i] += length * direction[i]
            residual[i] -= length * (image[i] + excess[i] * direction[i])
            preconditioned[i] = residual[i]
            unsettled += abs(residual[i]) > 0.5 * tolerance[i]
        if unsettled == 0:
            return iteration
        solve_lower(factor, preconditioned)
        solve_upper(factor, preconditioned)
        previous, product = product, dot(residual, preconditioned)
        for i in range(size):
            direction[i] = preconditioned[i] + product / previous * direction[i]
            image[i] = residual[i] + product / previous * image[i]
    return size


def solve_path(
    gram: np.ndarray,
    correlation: np.ndarray,
    l1_weight: np.ndarray,
    l2_weight: np.ndarray,
    positive: np.ndarray,
    l1s: np.ndarray,
    l2s: np.ndarray,
    b: np.ndarray,
    solutions: np.ndarray,
    converged: np.ndarray,
) -> None:
    """Fills `solutions` (L, p) and `converged` (L,), starting from `b`, which it overwrites."""
    terms = len(b)
    factor = np.empty((terms, (terms + 7) // 16 * 16 + 8))  # rows whose length spreads them over the cache
    active = np.empty(terms, np.int64)
    sign = np.zeros(terms)  # by term; 0 for a term that is out
    # By place in the active set: what optimality still lacks, its tolerance, and the step that mends it.
    slack, tolerance, step, excess = np.empty(terms), np.empty(terms), np.empty(terms), np.empty(terms)
    gradient, earlier_gradient, column = np.empty(terms), np.empty(terms), np.empty(terms)
    candidates, urgency, wanted_sign = np.empty(terms, np.int64), np.empty(terms), np.empty(terms)
    size, largest_correlation = 0, 0.0
    for j in range(terms):
        largest_correlation = max(largest_correlation, abs(correlation[j]))
        if b[j] != 0:
            active[size], sign[j] = j, 1.0 if b[j] > 0 else -1.0
            size += 1
    refresh_gradient(gram, correlation, b, active[:size], gradient)
    shift, wasted = -1.0, 0  # the l2 in the factor, and the iterations that its age has cost

    for point in range(len(l1s)):
        l1, l2 = l1s[point], l2s[point]
        lookahead = 0.0
        if point >= 2 and l1s[point - 1] < l1s[point - 2]:
            lookahead = min((l1 - l1s[point - 1]) / (l1s[point - 1] - l1s[point - 2]), 1.0)
        converged[point] = False
        for attempt in range(100 + 20 * terms):
            if l2 != shift and (size <= SMALL_SYSTEM or 3 * wasted > size or not l2 <= shift <= 100 * l2):
                shift, wasted = l2, 0
                for i in range(size):
                    append_term(
                        factor, gram[active[i]], active[: i + 1], shift * l2_weight[active[i]], column
                    )

            rounding = largest_correlation
            for i in range(size):
                rounding += abs(b[active[i]])
            rounding *= ROUNDING
            # A large elastic net is solved by iteration, where each further digit has its price.
            settled, allowed = True, TOLERANCE * (100 if l2 > 0 and size > SMALL_SYSTEM else 1)
            for i in range(size):
                j = active[i]
                pull = l1 * l1_weight[j] * sign[j] + l2 * l2_weight[j] * b[j]
                slack[i], tolerance[i] = gradient[j] - pull, allowed * abs(pull) + rounding
                step[i] = slack[i]
                settled &= abs(slack[i]) <= tolerance[i]

            # At a new λ, the gradient's trend tells which terms are about to enter.
            waiting = 0
            if settled or attempt == 0:
                for j in range(terms):
                    expected = gradient[j]
                    if not settled and lookahead > 0:
                        expected += lookahead * (gradient[j] - earlier_gradient[j])
                    if attempt == 0:
                        earlier_gradient[j] = gradient[j]
                    reach = expected if positive[j] else abs(expected)
                    over = reach - (1 + TOLERANCE) * l1 * l1_weight[j] - rounding
                    if over > 0 and sign[j] == 0:
                        candidates[waiting], urgency[waiting] = j, over
                        wanted_sign[j] = 1.0 if expected > 0 else -1.0
                        waiting += 1
            if settled:
                for i in range(size):
                    slack[i] = step[i] = 0.0
            else:
                solve_lower(factor, step[:size])

            refusals, size_before = 0, size
            while waiting > 0 and refusals < 2:
                first = 0
                for i in range(waiting):
                    # Of duplicates, the first column wins, so that every route finds the same solution.
                    lead = urgency[i] - urgency[first]
                    if lead > rounding or (lead >= -rounding and candidates[i] < candidates[first]):
                        first = i
                j = active[size] = candidates[first]
                waiting -= 1
                candidates[first], urgency[first] = candidates[waiting], urgency[waiting]
                pivot = append_term(factor, gram[j], active[: size + 1], shift * l2_weight[j], column)
                slack[size] = gradient[j] - l1 * l1_weight[j] * wanted_sign[j]
                tolerance[size] = TOLERANCE * l1 * l1_weight[j] + rounding
                # What is left of its claim once the terms before it have moved. A duplicate has none.
                claim = slack[size] - dot(column[:size], step[:size])
                # Along a dependent column, a claim made of rounding would send the step off to infinity.
                # So it must be clear, and come from a fresh gradient.
                is_dependent = pivot < DEPENDENT_PIVOT
                is_doubtful = is_dependent and not (settled and size == size_before)
                if (
                    is_doubtful
                    or claim * wanted_sign[j] <= 0.5 * tolerance[size] + 50 * rounding * is_dependent
                ):
                    refusals += 1
                    continue
                sign[j], step[size] = wanted_sign[j], claim / pivot
                size += 1
                if is_dependent:
                    break  # the step will swap it for another
            if settled and size == size_before:
                converged[point] = True
                break

            while size > 0:
                solve_upper(factor, step[:size])
                if shift != l2:
                    for i in range(size):
                        excess[i] = (l2 - shift) * l2_weight[active[i]]
                    wasted += correct_for_shift(
                        factor, excess[:size], slack[:size], tolerance[:size], step[:size]
                    )
                length, blocking = 1.0, -1
                for i in range(size):
                    j = active[i]
                    keeps_sign = positive[j] or l1 * l1_weight[j] > 0
                    if keeps_sign and step[i] * sign[j] < 0 and -b[j] / step[i] <= length:
                        length, blocking = max(-b[j] / step[i], 0.0), i
                for i in range(size):
                    b[active[i]] += length * step[i]
                if blocking < 0:
                    break
                b[active[blocking]] = sign[active[blocking]] = 0.0
                remove_term(factor, size, blocking)
                size -= 1
                for i in range(size):
                    source = i + (i >= blocking)
                    active[i], tolerance[i] = active[source], tolerance[source]
                    slack[i] = step[i] = (1 - length) * slack[source]
                solve_lower(factor, step[:size])
            refresh_gradient(gram, correlation, b, active[:size], gradient)

        for j in range(terms):
            # A tie can leave a term in with a coefficient of rounding size and either sign.
            is_noise = l1 * l1_weight[j] > 0 and b[j] * sign[j] < 0.1 * ROUNDING * largest_correlation
            solutions[point, j] = 0.0 if is_noise else b[j]
