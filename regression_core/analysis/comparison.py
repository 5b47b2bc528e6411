"""All the models on the same terms and folds. The verdict rests on cross-validation alone."""

from dataclasses import dataclass

import numpy as np

from regression_core.analysis.held_out import held_out
from regression_core.analysis.result import Analysis
from regression_core.analysis.run import with_model
from regression_core.locales import Message
from regression_core.models.path import Path
from regression_core.models.validation import pooled
from regression_core.progress import Progress, silent

MIXES = (0.1, 0.3, 0.5, 0.7, 0.9)
ALIGNED_FRAMES = 80


@dataclass(frozen=True)
class Contender:
    """A model at its best λ."""

    model: str  # or "mean"
    lambda_: float | None
    mix: float | None
    cv_error: float
    cv_std_error: float
    cv_absolute_error: float
    test_error: float | None
    terms: int


@dataclass(frozen=True)
class Comparison:
    contenders: list[Contender]

    @property
    def best(self) -> Contender:
        return min(self.contenders, key=lambda contender: contender.cv_error)

    @property
    def verdict(self) -> Message:
        best = self.best
        close = [
            c for c in self.contenders if c is not best and c.cv_error <= best.cv_error + best.cv_std_error
        ]
        if "mean" in (contender.model for contender in (best, *close)):
            return Message("compare.verdict_mean")
        values = {"best": Message(f"model.{best.model}"), "error": best.cv_error}
        if not close:
            return Message("compare.verdict_clear", **values)
        rivals = [Message(f"compare.rival_{contender.model}") for contender in close]
        return Message("compare.verdict_close", rivals=rivals, **values)


def as_model(analysis: Analysis, model: str, progress: Progress = silent) -> Analysis:
    return analysis if analysis.settings.model == model else with_model(analysis, progress, model=model)


def compare(analysis: Analysis, progress: Progress = silent) -> Comparison:
    plain = ["ols"] * (analysis.least_squares is not None) + ["ridge", "lasso"]
    step, steps = Message("compare.comparing"), len(plain) + len(MIXES)

    def during(done: int) -> Progress:
        return lambda _, share: progress(step, (done + share) / steps)

    contenders = [_contender(as_model(analysis, model, during(done))) for done, model in enumerate(plain)]
    nets = (
        with_model(analysis, during(done), model="elastic-net", mix=mix)
        for done, mix in enumerate(MIXES, len(plain))
    )
    net = min(nets, key=lambda net: net.validation.mean_error.min())
    return Comparison([_the_mean(analysis), *contenders, _contender(net)])


def _contender(analysis: Analysis) -> Contender:
    result, model = analysis.at("min"), analysis.settings.model
    return Contender(
        model,
        None if model == "ols" else result.lambda_,
        analysis.settings.mix if model == "elastic-net" else None,
        *result.cv_error,
        held_out(result).cv_absolute_error,
        result.test_error,
        int(np.count_nonzero(result.fit.coef)),
    )


def _the_mean(analysis: Analysis) -> Contender:
    validation = analysis.validation
    error, std_error = pooled(validation.null_errors, validation.fold_weights)
    test = analysis.error_on_test_rows(np.zeros((1, analysis.path.training.problem.terms)))
    misses = held_out(analysis.at("min"), mean_only=True)
    return Contender(
        "mean",
        None,
        None,
        float(error),
        float(std_error),
        misses.cv_absolute_error,
        None if test is None else float(test[0]),
        0,
    )


def aligned_by_fit(first: Analysis, second: Analysis) -> tuple[np.ndarray, Path, Path]:
    """Falling values of training R², and each model solved at them. The paths run the other way."""
    fits = [1 - analysis.train_error / analysis.variance.train for analysis in (first, second)]
    lowest, highest = max(fit[0] for fit in fits), min(fit[-1] for fit in fits)
    # Close together near the top, where coefficients move most for the least gain in fit.
    left_over = np.geomspace(max(1 - highest, 1e-9), max(1 - lowest, 1 - highest + 1e-8), 1000)
    wanted = 1 - np.quantile(left_over, np.linspace(0, 1, ALIGNED_FRAMES) ** 1.5)
    return wanted, _at_fit(first, wanted[::-1]), _at_fit(second, wanted[::-1])


def _at_fit(analysis: Analysis, wanted: np.ndarray) -> Path:
    path = analysis.path
    training, log_lambdas, errors = path.training, np.log(path.lambdas), analysis.train_error
    for _ in range(3):  # each round interpolates between the points solved so far
        order = np.argsort(-log_lambdas)
        fits = np.maximum.accumulate(1 - errors[order] / analysis.variance.train)
        lambdas = np.exp(np.interp(wanted, fits, log_lambdas[order]))
        solutions, converged = training.solver.solve(lambdas, path.l1_ratio)
        log_lambdas = np.append(log_lambdas, np.log(lambdas))
        errors = np.append(errors, training.problem.mean_squared_error(solutions))
    return Path(lambdas, path.l1_ratio, solutions, converged, training)
