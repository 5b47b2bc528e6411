"""The elastic net in n × n form, for when far more terms are in use than there are rows.

Given the residual r, each coefficient is a soft threshold of its column's product with r. Newton's method
finds the r that minimises  ½‖r‖² − tᵀr + ½ Σ l2·v_j·b_j(r)²,  which is smooth and strongly convex.
"""

import numpy as np

from regression_core.solvers.active_set import ROUNDING, TOLERANCE
from regression_core.solvers.problem import Problem

MOST_STEPS = 200


def solve_dual_path(
    problem: Problem, l1s: np.ndarray, l2s: np.ndarray, start: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    columns, target = problem.root
    solutions, converged = np.zeros((len(l1s), problem.terms)), np.zeros(len(l1s), bool)
    residual = target - start @ columns
    in_use = np.zeros(problem.terms, bool)
    products = np.zeros((len(target), len(target)))  # Σ z_j·z_jᵀ / v_j over the terms in use
    for point, (l1, l2) in enumerate(zip(l1s, l2s, strict=True)):
        upper = l1 * problem.l1_weight
        lower = np.where(problem.positive, -np.inf, -upper)
        stiffness = l2 * problem.l2_weight
        pull = columns @ residual
        for _ in range(MOST_STEPS):
            b = (pull - np.clip(pull, lower, upper)) / stiffness
            gap = target - residual - b @ columns
            # The columns have unit length, so no optimality condition is off by more than the gap's length.
            allowed = 100 * TOLERANCE * (upper + stiffness * np.abs(b)).max() + ROUNDING * np.abs(b).sum()
            converged[point] = np.linalg.norm(gap) <= allowed
            if converged[point]:
                break
            for changed, direction in (((b != 0) & ~in_use, 1), ((b == 0) & in_use, -1)):
                rows = columns[changed] / np.sqrt(problem.l2_weight[changed])[:, None]
                products += direction * (rows.T @ rows)
            in_use = b != 0
            step = np.linalg.solve(products / l2 + np.eye(len(target)), gap)
            change = columns @ step
            length = 1.0
            while length > 1e-12:
                moved = pull + length * change
                curving = ((moved - np.clip(moved, lower, upper)) / stiffness - b) @ change
                if length * (step @ step) + curving <= 1.5 * (gap @ step):
                    break  # The objective has fallen enough over this length.
                length /= 2
            residual, pull = residual + length * step, moved
        solutions[point] = b
    return solutions, converged
