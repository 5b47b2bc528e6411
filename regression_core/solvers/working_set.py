"""The columns of a wide problem that the kernel has been shown, with their cross-products."""

import numpy as np

from regression_core.matrix import TARGET
from regression_core.solvers.problem import Problem


class WorkingSet:
    """It only grows, so each cross-product is computed once."""

    def __init__(self, problem: Problem) -> None:
        self._problem, self._is_seen = problem, np.zeros(problem.terms, bool)
        (self.target,) = problem.columns(np.array([TARGET]))
        self.terms = np.zeros(0, np.intp)
        self.gram = np.empty((0, 0))  # with room to spare: only its top left corner is filled
        self._columns = np.empty((0, len(self.target)))

    @property
    def columns(self) -> np.ndarray:
        return self._columns[: len(self.terms)]

    def residuals(self, solutions: np.ndarray) -> np.ndarray:
        return self.target - solutions @ self.columns

    def add(self, wanted: np.ndarray) -> None:
        new = np.sort(wanted[~self._is_seen[wanted]])
        old, size = len(self.terms), len(self.terms) + len(new)
        if size > len(self.gram):
            room = min(max(2 * size, 2 * len(self.target)), self._problem.terms)
            gram, columns = np.empty((room, room)), np.empty((room, len(self.target)))
            gram[:old, :old], columns[:old] = self.gram[:old, :old], self.columns
            self.gram, self._columns = gram, columns
        self._is_seen[new] = True
        self.terms = np.concatenate([self.terms, new])
        self._columns[old:size] = self._problem.columns(new)
        np.matmul(self._columns[old:size], self.columns.T, out=self.gram[old:size, :size])
        self.gram[:old, old:size] = self.gram[old:size, :old].T
