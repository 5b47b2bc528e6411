"""All the models on the same terms and folds. The verdict rests on cross-validation alone."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from regression_core.analysis.held_out import held_out
from regression_core.analysis.measures import without_terms
from regression_core.analysis.result import Analysis
from regression_core.analysis.run import with_model
from regression_core.locales import Message
from regression_core.models.path import Fit, Path, solve_path
from regression_core.models.penalties import LASSOS, PENALTIES
from regression_core.models.training import can_relax
from regression_core.models.validation import pooled
from regression_core.once import once_for_all_models
from regression_core.progress import Progress, silent

MIXES = (0.1, 0.3, 0.5, 0.7, 0.9)
REPEATS_FOR_MIX = 3
ALIGNED_FRAMES = 80
BASELINES = ("mean", "last")  # their places in the table's index


@dataclass(frozen=True)
class Smallest:
    """Of all models at all their λs, the one with the fewest terms that is within noise of the best."""

    changes: dict[str, Any]  # the settings that adopt it
    terms: int
    error: float
    terms_of_best: int

    @property
    def in_words(self) -> Message:
        if self.terms >= self.terms_of_best:
            return Message("compare.smallest_is_best", count=self.terms)
        model = Message(f"compare.rival_{self.changes['model']}")
        values = {"value": self.changes["lambda_"], "error": self.error, "most": self.terms_of_best}
        return Message("compare.smallest", model=model, count=self.terms, **values)


@dataclass(frozen=True)
class Comparison:
    frame: pd.DataFrame  # a row for each model at its best λ, indexed by the model's name
    mix: float  # the elastic net's best
    unbeaten_baseline: str | None  # by the best of the models
    errors: pd.Series  # the frame's column of cross-validated losses
    smallest: Smallest

    @property
    def best(self) -> str:
        return self.errors.idxmin()

    @property
    def verdict(self) -> Message:
        if self.unbeaten_baseline:
            return Message(f"compare.verdict_{self.unbeaten_baseline}")
        error = self.errors[self.best]
        close = self.frame.index[self.errors - error <= self.frame["paired_error"] + 1e-9 * error]
        rivals = [Message(f"compare.rival_{model}") for model in close if model != self.best]
        key = "compare.verdict_close" if rivals else "compare.verdict_clear"
        return Message(key, best=Message(f"model.{self.best}"), error=float(error), rivals=rivals)


@once_for_all_models
def compare(analysis: Analysis, *, progress: Progress = silent) -> Comparison:
    plain = ["ols", "ridge", *LASSOS] if analysis.least_squares else ["ridge", *LASSOS]
    if not can_relax(analysis.family, analysis.training):
        plain.remove("relaxed-lasso")
    steps = len(plain) + len(MIXES) + 1

    def fitted(base: Analysis, done: int, **choices: Any) -> Analysis:
        step = Message("compare.comparing", model=Message(f"compare.rival_{choices['model']}"))
        return with_model(base, lambda _, share: progress(step, (done + share) / steps), **choices)

    models = {model: fitted(analysis, done, model=model) for done, model in enumerate(plain)}
    # The mixes differ little, so a few repeats are enough to choose one.
    few = replace(models["lasso"], folds=[fold for fold in analysis.folds if fold.repeat < REPEATS_FOR_MIX])
    nets = (fitted(few, done, model="elastic-net", mix=mix) for done, mix in enumerate(MIXES, len(plain)))
    net = min(nets, key=lambda net: net.validation.mean_error.min())
    if analysis.repeats > REPEATS_FOR_MIX:
        net = fitted(analysis, steps - 1, model="elastic-net", mix=net.settings.mix)
    models["elastic-net"] = net

    rows = {"mean": _the_mean(analysis)}
    if analysis.last_value_errors is not None:
        error = pooled(analysis.validation, analysis.last_value_errors)[0]
        figures = {"cv_r2": float(analysis.explained(error, "cv"))}
        rows["last"] = _Row(Message("model.last"), np.nan, analysis.last_value_errors, figures, 0)
    rows |= {name: _at_best_lambda(model) for name, model in models.items()}
    best = min(models.values(), key=lambda model: model.validation.mean_error.min())
    frame = _table(analysis, rows)
    errors, smallest = frame[f"cv_{analysis.traits.loss}"], _smallest(list(models.values()), best)
    return Comparison(frame, net.settings.mix, best.unbeaten_baseline, errors, smallest)


def _smallest(models: list[Analysis], best: Analysis) -> Smallest:
    def close_to_best(model: Analysis) -> Iterator[Smallest]:
        validation, settings = model.validation, model.settings
        gap, std_error = pooled(validation, validation.fold_errors - best.validation.fold_errors[:, [at]])
        # An erratic model has a large standard error of its own, which must not excuse it.
        noise = np.minimum(std_error, best.validation.std_error[at]) + 1e-9 * validation.mean_error
        for point in np.flatnonzero(gap <= noise).tolist():
            changes: dict[str, Any] = {"model": settings.model, "lambda_": float(model.path.lambdas[point])}
            changes |= {"mix": settings.mix} if PENALTIES[settings.model].has_mix else {}
            terms = int(np.count_nonzero(model.path.coef[point]))
            yield Smallest(changes, terms, float(validation.mean_error[point]), terms_of_best)

    at = best.validation.best
    terms_of_best = int(np.count_nonzero(best.path.coef[at]))
    return min(chain(*map(close_to_best, models)), key=lambda one: (one.terms, one.error))


class _Row(NamedTuple):
    model: Message
    lambda_: float
    fold_errors: np.ndarray
    figures: dict[str, float]  # by their headings
    terms_kept: int


def _table(analysis: Analysis, rows: dict[str, _Row]) -> pd.DataFrame:
    models, lambdas, by_fold, figures, kept = zip(*rows.values(), strict=True)
    errors = np.column_stack(by_fold)
    mean, std_error = pooled(analysis.validation, errors)
    # All models meet the same hard rows, so their differences are far surer than either error.
    _, paired = pooled(analysis.validation, errors - errors[:, [mean.argmin()]])
    columns = {"model": models, "lambda": lambdas, f"cv_{analysis.traits.loss}": mean, "std_error": std_error}
    columns |= {"paired_error": paired}
    columns |= {heading: [row.get(heading, np.nan) for row in figures] for heading in figures[-1]}
    return pd.DataFrame(columns | {"terms_kept": kept}, index=list(rows))


def _figures(
    analysis: Analysis, fit: Fit | None, measure: Callable[[str], dict[str, float]]
) -> dict[str, float]:
    loss, score = analysis.traits.loss, analysis.traits.score
    figures = {f"cv_{score}": measure(score)["cv"]}
    if "error_rate" in analysis.traits.listed:
        figures["cv_error_rate"] = measure("error_rate")["cv"]
    else:
        figures["cv_mae"] = held_out(analysis, fit).cv_absolute_error
    return figures | {f"test_{name}": measure(name)["test"] for name in (loss, score) if analysis.test_rows}


def _at_best_lambda(analysis: Analysis) -> _Row:
    result, settings = analysis.at(analysis.validation.lambda_min), analysis.settings
    key = "table.net_with_mix" if PENALTIES[settings.model].has_mix else f"model.{settings.model}"
    key = "table.relaxed_with_gamma" if PENALTIES[settings.model].gammas else key
    return _Row(
        Message(key, mix=settings.mix, gamma=analysis.path.method.gamma),
        result.lambda_ if analysis.has_lambda else np.nan,
        result.validation.fold_errors[:, 0],
        _figures(analysis, result.fit, lambda name: vars(result.measure(name))),
        int(np.count_nonzero(result.fit.coef)),
    )


def _the_mean(analysis: Analysis) -> _Row:
    figures = _figures(analysis, None, partial(without_terms, analysis))
    return _Row(Message("model.mean"), np.nan, analysis.validation.null_errors, figures, 0)


def aligned_by_fit(first: Analysis, second: Analysis) -> tuple[np.ndarray, Path, Path]:
    """Falling values of training R², and each model solved at them. The paths run the other way."""
    fits = [_training_r_squared(analysis, analysis.path) for analysis in (first, second)]
    lowest, highest = max(fit[0] for fit in fits), min(fit[-1] for fit in fits)
    # The values lie close together near the top, where coefficients move most for the least gain in fit.
    left_over = np.geomspace(max(1 - highest, 1e-9), max(1 - lowest, 1 - highest + 1e-8), 1000)
    wanted = 1 - np.quantile(left_over, np.linspace(0, 1, ALIGNED_FRAMES) ** 1.5)
    return wanted, _at_fit(first, wanted[::-1]), _at_fit(second, wanted[::-1])


def _training_r_squared(analysis: Analysis, path: Path) -> np.ndarray:
    return 1 - analysis.unexplained(path)


def _at_fit(analysis: Analysis, wanted: np.ndarray) -> Path:
    path, log_lambdas, fits = analysis.path, np.zeros(0), np.zeros(0)
    for _ in range(3):  # Each round interpolates between the points that have been solved so far.
        log_lambdas = np.append(log_lambdas, np.log(path.lambdas))
        fits, order = np.append(fits, _training_r_squared(analysis, path)), np.argsort(-log_lambdas)
        lambdas = np.exp(np.interp(wanted, np.maximum.accumulate(fits[order]), log_lambdas[order]))
        path = solve_path(analysis.training, path.method, lambdas)
    return path
