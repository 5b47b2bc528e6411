"""Least squares on each of a sequence of sets of terms, for the relaxed lasso.

Neighbouring sets differ little, so one factor is updated. See `kernel.py` for how it is compiled.
"""

import numpy as np

from regression_core.solvers.cholesky import append_term, remove_term, solve_lower, solve_upper


def refit_path(gram: np.ndarray, correlation: np.ndarray, kept: np.ndarray, solutions: np.ndarray) -> None:
    """Fills in `solutions` (L, p), which start as zeros, where `kept` (L, p) is not 0."""
    terms, size = len(correlation), 0
    factor, column = np.empty((terms, terms)), np.empty(terms)
    active, is_active = np.empty(terms, np.int64), np.zeros(terms, np.bool_)
    for point in range(len(kept)):
        for place in range(size - 1, -1, -1):
            if kept[point, active[place]] == 0:
                remove_term(factor, size, place)
                is_active[active[place]], size = False, size - 1
                for later in range(place, size):
                    active[later] = active[later + 1]
        for j in range(terms):
            if kept[point, j] != 0 and not is_active[j]:
                active[size], is_active[j], size = j, True, size + 1
                append_term(factor, gram[j], active[:size], 0.0, column, 0)
        for place in range(size):
            column[place] = correlation[active[place]]
        solve_lower(factor, column[:size])
        solve_upper(factor, column[:size])
        for place in range(size):
            solutions[point, active[place]] = column[place]
