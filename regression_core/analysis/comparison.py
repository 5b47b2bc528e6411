"""All the models on the same terms and folds. The verdict rests on cross-validation alone."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from regression_core.analysis.held_out import held_out
from regression_core.analysis.result import Analysis
from regression_core.analysis.run import with_model
from regression_core.locales import Message
from regression_core.models.path import Path, solve_path
from regression_core.models.penalties import PENALTIES
from regression_core.models.validation import pooled
from regression_core.once import once
from regression_core.progress import Progress, silent

MIXES = (0.1, 0.3, 0.5, 0.7, 0.9)
ALIGNED_FRAMES = 80
THE_MEAN = "mean"  # the baseline's place in the table's index


@dataclass(frozen=True)
class Comparison:
    frame: pd.DataFrame  # a row for each model at its best λ, indexed by the model's name
    mix: float  # the elastic net's best

    @property
    def best(self) -> str:
        return self.frame["cv_mse"].idxmin()

    @property
    def verdict(self) -> Message:
        error, spread = self.frame.loc[self.best, ["cv_mse", "std_error"]]
        close = self.frame.index[self.frame["cv_mse"] <= error + spread]
        if THE_MEAN in close:
            return Message("compare.verdict_mean")
        rivals = [Message(f"compare.rival_{model}") for model in close if model != self.best]
        key = "compare.verdict_close" if rivals else "compare.verdict_clear"
        return Message(key, best=Message(f"model.{self.best}"), error=float(error), rivals=rivals)


@once
def compare(analysis: Analysis, *, progress: Progress = silent) -> Comparison:
    plain = ["ols", "ridge", "lasso"] if analysis.has_least_squares else ["ridge", "lasso"]
    step, steps = Message("compare.comparing"), len(plain) + len(MIXES)

    def fitted(done: int, **choices: Any) -> Analysis:
        return with_model(analysis, lambda _, share: progress(step, (done + share) / steps), **choices)

    rows = {THE_MEAN: _the_mean(analysis)}
    rows |= {model: _at_best_lambda(fitted(done, model=model)) for done, model in enumerate(plain)}
    nets = (fitted(done, model="elastic-net", mix=mix) for done, mix in enumerate(MIXES, len(plain)))
    net = min(nets, key=lambda net: net.validation.mean_error.min())
    rows[net.settings.model] = _at_best_lambda(net)
    frame = pd.DataFrame.from_dict(rows, orient="index")
    frame.insert(4, "cv_r2", analysis.explained(frame["cv_mse"], "cv"))
    if not analysis.test_rows:
        return Comparison(frame.drop(columns="test_mse"), net.settings.mix)
    frame.insert(7, "test_r2", analysis.explained(frame["test_mse"], "test"))
    return Comparison(frame, net.settings.mix)


def _row(*cells: Any) -> dict[str, Any]:
    return dict(
        zip(
            ("model", "lambda", "cv_mse", "std_error", "cv_mae", "test_mse", "terms_kept"), cells, strict=True
        )
    )


def _at_best_lambda(analysis: Analysis) -> dict[str, Any]:
    result, settings = analysis.at("min"), analysis.settings
    key = "table.net_with_mix" if PENALTIES[settings.model].has_mix else f"model.{settings.model}"
    return _row(
        Message(key, mix=settings.mix),
        result.lambda_ if analysis.has_lambda else np.nan,
        result.errors.cv,
        result.validation.std_error[0],
        held_out(analysis, result.fit).cv_absolute_error,
        result.errors.test,
        np.count_nonzero(result.fit.coef),
    )


def _the_mean(analysis: Analysis) -> dict[str, Any]:
    error, std_error = pooled(analysis.validation.null_errors, analysis.validation.fold_weights)
    test = analysis.score_on_test_rows(analysis.path)[1] if analysis.test_rows else None
    absolute_error = held_out(analysis, None).cv_absolute_error
    return _row(Message(f"model.{THE_MEAN}"), np.nan, error, std_error, absolute_error, test, 0)


def aligned_by_fit(first: Analysis, second: Analysis) -> tuple[np.ndarray, Path, Path]:
    """Falling values of training R², and each model solved at them. The paths run the other way."""
    fits = [_training_r_squared(analysis, analysis.path) for analysis in (first, second)]
    lowest, highest = max(fit[0] for fit in fits), min(fit[-1] for fit in fits)
    # The values lie close together near the top, where coefficients move most for the least gain in fit.
    left_over = np.geomspace(max(1 - highest, 1e-9), max(1 - lowest, 1 - highest + 1e-8), 1000)
    wanted = 1 - np.quantile(left_over, np.linspace(0, 1, ALIGNED_FRAMES) ** 1.5)
    return wanted, _at_fit(first, wanted[::-1]), _at_fit(second, wanted[::-1])


def _training_r_squared(analysis: Analysis, path: Path) -> np.ndarray:
    return analysis.explained(analysis.training.error(path), "train")


def _at_fit(analysis: Analysis, wanted: np.ndarray) -> Path:
    path, log_lambdas, fits = analysis.path, np.zeros(0), np.zeros(0)
    for _ in range(3):  # Each round interpolates between the points that have been solved so far.
        log_lambdas = np.append(log_lambdas, np.log(path.lambdas))
        fits, order = np.append(fits, _training_r_squared(analysis, path)), np.argsort(-log_lambdas)
        lambdas = np.exp(np.interp(wanted, np.maximum.accumulate(fits[order]), log_lambdas[order]))
        path = solve_path(analysis.training, path.l1_ratio, lambdas)
    return path
