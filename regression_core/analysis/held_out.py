"""Rows under fits that had not seen them: what intervals, MAE and the held-out residuals rest on.

One repeat holds every row out once, so the first is enough for all of these.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regression_core.analysis.study import Study
from regression_core.design.rows import collect
from regression_core.families.choice import AnyFamily
from regression_core.matrix import PREDICTORS
from regression_core.models.least_squares import t_quantile
from regression_core.models.path import Fit, solve_at
from regression_core.models.validation import Fold
from regression_core.once import once
from regression_core.parallel import in_parallel

# A sample this large pins a 99% interval's coverage to a fraction of a point.
MOST_ROWS = 50_000
MOST_CELLS = 2**24
FEWEST_ROWS_FOR_NOISE = 50
NOISE_KNOTS = 15
ROWS_OF_EVEN_NOISE = 10  # The noise's curve is pulled towards a flat one, as if by this many rows.


@dataclass(frozen=True)
class HeldOut:
    number: np.ndarray  # in the table, from 1
    predicted: np.ndarray
    residuals: np.ndarray
    weights: np.ndarray  # with a mean of 1
    is_test: np.ndarray

    @property
    def cv_absolute_error(self) -> float:
        folds = ~self.is_test
        return float(np.average(np.abs(self.residuals[folds]), weights=self.weights[folds]))

    @property
    def smearing(self) -> float:
        """Duan's factor from the median of a logged target to its mean. One wild row must not decide it."""
        limit = 4 * np.sqrt(np.mean(self.residuals**2))
        return float(np.average(np.exp(self.residuals.clip(-limit, limit)), weights=self.weights))

    @cached_property
    def noise(self) -> tuple[np.ndarray, np.ndarray]:
        """Some predictions, and the relative size of the misses there: a gamma regression on a parabola."""
        sizes = np.abs(self.residuals) * np.sqrt(self.weights)
        knots = np.unique(np.quantile(self.predicted, np.linspace(0.01, 0.99, NOISE_KNOTS)))
        if len(sizes) < FEWEST_ROWS_FOR_NOISE or len(knots) < 2 or not sizes.any():
            return np.zeros(1), np.ones(1)
        inside = self.predicted.clip(knots[0], knots[-1])
        basis, at_knots = (np.vander((x - inside.mean()) / inside.std(), 3) for x in (inside, knots))
        pull, coef = np.diag([4.0, 1, 0]) * ROWS_OF_EVEN_NOISE, np.array([0, 0, np.log(sizes.mean())])
        for _ in range(20):
            # Capping a miss at eight times its usual size keeps one outlier from bending the curve.
            excess = np.minimum(sizes / np.exp(basis @ coef), 8) - 1
            coef += np.linalg.solve(basis.T @ basis + pull, basis.T @ excess - pull @ coef)
        return knots, np.exp(at_knots @ coef - coef[-1])

    def half_width(self, level: float) -> float:
        """The conformal quantile of the misses over their `noise`: a new row's is less with this chance."""
        sizes, count = self._scaled_misses, len(self.residuals)
        rank = int(np.ceil(level * (count + 1) - 1e-9))
        if rank <= count:
            return float(sizes[rank - 1])
        # There are too few rows to have seen such a miss, so the errors are taken to be normal.
        return max(t_quantile(level, count) * float(np.sqrt(np.mean(sizes**2))), float(sizes[-1]))

    @cached_property
    def _scaled_misses(self) -> np.ndarray:
        return np.sort(
            np.abs(self.residuals) * np.sqrt(self.weights) / np.interp(self.predicted, *self.noise)
        )


def held_out(study: Study, fit: Fit | None) -> HeldOut:
    """The test rows under the training `fit`, and each fold's rows under that fold's own fit at its λ.

    Without a fit, every prediction is that of the model without terms.
    """
    design = study.design
    rows = collect(study.source, design, min(MOST_ROWS, max(MOST_CELLS // design.cells_per_row, 1000)))
    block = rows.placement.block
    predicted = np.full(len(block), np.nan)

    def score(fold: Fold[AnyFamily] | None) -> None:
        training = study.training if fold is None else fold.family.train(fold.times)
        members = block == (design.split.test_block if fold is None else fold.held_out)
        if fit is None:
            predicted[members] = training.moments.target_mean if study.settings.intercept else 0.0
        else:
            own = fit if fold is None else solve_at(training, study.path.method, fit.lambda_)
            predicted[members] = own.predict(training.preparation.apply(rows.encoded[members])[:, PREDICTORS])

    if fit is not None:
        study.solve_ahead(study.first_folds, np.array([fit.lambda_]))
    list(in_parallel(score, [None, *study.first_folds], threads=study.family.threads))
    weights = np.ones(len(block)) if rows.weights is None else rows.weights / rows.weights.mean()
    parts = (
        rows.placement.number,
        predicted,
        rows.target - predicted,
        weights,
        block == design.split.test_block,
    )
    return HeldOut(*(part[~np.isnan(predicted)] for part in parts))


@once
def along_path(study: Study, lambdas: tuple[float, ...]) -> tuple[np.ndarray, np.ndarray]:
    """At ascending λs: the folds' mean training error, and each shown row's held-out prediction, or NaN."""
    shown = study.shown
    predicted = np.full((len(lambdas), len(shown.target)), np.nan)

    def score(fold: Fold[AnyFamily]) -> np.ndarray:
        training, members = fold.family.train(fold.times), shown.block == fold.held_out
        solutions = study.path.method.fit(training, np.array(lambdas[::-1]))
        terms = training.preparation.apply(shown.encoded[members])[:, PREDICTORS]
        predicted[::-1, members] = solutions.coef @ terms.T + solutions.intercept[:, None]
        return training.error(solutions)[::-1]

    errors = list(in_parallel(score, study.first_folds, threads=study.family.threads))
    return np.mean(errors, axis=0), predicted
