"""What an analysis says at each λ of the control. The page and the printed figures both draw from this."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regression_core.analysis.result import Analysis, Result
from regression_core.figures.paths import DrawnTerms
from regression_core.locales import Translator
from regression_core.models.validation import CrossValidation, joined, narrowed

# With 2,000 rows shown, this many frames keep the scene under 5 MB.
MOST_FRAMES = 125
STEEP = 25  # Where the mean is this many times worse than the best λ, only a log axis shows the minimum.


@dataclass(frozen=True, eq=False)
class Frames:
    """Each array has a row for each frame, and λ ascends."""

    analysis: Analysis
    validation: CrossValidation  # at the frames' λs

    @property
    def lambdas(self) -> np.ndarray:
        return self.validation.path.lambdas

    @cached_property
    def per_sd(self) -> np.ndarray:
        return self.validation.path.per_sd

    @cached_property
    def errors(self) -> dict[str, np.ndarray]:
        return self.analysis.errors_along(self.validation)

    @cached_property
    def sizes(self) -> np.ndarray:
        return self.analysis.sizes(self.validation.path)

    @property
    def fitted(self) -> np.ndarray:
        """The predictions for the rows shown."""
        path = self.validation.path
        used = np.flatnonzero(path.coef.any(axis=0))
        terms = used if 2 * len(used) < path.coef.shape[1] else slice(None)
        return path.coef[:, terms] @ self.analysis.shown.terms[:, terms].T + path.intercept[:, None]

    @property
    def is_steep(self) -> bool:
        return bool(0 < STEEP * self.errors["cv"].min() < self.errors["cv"][-1])

    def error_band(self, on_log_axis: bool) -> tuple[np.ndarray, np.ndarray, float]:
        """The CV error less and plus its standard error, and the floor below which nothing is drawn."""
        cv, spread = self.errors["cv"], self.validation.std_error
        floor = cv.min() / STEEP if on_log_axis else 0
        return np.maximum(cv - spread, floor), cv + spread, floor

    def nearest(self, lambda_: float) -> int:
        return int(np.abs(self.lambdas - lambda_).argmin())

    @property
    def best(self) -> int:
        return self.nearest(self.analysis.validation.lambda_min)

    @property
    def simplest(self) -> int:
        """The frame of the one-standard-error rule."""
        return self.nearest(self.analysis.validation.lambda_1se)

    def r_squared(self, rows: str) -> np.ndarray:
        return self.analysis.explained(self.errors[rows], rows)


def grid_frames(analysis: Analysis, also: Result | None = None) -> Frames:
    """The path's own λs or, if the grid was much extended, an even selection that has both chosen λs."""
    lambdas, validation = analysis.path.lambdas, analysis.validation
    chosen = np.flatnonzero(np.isin(lambdas, [validation.lambda_min, validation.lambda_1se]))
    evenly = np.linspace(0, len(lambdas) - 1, min(len(lambdas), MOST_FRAMES)).round().astype(int)
    kept = narrowed(validation, np.union1d(evenly, chosen))
    if also is not None and also.lambda_ > 0:  # A log axis has no place for 0.
        kept = joined(kept, also.validation)
    return Frames(analysis, narrowed(kept, np.unique(kept.path.lambdas, return_index=True)[1]))


def ranked_terms(analysis: Analysis, t: Translator) -> DrawnTerms:
    return DrawnTerms.ranked(analysis.terms(t), analysis.strength)
