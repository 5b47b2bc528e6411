"""What another tool must be told to arrive at the same fit."""

from dataclasses import dataclass

import numpy as np

from regression_core.families.choice import AnyTraining
from regression_core.families.gaussian import GaussianTraining
from regression_core.models.path import Fit

TIE = 1e-9  # as a share of the target's spread


@dataclass(frozen=True)
class Equivalents:
    lambda_: float  # 0 also where no term is penalised
    l1_ratio: float
    on_sums: float  # the multiplier of the penalty when the loss is RSS itself
    glmnet_lambda: float
    glmnet_alpha: float
    is_penalised: np.ndarray  # for each term

    @property
    def inverse_strength(self) -> float:
        """scikit-learn's C, for logistic regression."""
        return 1 / self.on_sums if self.on_sums else np.inf


def equivalents(training: AnyTraining, l1_ratio: float, lambda_: float) -> Equivalents:
    # glmnet scales the target before the L2 term applies, and rescales penalty factors to a mean of 1.
    stretch = (
        l1_ratio + (1 - l1_ratio) * training.null_error**0.5
        if isinstance(training, GaussianTraining)
        else 1.0
    )
    is_penalised = training.linear.problem.l1_weight > 0
    lambda_, share = lambda_ if is_penalised.any() else 0.0, float(is_penalised.mean())
    on_sums = lambda_ * training.moments.weight
    return Equivalents(
        lambda_, l1_ratio, on_sums, lambda_ * stretch * share, l1_ratio / stretch, is_penalised
    )


def tied_terms(training: AnyTraining, l1_ratio: float, fit: Fit) -> np.ndarray:
    """Terms at zero that could stand in for kept ones at no cost. With them the solution is not unique."""
    problem, l1 = training.linear.problem, fit.lambda_ * l1_ratio
    if not fit.coef.any() or (l1 == 0 and not problem.positive.any()):
        return np.zeros(problem.terms, bool)
    if isinstance(training, GaussianTraining):
        pull, margin = problem.gradient(fit.coef * problem.scale), TIE * problem.total**0.5
    else:
        b = training.scaling.scaled(fit.coef[None], np.array([fit.intercept]))
        pull, margin = training.family.access.gradients(training, b)[0, :-1], 1e-6 * l1 + 1e-10
    slack = l1 * problem.l1_weight - np.where(problem.positive, pull, np.abs(pull))
    return problem.varies & (fit.coef == 0) & (slack < margin)
