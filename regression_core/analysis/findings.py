"""A result with the choices that only its diagnostics depend on. Pages and reports both start here."""

from dataclasses import dataclass, replace

import numpy as np

from regression_core.analysis.axis import Axis
from regression_core.analysis.model import Model
from regression_core.analysis.result import Analysis, Result
from regression_core.analysis.run import with_model
from regression_core.models import collinearity as theory
from regression_core.models.method import Method
from regression_core.models.ridge_trace import K_GRID, RidgeTrace, trace_with_suggestions
from regression_core.models.validation import validate
from regression_core.once import once
from regression_core.progress import Progress, silent

# Where terms × the smaller of rows and terms is past this, fitting many more models would take minutes.
LARGEST_REFITTED = 500_000
MOST_FREE_TERMS_ORDERED = 500  # Each knot solves for all the unpenalised terms several times.


@once
def ridge_trace(analysis: Analysis, *, progress: Progress = silent) -> RidgeTrace:
    if analysis.is_textbook:
        validation = (
            analysis if analysis.only_shrinks else with_model(analysis, progress, model="ridge")
        ).validation
    else:
        training = analysis.family.linear.textbook().train(analysis.design.split.times(with_test_rows=False))
        folds = [replace(fold, family=fold.family.linear.textbook()) for fold in analysis.folds]
        validation = validate(training, folds, Method(0.0), progress=progress)
    return trace_with_suggestions(analysis.textbook_training, validation.lambda_min)


@once
def collinearity(result: Result) -> theory.Collinearity:
    analysis = result.analysis
    # Only for least squares is the penalty on the scale of the correlation matrix.
    l2 = result.lambda_ * (1 - analysis.path.l1_ratio) if analysis.offers("ridge_trace") else 0.0
    return theory.collinearity(analysis.textbook_training, analysis.final_training.linear, l2)


@dataclass(frozen=True)
class Findings:
    result: Result
    ridge_k: float | None = None  # as chosen on the ridge trace
    hc3: bool = False  # whether least squares gets robust standard errors
    biased_tests: bool = False  # whether the ridge table has the t, F and p that SPSS prints
    threshold: float = 0.5  # the chance from which a row is called yes
    axis: Axis = "lambda"  # what a report draws the paths against

    @property
    def analysis(self) -> Analysis:
        return self.result.analysis

    @property
    def model(self) -> Model:
        return replace(self.result.model, threshold=self.threshold)

    @property
    def term_count(self) -> int:
        return len(self.result.final.coef)

    @property
    def can_refit(self) -> bool:
        terms, rows = self.term_count, self.analysis.final_rows
        return terms * (rows if self.analysis.traits.rereads_rows else min(terms, rows)) <= LARGEST_REFITTED

    @property
    def has_odds_tests(self) -> bool:
        """Whether the model is itself the logistic fit whose table has intervals and p."""
        analysis = self.analysis
        return analysis.offers("odds_ratios") and not (analysis.has_lambda or analysis.settings.positive)

    @property
    def has_order(self) -> bool:
        """Whether terms enter and leave, at λs that are quick to find. A logistic path takes several more."""
        if (self.analysis.training.l1_weight == 0).sum() > MOST_FREE_TERMS_ORDERED:
            return False
        return self.analysis.selects and (self.can_refit or not self.analysis.traits.rereads_rows)

    @property
    def has_spare_rows(self) -> bool:
        """Whether least squares leaves residuals to judge it by."""
        return self.term_count < self.analysis.final_rows - self.analysis.settings.intercept

    @property
    def k_is_lambda(self) -> bool:
        """Whether the model is itself the ridge regression that the trace shows."""
        return (
            self.analysis.offers("ridge_trace") and self.analysis.only_shrinks and self.analysis.is_textbook
        )

    @property
    def k(self) -> float:
        if self.k_is_lambda:
            return self.result.lambda_
        return ridge_trace(self.analysis).suggestions["cv"] if self.ridge_k is None else float(self.ridge_k)

    @property
    def ks(self) -> np.ndarray:
        """Values of K from 0 to 1, or far enough to take in the chosen one."""
        return np.union1d(K_GRID * max(1.0, 1.25 * self.k), [self.k])
