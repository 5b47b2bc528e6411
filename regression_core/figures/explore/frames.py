"""What an analysis says at each λ of the control. The page and the printed figures both draw from this."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from regression_core.analysis.axis import Axis
from regression_core.analysis.held_out import along_path
from regression_core.analysis.measures import OF_CHANCES, Measured, measured
from regression_core.analysis.positions import positions
from regression_core.analysis.result import Analysis, Result
from regression_core.figures.paths import DrawnTerms
from regression_core.locales import Translator
from regression_core.models.validation import CrossValidation, joined, narrowed
from regression_core.once import once
from regression_core.parallel import one_blas_thread

# With 2,000 rows shown, this many frames keep the scene under 5 MB.
MOST_FRAMES = 110
FEWEST_HELD_OUT_SHOWN = 50  # Of more, up to three in four are passed over, since they would hide the others.
MOST_SPLITS_DRAWN = 20
WORST_SHOWN = 2.0  # times the error at the strongest penalty
STEEP = 25  # Where the mean is this many times worse than the best λ, only a log axis shows the minimum.


class Marks(NamedTuple):
    """The points of the residual charts."""

    fitted: np.ndarray  # (frames, n)
    target: np.ndarray
    is_test: np.ndarray
    number: np.ndarray


@dataclass(frozen=True, eq=False)
class Frames:
    """Each array has a row for each frame, and λ ascends."""

    analysis: Analysis
    validation: CrossValidation  # at the frames' λs
    criterion: str | None = None  # an information criterion whose choice is marked
    axis: Axis = "lambda"

    @property
    def lambdas(self) -> np.ndarray:
        return self.validation.path.lambdas

    @cached_property
    def x(self) -> np.ndarray:
        """Each frame's place on the axis. A count of terms stands still, and turns back when one leaves."""
        return positions(self.analysis, self.validation.path, self.axis)

    @property
    def grows_rightward(self) -> bool:
        """Whether the axis measures the model's size, so that the weakest penalty is at its right end."""
        return self.axis not in ("lambda", "log-lambda")

    @property
    def is_stepped(self) -> bool:
        """Whether the axis counts terms."""
        return self.axis == "df" and self.analysis.selects

    @cached_property
    def per_sd(self) -> np.ndarray:
        return self.validation.path.per_sd

    @cached_property
    def errors(self) -> dict[str, np.ndarray]:
        """Where the residual charts refit the folds anyway, the training error too is their mean."""
        errors = self.analysis.errors_along(self.validation)
        is_averaged = self.analysis.offers("residual_checks") and not self.analysis.test_rows
        return errors | {"train": self._along_path[0]} if is_averaged else errors

    @once
    def measured(self, measure: str) -> Measured:
        found = measured(self.analysis, self.validation, measure)
        return found if measure in OF_CHANCES else replace(found, figures=self.errors)

    def scores(self, rows: str) -> np.ndarray:
        """The family's headline: R², or the AUC."""
        return self.measured(self.analysis.traits.score).on(rows)

    def role_of(self, rows: str) -> str:
        """Without test rows, cross-validation is the test, and is named and coloured so."""
        return "test" if rows == "cv" and not self.analysis.test_rows else rows

    @property
    def _along_path(self) -> tuple[np.ndarray, np.ndarray]:
        return along_path(self.analysis, tuple(self.lambdas.tolist()))

    @cached_property
    def marks(self) -> Marks:
        """The rows shown under the fit and, without test rows, some of them again as they were held out."""
        shown, fitted = self.analysis.shown, self._fitted
        if self.analysis.test_rows:
            return Marks(fitted, shown.target, shown.is_test, shown.number)
        held_out = self._along_path[1]
        again = np.flatnonzero(~np.isnan(held_out[0]))
        again = again[:: max(min(len(again) // FEWEST_HELD_OUT_SHOWN, 4), 1)]
        rows = np.append(np.arange(len(shown.target)), again)
        is_test = np.arange(len(rows)) >= len(shown.target)
        return Marks(np.hstack([fitted, held_out[:, again]]), shown.target[rows], is_test, shown.number[rows])

    @cached_property
    def sizes(self) -> np.ndarray:
        return self.analysis.sizes(self.validation.path)

    @property
    def _fitted(self) -> np.ndarray:
        path = self.validation.path
        used = np.flatnonzero(path.coef.any(axis=0))
        terms = used if 2 * len(used) < path.coef.shape[1] else slice(None)
        # BLAS's threads would go on spinning for longer than this takes, while the browser needs the cores.
        with one_blas_thread():
            return path.coef[:, terms] @ self.analysis.shown.terms[:, terms].T + path.intercept[:, None]

    @property
    def is_steep(self) -> bool:
        return bool(0 < STEEP * self.errors["cv"].min() < self.errors["cv"][-1])

    def error_band(self, on_log_axis: bool) -> tuple[np.ndarray, np.ndarray, float]:
        """The CV error less and plus its standard error, and the floor below which nothing is drawn."""
        cv, spread = self.errors["cv"], self.validation.std_error
        floor = cv.min() / STEEP if on_log_axis else 0
        return np.maximum(cv - spread, floor), cv + spread, floor

    def error_ceiling(self) -> float:
        """An overfitted end may be thousands of times worse than the mean, and would flatten the rest."""
        least = (self.errors["cv"] + self.validation.std_error).min()
        return float(WORST_SHOWN * max(least, *(error[-1] for error in self.errors.values())))

    def single_splits(self, measure: str) -> np.ndarray:
        """The held-out figures along λ of some splits. A row by itself is too noisy to draw."""
        has_none = self.analysis.test_rows or self.analysis.fold_count == self.analysis.train_rows
        return self.measured(measure).by_fold[: 0 if has_none else MOST_SPLITS_DRAWN]

    def nearest(self, lambda_: float) -> int:
        return int(np.abs(self.lambdas - lambda_).argmin())

    def frame_of(self, rule: str) -> int:
        return self.nearest(self.analysis.lambda_by(rule))

    @property
    def best(self) -> int:
        return self.frame_of("min")

    @property
    def simplest(self) -> int:
        """The frame of the one-standard-error rule."""
        return self.frame_of("1se")


def grid_frames(
    analysis: Analysis, also: Result | None = None, criterion: str | None = None, axis: Axis = "lambda"
) -> Frames:
    """The path's own λs or, if the grid was much extended, an even selection that has the chosen λs."""
    lambdas, validation = analysis.path.lambdas, analysis.validation
    chosen = np.flatnonzero(
        np.isin(lambdas, [analysis.lambda_by(rule) for rule in ("min", "1se", criterion or "min")])
    )
    evenly = np.linspace(0, len(lambdas) - 1, min(len(lambdas), MOST_FRAMES)).round().astype(int)
    kept = narrowed(validation, np.union1d(evenly, chosen))
    if also is not None and also.lambda_ > 0:  # A log axis has no place for 0.
        kept = joined(kept, also.validation)
    ascending = np.unique(kept.path.lambdas, return_index=True)[1]
    return Frames(analysis, narrowed(kept, ascending), criterion, axis)


def ranked_terms(analysis: Analysis, t: Translator) -> DrawnTerms:
    return DrawnTerms.ranked(analysis.terms(t), analysis.strength)
