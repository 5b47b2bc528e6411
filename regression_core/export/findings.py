"""All that the reports and tables say beyond the fit itself. Each part is worked out once, on demand."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from regression_core.analysis.collinearity import Collinearity, collinearity
from regression_core.analysis.comparison import Comparison, compare
from regression_core.analysis.residuals import Residuals, examine
from regression_core.analysis.result import LARGEST_SIDE_SHOW, Analysis, Result
from regression_core.analysis.ridge_trace import K_GRID, RidgeTrace, ridge_trace
from regression_core.analysis.stability import Stability, bootstrap
from regression_core.export.elsewhere import is_textbook
from regression_core.models.path import solve_path
from regression_core.solvers.problem import Objective, Problem

# Of terms × the smaller of rows and terms. Past it, fitting many more models would take minutes.
LARGEST_REFITTED = 500_000


@dataclass(frozen=True, eq=False)
class Findings:
    result: Result
    ridge_k: float | None = None  # as chosen on the ridge trace
    hc3: bool = False

    @property
    def analysis(self) -> Analysis:
        return self.result.analysis

    @property
    def terms(self) -> int:
        return self.analysis.final_training.problem.terms

    @property
    def is_penalised(self) -> bool:
        return self.analysis.settings.model != "ols"

    @property
    def selects(self) -> bool:
        return self.analysis.path.l1_ratio > 0

    @property
    def can_refit(self) -> bool:
        return self.terms * min(self.terms, self.analysis.final_rows) <= LARGEST_REFITTED

    @property
    def can_decompose(self) -> bool:
        return min(self.terms, self.analysis.final_rows) <= LARGEST_SIDE_SHOW

    @property
    def has_spare_rows(self) -> bool:
        """Whether least squares leaves residuals to judge it by."""
        return self.terms < self.analysis.final_rows - self.analysis.settings.intercept

    @property
    def has_least_squares(self) -> bool:
        return self.has_spare_rows and (self.can_decompose or not self.is_penalised)

    @property
    def can_examine(self) -> bool:
        return self.can_decompose or int(np.count_nonzero(self.result.final.coef)) <= LARGEST_SIDE_SHOW

    @cached_property
    def centred(self) -> Problem:
        """The final rows about their means, whatever the model was told."""
        analysis = self.analysis
        if analysis.settings.intercept:
            return analysis.final_training.problem
        return analysis.blocks.with_objective(Objective()).train(analysis.final_blocks).problem

    @cached_property
    def comparison(self) -> Comparison:
        return compare(self.analysis)

    @cached_property
    def stability(self) -> Stability:
        """At this λ alone, which is exact and spares each resample a whole path."""
        analysis, validation = self.analysis, self.analysis.validation
        path = solve_path(analysis.path.training, analysis.path.l1_ratio, np.array([self.result.lambda_]))
        narrowed = replace(validation, path=path, fold_errors=validation.fold_errors[:, :1])
        return bootstrap(replace(analysis, validation=narrowed))

    @cached_property
    def collinearity(self) -> Collinearity:
        analysis = self.analysis
        l2 = self.result.lambda_ * (1 - analysis.path.l1_ratio) * is_textbook(analysis)
        return collinearity(analysis.final_training, l2)

    @cached_property
    def residuals(self) -> Residuals:
        return examine(self.analysis, self.result.final)

    @cached_property
    def least_squares_residuals(self) -> Residuals:
        return examine(self.analysis, self.analysis.inference, robust=self.hc3)

    @cached_property
    def trace(self) -> RidgeTrace:
        return ridge_trace(self.analysis)

    @property
    def k_is_lambda(self) -> bool:
        return self.analysis.settings.model == "ridge" and is_textbook(self.analysis)

    @property
    def k(self) -> float:
        if self.k_is_lambda:
            return self.result.lambda_
        return self.trace.suggestions["cv"] if self.ridge_k is None else float(self.ridge_k)

    @property
    def ks(self) -> np.ndarray:
        """From 0 to 1, or far enough to show the chosen K."""
        return np.union1d(K_GRID * max(1.0, 1.25 * self.k), [self.k])
