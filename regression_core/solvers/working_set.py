"""The columns of a wide problem that the kernel has been shown, with their cross-products."""

import numpy as np


class WorkingSet:
    """It only grows, so each cross-product is computed once."""

    def __init__(self, columns: np.ndarray) -> None:
        self._all = columns
        self._is_seen = np.zeros(len(columns), bool)
        self.terms = np.zeros(0, np.intp)
        self.gram = np.empty((0, 0))  # with room to spare: only its top left corner is filled
        self._columns = np.empty((0, columns.shape[1]))

    @property
    def columns(self) -> np.ndarray:
        return self._columns[: len(self.terms)]

    def add(self, wanted: np.ndarray) -> None:
        new = np.sort(wanted[~self._is_seen[wanted]])
        old, size = len(self.terms), len(self.terms) + len(new)
        if size > len(self.gram):
            room = min(max(2 * size, 2 * self._all.shape[1]), len(self._all))
            gram, columns = np.empty((room, room)), np.empty((room, self._all.shape[1]))
            gram[:old, :old], columns[:old] = self.gram[:old, :old], self.columns
            self.gram, self._columns = gram, columns
        self._is_seen[new] = True
        self.terms = np.concatenate([self.terms, new])
        self._columns[old:size] = self._all[new]
        np.matmul(self._columns[old:size], self.columns.T, out=self.gram[old:size, :size])
        self.gram[:old, old:size] = self.gram[old:size, :old].T
