"""Solutions that a logistic training has found, kept because solving again means reading the rows again."""

from collections.abc import Hashable, Sequence
from itertools import count, repeat
from typing import Any

import numpy as np

from regression_core.families.logistic_access import Solved


class Memory:
    """Of each batch of solutions, only the terms that some of them use are held."""

    def __init__(self) -> None:
        self._places: dict[Any, tuple[tuple[np.ndarray, np.ndarray, np.ndarray], int]] = {}

    def least_above(self, lambda_: float) -> float | None:
        """A fit without a penalty has none, since where it ends may depend on where it starts."""
        return min((known for known in list(self._places) if known >= lambda_ > 0), default=None)

    def missing(self, keys: Sequence[Hashable]) -> list:
        return [key for key in dict.fromkeys(keys) if key not in self._places]

    def add(self, keys: Sequence[Hashable], solved: Solved, most_cells: float = np.inf) -> None:
        terms = np.flatnonzero(solved[0].any(axis=0))
        if len(terms) * len(keys) <= most_cells:
            batch = terms, solved[0][:, terms], solved[1]
            # What is known stays, so that every page and file shows the same digits.
            self._places = dict(zip(keys, zip(repeat(batch), count()), strict=False)) | self._places

    def recall(self, keys: Sequence[Hashable], width: int) -> Solved:
        b, converged = np.zeros((len(keys), width)), np.empty(len(keys), bool)
        for point, key in enumerate(keys):
            (terms, values, settled), row = self._places[key]
            b[point, terms], converged[point] = values[row], settled[row]
        return b, converged
