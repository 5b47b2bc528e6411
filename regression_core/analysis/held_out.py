"""Residuals of rows that the fit had not seen: what intervals for penalised fits, and MAE, rest on."""

from dataclasses import dataclass

import numpy as np

from regression_core.analysis.study import Study
from regression_core.design.rows import collect
from regression_core.matrix import PREDICTORS, TARGET
from regression_core.models.least_squares import t_quantile
from regression_core.models.path import Fit, solve_at
from regression_core.models.validation import Fold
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
        """The conformal quantile of the misses, within which a new row falls with this probability."""
        sizes = np.sort(np.abs(self.residuals) * np.sqrt(self.weights))
        rank = int(np.ceil(level * (len(sizes) + 1) - 1e-9))
        if rank <= len(sizes):
            return float(sizes[rank - 1])
        # There are too few rows to have seen such a miss, so the errors are taken to be normal.
        return max(t_quantile(level, len(sizes)) * float(np.sqrt(np.mean(sizes**2))), float(sizes[-1]))


def held_out(study: Study, fit: Fit | None) -> HeldOut:
    """The test rows under the training `fit`, and each fold's rows under that fold's own fit at its λ.

    Without a fit, every prediction is that of the model without terms.
    """
    design = study.design
    rows = collect(study.source, design, min(MOST_ROWS, max(MOST_CELLS // design.width, 1000)))
    block = rows.placement.block
    residuals = np.full(len(block), np.nan)

    def score(fold: Fold | None) -> None:
        training = study.training if fold is None else study.family.train(fold.times)
        members = block == (design.split.test_block if fold is None else fold.held_out)
        prepared = training.preparation.apply(rows.encoded[members])
        predicted: np.ndarray | float = training.moments.target_mean if study.settings.intercept else 0.0
        if fit is not None:
            own = fit if fold is None else solve_at(training, study.path.l1_ratio, fit.lambda_)
            predicted = own.predict(prepared[:, PREDICTORS])
        residuals[members] = prepared[:, TARGET] - predicted

    list(in_parallel(score, [None, *study.folds], threads=study.family.is_worth_threads))
    scored = ~np.isnan(residuals)
    weights = np.ones(len(block)) if rows.weights is None else rows.weights / rows.weights.mean()
    return HeldOut(residuals[scored], weights[scored], block[scored] == design.split.test_block)
