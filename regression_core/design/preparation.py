"""What training rows teach about the encoded columns: how to fill blanks, and which levels become terms.

Terms are linear in the encoded columns. So each fold learns its own preparation from its own summary,
and the rows are never encoded again.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Preparation:
    """Encoded rows hold the value columns, then a blank flag for each of `flagged`, then the target."""

    term_of: np.ndarray  # for each value column, the term that it adds to, or −1
    named_after: np.ndarray  # for each term, the value column that names it
    fill: np.ndarray  # for each value column, the mean of what was observed
    flagged: np.ndarray  # the value columns that have blanks
    stand_in: np.ndarray  # what each of those holds where it is blank

    @classmethod
    def unchanged(cls, width: int) -> Preparation:
        """For columns that are the terms as they stand."""
        return cls(np.arange(width), np.arange(width), np.zeros(width), np.zeros(0, int), np.zeros(0))

    @property
    def changes_nothing(self) -> bool:
        return len(self.flagged) == 0 and len(self.named_after) == len(self.term_of)

    def apply(self, encoded: Any) -> Any:
        """Turns encoded columns, along the last axis, into the terms and the target."""
        return encoded if self.changes_nothing else encoded @ self.matrix

    def encoded_coef(self, coef: np.ndarray) -> np.ndarray:
        """Turns the terms' coefficients (L, p) into those of the encoded columns, with 0 for the target."""
        padded = np.hstack([coef, np.zeros((len(coef), 1))])
        return padded if self.changes_nothing else np.asarray(padded @ self.matrix.T)

    @cached_property
    def matrix(self) -> Any:
        """The sparse matrix by which `apply` multiplies."""
        from scipy.sparse import csr_array

        terms = np.concatenate([self.term_of, self.term_of[self.flagged], [len(self.named_after)]])
        weights = np.concatenate([np.ones(len(self.term_of)), self.fill[self.flagged] - self.stand_in, [1]])
        used = np.flatnonzero(terms >= 0).astype(np.int32)
        return csr_array(
            (weights[used], (used, terms[used].astype(np.int32))),
            shape=(len(terms), len(self.named_after) + 1),
        )
