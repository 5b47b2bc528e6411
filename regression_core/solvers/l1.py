"""Lasso, elastic net and sign-limited paths: which columns the kernel gets to see.

A moderate number of columns go to it whole. Of very many, it sees those likely to enter, and its answers
are then checked against all the others.
"""

import numpy as np

from regression_core.progress import checkpoint
from regression_core.solvers.active_set import ROUNDING, TOLERANCE
from regression_core.solvers.dual import solve_dual_path
from regression_core.solvers.kernel import compiled_refit, kernel_for
from regression_core.solvers.problem import Problem
from regression_core.solvers.working_set import WorkingSet

MOST_TERMS_UNSCREENED = 800
MOST_SPARSE_TERMS_FACTORED = 200
POINTS_PER_SCREENING = 14
SPARE_COLUMNS = 0.8  # The kernel is shown this many idle columns for each that is in use.


def solve_l1_path(
    problem: Problem, l1s: np.ndarray, l2s: np.ndarray, start: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Solutions (L, p) at falling penalties, and whether each converged."""
    start = np.zeros(problem.terms) if start is None else start
    if problem.is_wide and problem.terms > MOST_TERMS_UNSCREENED:
        return _screened(problem, l1s, l2s, start)
    if problem.is_sparse and problem.terms > MOST_SPARSE_TERMS_FACTORED:
        return _on_violators(problem, l1s, l2s, start)
    return _run_kernel(problem, problem.gram, slice(None), l1s, l2s, start)


def solve_on_kept(problem: Problem, kept: np.ndarray) -> np.ndarray:
    """For each row of `kept` (L, p), least squares on its non-zero terms, within the sign limits."""
    solutions, ever = np.zeros(kept.shape), np.flatnonzero(kept.any(axis=0))
    gram, found = problem.products(ever, ever), np.zeros((len(kept), len(ever)))
    compiled_refit()(gram, problem.correlation[ever], np.ascontiguousarray(kept[:, ever]), found)
    solutions[:, ever] = found
    for point in np.flatnonzero((solutions[:, problem.positive] < 0).any(axis=1)):
        own = np.flatnonzero(kept[point, ever])
        none = np.zeros(1)
        solutions[point, ever[own]] = _run_kernel(
            problem, gram[np.ix_(own, own)], ever[own], none, none, 0 * kept[0]
        )[0][0]
    return solutions


def reach(problem: Problem, gradient: np.ndarray) -> np.ndarray:
    """How hard each term is pulled in a direction that it may take."""
    return (
        np.where(problem.positive, gradient, np.abs(gradient)) if problem.positive.any() else np.abs(gradient)
    )


def _run_kernel(
    problem: Problem,
    gram: np.ndarray,
    seen: np.ndarray | slice,
    l1s: np.ndarray,
    l2s: np.ndarray,
    start: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    checkpoint()
    b = start[seen].copy()
    solutions, converged = np.empty((len(l1s), len(b))), np.empty(len(l1s), bool)
    terms = (problem.correlation, problem.l1_weight, problem.l2_weight, problem.positive)
    kernel_for(len(b))(gram, *(values[seen] for values in terms), l1s, l2s, b, solutions, converged)
    return solutions, converged


def _on_violators(
    problem: Problem, l1s: np.ndarray, l2s: np.ndarray, start: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Shows the kernel the terms in use, and then those that want to be, until there are no more."""
    solutions, seen, missed = np.tile(start, (len(l1s), 1)), start != 0, np.ones(1, bool)
    while missed.any():
        terms = np.flatnonzero(seen)
        solutions[:, terms], converged = _run_kernel(
            problem, problem.products(terms, terms), terms, l1s, l2s, start
        )
        pull = reach(problem, problem.gradient(solutions))
        missed = ~seen & (pull > (1 + TOLERANCE) * l1s[:, None] * problem.l1_weight).any(axis=0)
        seen |= missed
    return solutions, converged


def _screened(
    problem: Problem, l1s: np.ndarray, l2s: np.ndarray, b: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    solutions, converged = np.zeros((len(l1s), problem.terms)), np.zeros(len(l1s), bool)
    per_weight = 1 / np.maximum(problem.l1_weight, 1e-100)
    working, done, setbacks, gradient = WorkingSet(problem), 0, 0, problem.correlation
    if b.any():
        working.add(np.flatnonzero(b))
        gradient = problem.pulls(working.residuals(b[None, working.terms]))[0][0]
    priority = reach(problem, gradient) * per_weight
    has_dual = l2s[-1] > 0 and problem.l2_weight.min() > 0
    while done < len(l1s):
        in_use = np.flatnonzero(b)
        if has_dual and len(in_use) > max(2.5 * problem.count, 400):
            solutions[done:], converged[done:] = solve_dual_path(problem, l1s[done:], l2s[done:], b)
            break
        priority[in_use] = np.inf
        # Each time that a λ fails its check, the kernel is shown more columns, and in the end all of them.
        size = min(len(in_use) + (64 + int(SPARE_COLUMNS * len(in_use))) * (1 + setbacks // 3), problem.terms)
        working.add(np.argpartition(-priority, size - 1)[:size])
        seen, ahead = working.terms, slice(done, done + POINTS_PER_SCREENING)
        found, settled = _run_kernel(problem, working.gram, seen, l1s[ahead], l2s[ahead], b)

        pull = _checked_pulls(problem, working, found, l1s[ahead])
        pull *= per_weight
        priority = pull[-1].copy()
        pull[:, seen] = 0
        missed = pull.max(axis=1) > (1 + TOLERANCE) * l1s[ahead]
        good = int(missed.argmax()) if missed.any() else len(found)
        solutions[done : done + good, seen], converged[done : done + good] = found[:good], settled[:good]
        if good < len(found):
            priority[pull[good].argmax()] = np.inf
        b = np.zeros(problem.terms)
        b[seen] = found[min(good, len(found) - 1)]
        done, setbacks = done + good, 0 if good else setbacks + 1
    return solutions, converged


def _checked_pulls(problem: Problem, working: WorkingSet, found: np.ndarray, l1s: np.ndarray) -> np.ndarray:
    """Each term's reach beyond rounding. It is exact wherever its error could put it across its bound."""
    residuals = working.residuals(found)
    gradients, error = problem.pulls(residuals)
    pull = reach(problem, gradients)
    is_doubtful = (np.abs(pull - l1s[:, None] * problem.l1_weight) < error).any(axis=0)
    is_doubtful[working.terms] = False
    if len(terms := np.flatnonzero(is_doubtful)):
        exact = residuals @ problem.columns(terms).T
        pull[:, terms] = np.where(problem.positive[terms], exact, np.abs(exact))
    pull -= ROUNDING * (np.abs(found).sum(axis=1, keepdims=True) + np.sqrt(problem.total))
    return pull
