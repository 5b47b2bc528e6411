"""The folds of scikit-learn's splits, trained and scored from the summaries of their blocks.

`models.validation` gives every fold the same λs and keeps only their errors. Here the λ of an alpha can
depend on a fold's size, and a scorer needs the fold's coefficients.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from regression_core.design.arrays import ArrayRows
from regression_core.errors import InputError
from regression_core.estimators.splits import Deal, Split, deals_of
from regression_core.families.family import Solutions
from regression_core.families.gaussian import Gaussian, GaussianTraining
from regression_core.parallel import in_parallel
from regression_core.solvers.problem import EPSILON, Objective


@dataclass(frozen=True)
class TrainedFold:
    family: Gaussian
    training: GaussianTraining
    shares: dict[int, float]  # each held-out block's share of the held-out weight
    held_out_rows: int

    def errors(self, solutions: Solutions) -> np.ndarray:
        """The mean squared error (L,) on the held-out rows."""
        errors = [self.family.score(self.training, block, solutions)[0] for block in self.shares]
        return np.average(errors, axis=0, weights=list(self.shares.values()))

    def r_squared(self, errors: np.ndarray) -> np.ndarray:
        """R² about the held-out rows' own mean. It is NaN for one row, and 0 or 1 for a constant."""
        if self.held_out_rows < 2:
            return np.full(len(errors), np.nan)
        blocks, shares = list(self.shares), np.array(list(self.shares.values()))
        mean = shares @ self.family.blocks.target_means[blocks]
        variance = shares @ [self.family.error_of_constant(block, mean) for block in blocks]
        # A constant's mean is rounded, which must not pass for spread.
        return 1 - errors / variance if variance > (4 * EPSILON * mean) ** 2 else (errors == 0).astype(float)


class Folds:
    """One target's rows with their splits. `whole` is the training on all the rows."""

    def __init__(
        self, X: Any, y: np.ndarray, weights: Any, objective: Objective, splits: list[Split]
    ) -> None:
        self._rows = partial(ArrayRows, X, y, weights)
        self._deals = list(deals_of(splits, len(y)))
        self._first = Gaussian.of(self._rows(self._deals[0].blocks), objective)
        self.whole = self._first.train(np.sign(self._first.block_weights))

    def map[Outcome](self, job: Callable[[TrainedFold], Outcome]) -> list[Outcome]:
        """What `job` finds on each fold, in the splits' order. Later deals are read one at a time."""
        found: list[Outcome] = []
        for index, deal in enumerate(self._deals):
            family = self._first.redealt(self._rows(deal.blocks)) if index else self._first
            found += in_parallel(partial(_run, job, family, deal), deal.splits, threads=family.threads)
        return found


def _run[Outcome](
    job: Callable[[TrainedFold], Outcome], family: Gaussian, deal: Deal, split: Split
) -> Outcome:
    weights = family.block_weights
    # The family does not know of last blocks whose rows all have weight 0.
    trained, held_out = (deal.times(side)[: len(weights)] for side in split)
    if not (trained @ weights and held_out @ weights):
        raise InputError("fit.empty_split")
    shares = held_out * weights / (held_out @ weights)
    by_block = {block: float(shares[block]) for block in np.flatnonzero(shares).tolist()}
    return job(TrainedFold(family, family.train(trained), by_block, len(split.test)))
