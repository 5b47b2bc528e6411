"""The iterative solvers that scikit-learn's options name. Each gives an `Iterated`."""

import warnings

import numpy as np

from regression_core.solvers.kernel import compiled_sweep
from regression_core.solvers.problem import Problem
from regression_core.solvers.solver import Solver

# Past this, coordinate descent is crawling, and the exact solver gets there sooner.
MOST_SWEEPS = 20

Iterated = tuple[np.ndarray, int, bool]  # the solution, its iterations, and whether it converged


def descend(
    solver: Solver,
    lambda_: float,
    l1_ratio: float,
    start: np.ndarray,
    max_iter: int,
    tol: float,
    shuffler: np.random.RandomState | None,
) -> Iterated:
    """Coordinate descent until no coefficient moves by `tol` of the largest, then the exact solve."""
    problem, b = solver.problem, start.copy()
    if problem.has_gram:
        matrix, state = problem.gram, problem.gradient(b)
    else:
        matrix, target = problem.root
        state = target - b @ matrix
    l1, l2 = lambda_ * l1_ratio * problem.l1_weight, lambda_ * (1 - l1_ratio) * problem.l2_weight
    order, sweeps = np.flatnonzero(problem.varies), 0
    while sweeps < MOST_SWEEPS:
        if sweeps == max_iter:
            return b, sweeps, False
        if shuffler is not None:
            shuffler.shuffle(order)
        change = compiled_sweep()(
            matrix, state, problem.has_gram, order, l1, l2, bool(problem.positive.any()), b
        )
        sweeps += 1
        if change <= tol * np.abs(b).max():
            break
    # An unfinished descent can hold more terms than there are rows, which is no start at all.
    is_usable = np.count_nonzero(b) < problem.count / 2
    solutions, converged = solver.solve(np.array([lambda_]), l1_ratio, b if is_usable else None)
    if not converged[0]:
        solutions, converged = solver.solve(np.array([lambda_]), l1_ratio)
    return solutions[0], sweeps, bool(converged[0])


def ridge_by(
    method: str, problem: Problem, lambda_: float, max_iter: int | None, tol: float, random_state: object
) -> Iterated:
    """`method` is lsqr or sparse_cg, which are SciPy's, or sag, which is scikit-learn's."""
    from scipy.sparse.linalg import LinearOperator, cg, lsqr

    columns, target = problem.root
    stretch = 1 / np.sqrt(problem.l2_weight)
    rows = columns.T * stretch
    if method == "lsqr":
        b, reason, count, *_ = lsqr(
            rows, target, np.sqrt(lambda_), tol, tol, conlim=0, iter_lim=max_iter or 10 * problem.terms
        )
        return b * stretch, count, reason != 7
    if method == "sparse_cg":
        steps: list[None] = []
        system = LinearOperator((problem.terms,) * 2, lambda v: rows @ v @ rows + lambda_ * v, dtype=float)
        b, status = cg(
            system, target @ rows, rtol=tol, maxiter=max_iter, callback=lambda _: steps.append(None)
        )
        return b * stretch, len(steps), status == 0
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import ridge_regression

    limit = max_iter or 1000
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        b, (count,) = ridge_regression(
            rows,
            target,
            lambda_,
            solver="sag",
            max_iter=limit,
            tol=tol,
            random_state=random_state,
            return_n_iter=True,
        )
    return b * stretch, int(count), count < limit
