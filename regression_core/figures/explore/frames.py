"""What an analysis says at each λ of the control, as arrays with one row a frame."""

from dataclasses import dataclass

import numpy as np

from regression_core.analysis.result import Analysis, Result
from regression_core.figures.paths import Terms
from regression_core.locales import Translator

# With 2,000 rows shown, this many frames keep the scene under 5 MB.
MOST_FRAMES = 125


@dataclass(frozen=True)
class Frames:
    analysis: Analysis
    lambdas: np.ndarray  # (F,), ascending
    standardized: np.ndarray  # (F, p)
    errors: dict[str, np.ndarray]  # "train", "cv", and "test" if there are test rows: (F,)
    cv_spread: np.ndarray  # (F,), the standard error
    sizes: np.ndarray  # (F,), terms kept, or ridge's degrees of freedom
    fitted: np.ndarray  # (F, rows shown)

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
        return 1 - self.errors[rows] / getattr(self.analysis.variance, rows)


def grid_frames(analysis: Analysis) -> Frames:
    """The path's own λs; of a much extended grid, an even selection with both chosen λs."""
    path, validation = analysis.path, analysis.validation
    chosen = np.flatnonzero(np.isin(path.lambdas, [validation.lambda_min, validation.lambda_1se]))
    evenly = np.linspace(0, len(path.lambdas) - 1, min(len(path.lambdas), MOST_FRAMES)).round().astype(int)
    kept = np.union1d(evenly, chosen)[::-1]
    errors = {"train": analysis.train_error, "test": analysis.test_error, "cv": validation.mean_error}
    return _frames(
        analysis,
        path.lambdas[kept],
        path.standardized[kept],
        path.intercept[kept],
        {rows: error[kept] for rows, error in errors.items() if error is not None},
        validation.std_error[kept],
    )


def one_frame(result: Result) -> Frames:
    return _frames(
        result.analysis,
        np.array([result.lambda_]),
        result.fit.standardized[None],
        np.array([result.fit.intercept]),
        {rows: np.array([error]) for rows, error in vars(result.errors).items() if error is not None},
        np.array([result.cv_error[1]]),
    )


def _frames(
    analysis: Analysis,
    lambdas: np.ndarray,
    standardized: np.ndarray,
    intercepts: np.ndarray,
    errors: dict[str, np.ndarray],
    cv_spread: np.ndarray,
) -> Frames:
    used = np.flatnonzero(standardized.any(axis=0))
    columns = used if 2 * len(used) < standardized.shape[1] else slice(None)
    coef = standardized[:, columns] * analysis.path.training.problem.inverse_scale[columns]
    fitted = coef @ analysis.shown.terms[:, columns].T + intercepts[:, None]
    return Frames(
        analysis, lambdas, standardized, errors, cv_spread, sizes(analysis, lambdas, standardized), fitted
    )


def only_shrinks(analysis: Analysis) -> bool:
    """Whether the penalty is ridge's, which drops no term."""
    return analysis.path.l1_ratio == 0 and analysis.settings.model != "ols"


def sizes(analysis: Analysis, lambdas: np.ndarray, standardized: np.ndarray) -> np.ndarray:
    if only_shrinks(analysis):
        return analysis.path.degrees_of_freedom(lambdas)
    return np.count_nonzero(standardized, axis=1)


def ranked_terms(analysis: Analysis, t: Translator) -> Terms:
    return Terms.ranked(analysis.terms(t), analysis.strength)
