"""How much work ridge takes at each λ: by gradient descent, and by scikit-learn's iterative solvers."""

from dataclasses import dataclass

import numpy as np

from regression_core.lessons.simulations.pairs import correlated_pair, curvature_of, standardised
from regression_core.models.arrays import fit_path, iterate_ridge

LAMBDAS = np.geomspace(0.01, 10, 181)
START = np.array([-2.6, 2.2])
TOLERANCE = 1e-6  # of the starting distance from the solution
STEPS_DRAWN = 120

SOLVERS = ("lsqr", "sparse_cg", "sag")
SOLVER_LAMBDAS = np.geomspace(0.001, 10, 25)
BUDGETS = (1, 2, 4, 8, 16, 32, 64, 128, 256, 512)
SOLVER_SHAPE = (80, 40)


@dataclass(frozen=True)
class Descent:
    curvatures: np.ndarray  # (L, 2, 2): XᵀX/n + λI
    solutions: np.ndarray  # (L, 2)
    trail: np.ndarray  # (L, STEPS_DRAWN + 1, 2)
    steps: np.ndarray  # (L,), to come within `TOLERANCE`
    smallest: np.ndarray  # (L,), the least curvature in any direction
    condition: np.ndarray  # (L,)


@dataclass(frozen=True)
class Race:
    condition: np.ndarray  # (L,)
    iterations: dict[str, np.ndarray]  # (L,): each solver's own count, at `TOLERANCE` by its own rule
    spent: dict[str, np.ndarray]  # (L, budgets): iterations made within each budget
    errors: dict[str, np.ndarray]  # (L, budgets): the distance then left, as a share of the solution's length


def descend(correlation: float) -> Descent:
    """Descends with the best fixed step, 2 / (largest + smallest curvature), at every λ at once."""
    X, y = correlated_pair(correlation, (0.6, 0.6))
    curvatures = curvature_of(X) + LAMBDAS[:, None, None] * np.eye(2)
    smallest, largest = np.linalg.eigvalsh(curvatures).T
    solutions = fit_path(X, y, 0, LAMBDAS[::-1]).coef[::-1]
    near = TOLERANCE * np.linalg.norm(START - solutions, axis=1)
    coef = np.tile(START, (len(LAMBDAS), 1))
    trail, steps = [coef], np.zeros(len(LAMBDAS), int)
    while (far := np.linalg.norm(coef - solutions, axis=1) > near).any() or len(trail) <= STEPS_DRAWN:
        gradient = (coef @ X.T - y) @ X / len(y) + LAMBDAS[:, None] * coef
        coef = coef - (2 / (smallest + largest))[:, None] * gradient
        trail.append(coef)
        steps += far
    drawn = np.stack(trail[: STEPS_DRAWN + 1], axis=1)
    return Descent(curvatures, solutions, drawn, steps, smallest, largest / smallest)


def solver_table() -> tuple[np.ndarray, np.ndarray]:
    """Each column is a small step from the one before, as in a spectrum."""
    generator = np.random.default_rng(5)
    X = standardised(generator.normal(size=SOLVER_SHAPE).cumsum(axis=1))
    return X, X @ generator.normal(size=X.shape[1]) + generator.normal(size=len(X))


def race() -> Race:
    X, y = solver_table()
    exact = fit_path(X, y, 0, SOLVER_LAMBDAS[::-1]).coef[::-1]
    eigenvalues = np.linalg.eigvalsh(curvature_of(X))
    iterations, spent, errors = {}, {}, {}
    for solver in SOLVERS:
        runs = np.array([_runs(X, y, solver, *pair) for pair in zip(SOLVER_LAMBDAS, exact, strict=True)])
        spent[solver], errors[solver] = runs[..., 0], runs[..., 1]
        iterations[solver] = spent[solver][:, -1].astype(int)
    condition = (eigenvalues[-1] + SOLVER_LAMBDAS) / (eigenvalues[0] + SOLVER_LAMBDAS)
    return Race(condition, iterations, spent, errors)


def _runs(X: np.ndarray, y: np.ndarray, solver: str, lambda_: float, exact: np.ndarray) -> np.ndarray:
    """The iterations and the error (budgets, 2). A solver hides its steps, so it is stopped ever later."""
    runs = np.empty((len(BUDGETS), 2))
    for index, budget in enumerate(BUDGETS):
        coef, iterations = iterate_ridge(X, y, lambda_, solver, budget, TOLERANCE)
        runs[index:] = iterations, np.linalg.norm(coef - exact) / np.linalg.norm(exact)
        if runs[index, 0] < budget:
            break
    return runs
