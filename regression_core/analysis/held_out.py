"""Residuals of rows that the fit had not seen: what intervals for penalised fits, and MAE, rest on."""

from dataclasses import dataclass

import numpy as np

from regression_core.analysis.result import Result, preparation_of
from regression_core.analysis.scan import collect
from regression_core.models.blocks import Fold
from regression_core.models.least_squares import t_quantile
from regression_core.models.path import solve_at
from regression_core.parallel import in_parallel

# A sample this large pins a 99% interval's coverage to a fraction of a point.
MOST_ROWS = 50_000
MOST_CELLS = 2**24


@dataclass(frozen=True)
class HeldOut:
    residuals: np.ndarray
    weights: np.ndarray  # with a mean of 1
    is_test: np.ndarray

    @property
    def cv_absolute_error(self) -> float:
        folds = ~self.is_test
        return float(np.average(np.abs(self.residuals[folds]), weights=self.weights[folds]))

    def half_width(self, level: float) -> float:
        """By the conformal rank, so that a new row falls inside with this probability."""
        sizes = np.sort(np.abs(self.residuals) * np.sqrt(self.weights))
        rank = int(np.ceil(level * (len(sizes) + 1) - 1e-9))
        if rank <= len(sizes):
            return float(sizes[rank - 1])
        # Too few rows to have seen such a miss: take the errors to be normal.
        return max(t_quantile(level, len(sizes)) * float(np.sqrt(np.mean(sizes**2))), float(sizes[-1]))


def held_out(result: Result, *, mean_only: bool = False) -> HeldOut:
    """Each fold's rows under that fold's own fit, and the test rows under the training fit."""
    analysis, design = result.analysis, result.analysis.design
    rows = collect(analysis.source, design, min(MOST_ROWS, max(MOST_CELLS // design.width, 1000)))
    block = rows.placement.block
    residuals = np.full(len(block), np.nan)

    def score(fold: Fold | None) -> None:
        training = analysis.path.training if fold is None else analysis.blocks.train(fold.train)
        members = block == (design.split.test_block if fold is None else fold.held_out)
        prepared = preparation_of(training).apply(rows.encoded[members])
        if mean_only:
            residuals[members] = prepared[:, -1] - training.problem.centre[-1]
        else:
            fit = result.fit if fold is None else solve_at(training, analysis.path.l1_ratio, result.lambda_)
            residuals[members] = prepared[:, -1] - prepared[:, :-1] @ fit.coef - fit.intercept

    list(in_parallel(score, [None, *analysis.folds], threads=analysis.blocks.is_worth_threads))
    scored = ~np.isnan(residuals)
    weights = np.ones(len(block)) if rows.weights is None else rows.weights / rows.weights.mean()
    return HeldOut(residuals[scored], weights[scored], block[scored] == design.split.test_block)
