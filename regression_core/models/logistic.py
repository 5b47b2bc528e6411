"""Logistic regression without a penalty, with its classical inference, and with what has no estimate."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from regression_core.families.binomial import BinomialTraining
from regression_core.families.choice import AnyTraining
from regression_core.families.family import Solutions
from regression_core.models.least_squares import dependent_terms, infer, t_quantile
from regression_core.models.path import Fit

WALD_REACH = NormalDist().inv_cdf(0.975)
WEAKEST_SEPARATOR = 0.15  # as a correlation with the target
MOST_SEPARATORS_TRIED = 6
WITHOUT_ERROR = 1e-3  # A deviance this small, over all rows together, leaves none of them in doubt.


@dataclass(frozen=True, eq=False)
class LogisticInference(Fit):
    """A term that separates the outcomes has a stand-in in `coef`, large enough to give chances of 0 or 1."""

    std_errors: np.ndarray  # (1 + p,): the intercept's comes first
    infinite: np.ndarray  # (1 + p,)
    vif: np.ndarray
    dependent: np.ndarray
    rows: int
    parameters: int
    deviance: float  # summed over the rows, for weights with a mean of 1
    null_deviance: float
    has_intercept: bool


def infer_logistic(training: BinomialTraining, vif: np.ndarray) -> LogisticInference:
    """`vif` is that of least squares, since it describes the columns alone."""
    scaling, rows = training.scaling, training.moments.rows
    found = training.unpenalised(training.varies)
    (coef,), (intercept,) = scaling.unscaled(found.b[None])
    root = np.column_stack(scaling.unscaled(found.root)[::-1])
    infinite, dependent = infinite_terms(training), dependent_terms(training.linear)
    has_intercept = training.family.objective.fit_intercept
    has_error = np.append(has_intercept, training.varies & ~dependent) & ~infinite
    return LogisticInference(
        0.0,
        coef,
        float(intercept),
        coef * training.moments.deviation,
        found.converged,
        (),
        family=training.family_name,
        std_errors=np.where(has_error, np.linalg.norm(root, axis=0) / np.sqrt(rows), np.nan),
        infinite=infinite,
        vif=vif,
        dependent=dependent,
        rows=rows,
        parameters=len(root) + len(found.flat),
        deviance=_deviance(training, found.b),
        null_deviance=rows * training.null_error,
        has_intercept=has_intercept,
    )


def half_widths(training: AnyTraining) -> np.ndarray:
    """For either family: how far each coefficient's 95% interval reaches, without a penalty."""
    if isinstance(training, BinomialTraining):
        return WALD_REACH * infer_logistic(training, np.zeros(0)).std_errors[1:]
    inference = infer(training)
    return inference.std_errors * t_quantile(0.95, inference.residual_df)


def infinite_terms(training: BinomialTraining) -> np.ndarray:
    """For the intercept and each term, whether it grows without end when there is no penalty."""
    scaling = training.scaling
    flat = np.column_stack(scaling.unscaled(training.unpenalised(training.varies).flat)[::-1])
    of_intercept = np.hypot(1, np.linalg.norm(scaling.centre * scaling.inverse_scale))
    return np.linalg.norm(flat, axis=0) > 1e-3 * np.append(of_intercept, scaling.inverse_scale)


def separates_all(training: BinomialTraining) -> bool:
    found = training.unpenalised(training.varies)
    return len(found.flat) > 0 and _deviance(training, found.b) < WITHOUT_ERROR


def lone_separator(training: BinomialTraining) -> np.ndarray:
    """The term closest to the target, if it tells every row's outcome alone. This is quick at any size."""
    strength = np.nan_to_num(np.abs(training.linear.correlations))
    is_closest = np.arange(len(strength)) == strength.argmax()
    separates = (
        strength.max() > WEAKEST_SEPARATOR
        and _deviance(training, training.unpenalised(is_closest).b) < WITHOUT_ERROR
    )
    return np.flatnonzero(is_closest & separates)


def fewest_separators(training: BinomialTraining) -> np.ndarray:
    """Of terms that together tell every row's outcome, a few that are enough, or else the strongest."""
    strength = np.abs(training.unpenalised(training.varies).b[:-1])
    strongest = np.argsort(-strength, kind="stable")
    if len(lone := lone_separator(training)):
        return lone
    counts = range(1, min(MOST_SEPARATORS_TRIED, len(strongest)) + 1)
    for terms in (strongest[:count] for count in counts):
        if (
            _deviance(training, training.unpenalised(np.isin(np.arange(len(strength)), terms)).b)
            < WITHOUT_ERROR
        ):
            return terms
    return strongest[: np.count_nonzero(strength)]


def _deviance(training: BinomialTraining, b: np.ndarray) -> float:
    point = Solutions(np.zeros(1), *training.scaling.unscaled(b[None]), np.ones(1, bool))
    return float(training.moments.rows * training.error(point)[0])
