"""What another tool must be told to arrive at the same fit."""

from dataclasses import dataclass, replace

import numpy as np

from regression_core.families.choice import AnyTraining
from regression_core.families.gaussian import GaussianTraining
from regression_core.models.method import BARRED, Method, adaptive_factors
from regression_core.models.path import solve_at

TIE = 1e-9  # as a share of the target's spread


@dataclass(frozen=True)
class Equivalents:
    lambda_: float  # 0 also where no term is penalised
    l1_ratio: float
    on_sums: float  # the multiplier of the penalty when the loss is RSS itself
    glmnet_lambda: float
    glmnet_alpha: float
    factors: np.ndarray  # each term's multiple of the penalty: 0 for a free one
    barred: np.ndarray  # the terms that the adaptive lasso's first estimate has dropped
    gamma: float  # 1 also where the relaxed lasso's refit is not finite


def equivalents(training: AnyTraining, method: Method, lambda_: float) -> Equivalents:
    # glmnet scales the target before the L2 term applies, and rescales penalty factors to a mean of 1.
    l1_ratio, gamma = method.l1_ratio, method.gamma if lambda_ > 0 else 1.0
    stretch = (
        l1_ratio + (1 - l1_ratio) * training.null_error**0.5
        if isinstance(training, GaussianTraining)
        else 1.0
    )
    factors = (training.l1_weight > 0) * (
        adaptive_factors(training) if method.is_adaptive and lambda_ else 1.0
    )
    barred = factors == BARRED
    factors[barred | tied_terms(training, method, lambda_)] = 1  # as glmnet does for a term that it excludes
    lambda_ = lambda_ if factors.any() else 0.0
    if gamma < 1:
        plain, blended = method.fit_at_gammas(training, np.array([lambda_]), [1.0, gamma])
        gamma = 1.0 if np.allclose(plain.coef, blended.coef, 1e-12, 0) else gamma
    for_glmnet = lambda_ * stretch * float(factors.mean()), l1_ratio / stretch
    return Equivalents(
        lambda_, l1_ratio, lambda_ * training.moments.weight, *for_glmnet, factors, barred, gamma
    )


def tied_terms(training: AnyTraining, method: Method, lambda_: float) -> np.ndarray:
    """Terms at zero that could stand in for kept ones at no cost. With them the solution is not unique."""
    problem, l1 = training.linear.problem, lambda_ * method.l1_ratio
    if l1 == 0 and not problem.positive.any():
        return np.zeros(problem.terms, bool)
    fit = solve_at(training, replace(method, gamma=1.0), lambda_)
    if isinstance(training, GaussianTraining):
        pull, margin = problem.gradient(fit.coef * problem.scale), TIE * problem.total**0.5
    else:
        b = training.scaling.scaled(fit.coef[None], np.array([fit.intercept]))
        pull, margin = training.family.access.gradients(training, b)[0, :-1], 1e-6 * l1 + 1e-10
    slack = l1 * method.penalised(training).l1_weight - np.where(problem.positive, pull, np.abs(pull))
    return problem.varies & (fit.coef == 0) & (slack < margin) & fit.coef.any()
