"""A whole analysis, and what it says at one λ. Moving λ computes no new path.

The path, its errors and `Result.fit` rest on the training rows. `Result.final` is refitted on all rows,
and has its own terms, since more rows may support more levels. Errors are mean squared errors, of the
log if the target is logged. Model "ols" has a path of the single point λ = 0.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from regression_core.analysis.scan import collect
from regression_core.design.design import Design, Roles
from regression_core.design.preparation import Preparation
from regression_core.design.settings import Settings
from regression_core.design.source import Source
from regression_core.locales import Message, Translator
from regression_core.models.blocks import Blocks, Fold, Training
from regression_core.models.least_squares import MOST_CELLS_POLISHED, Inference, infer, polish
from regression_core.models.path import Fit, Path, solve_at
from regression_core.models.validation import CrossValidation, validate
from regression_core.notices import Importance, Notice

if TYPE_CHECKING:
    from regression_core.analysis.model import Model

MOST_ROWS_SHOWN = 2000
# Least squares is a side-show of a penalised fit, and is left out where it would be the slow part.
LARGEST_SIDE_SHOW = 1500


@dataclass(frozen=True)
class Errors:
    train: float
    test: float | None  # None without test rows
    cv: float


@dataclass(frozen=True)
class ShownRows:
    """Every used row or, past `MOST_ROWS_SHOWN`, a fixed random sample of them, in the table's order."""

    terms: np.ndarray  # (n, p): the path's terms in their own units, so `Fit.predict` takes it
    target: np.ndarray
    is_test: np.ndarray
    number: np.ndarray  # in the table, from 1


@dataclass(frozen=True, eq=False)
class Analysis:
    source: Source = field(repr=False)
    settings: Settings
    roles: Roles = field(repr=False)
    design: Design = field(repr=False)
    blocks: Blocks = field(repr=False)
    folds: list[Fold] = field(repr=False)
    validation: CrossValidation = field(repr=False)

    @property
    def path(self) -> Path:
        return self.validation.path

    @property
    def target(self) -> str:
        return self.design.target

    @property
    def features(self) -> list[str]:
        """The table's columns in use."""
        return self.roles.features

    def target_label(self, t: Translator) -> str:
        return t("term.reading_log", name=self.target) if self.settings.log_target else self.target

    def terms(self, t: Translator) -> list[str]:
        """The names of the path's terms."""
        return self.design.encoder.labels(preparation_of(self.path.training).columns, t)

    def final_terms(self, t: Translator) -> list[str]:
        return self.design.encoder.labels(preparation_of(self.final_training).columns, t)

    @cached_property
    def strength(self) -> np.ndarray:
        """What ranks the terms on every chart: their size at the best λ, then along the whole path."""
        size = np.abs(self.path.standardized)
        return size[self.validation.best] + 1e-3 * size.mean(axis=0)

    @property
    def final_strength(self) -> np.ndarray:
        """The same for the final model's terms. One that only it has comes last."""
        by_column = np.zeros(self.design.encoder.width)
        by_column[preparation_of(self.path.training).columns] = self.strength
        return by_column[preparation_of(self.final_training).columns]

    @property
    def train_rows(self) -> int:
        return int(self.blocks.counts[:-1].sum())

    @property
    def test_rows(self) -> int:
        return int(self.blocks.counts[-1])

    @property
    def rows_used(self) -> int:
        return self.train_rows + self.test_rows

    @property
    def final_rows(self) -> int:
        return self.rows_used if self.refits else self.train_rows

    @property
    def refits(self) -> bool:
        """Whether the final model takes in the test rows."""
        return self.test_rows > 0 and self.settings.refit and self.settings.split_column is None

    @property
    def final_blocks(self) -> np.ndarray:
        """For each block, 1 if the final model rests on it."""
        return np.append(np.ones(len(self.blocks.counts) - 1), self.refits)

    @cached_property
    def final_training(self) -> Training:
        return self.blocks.train(self.final_blocks) if self.refits else self.path.training

    @cached_property
    def inference(self) -> Inference:
        """Least squares on the final rows, without sign limits, whatever the model."""
        training = self.final_training
        if self.settings.positive:
            training = self.blocks.with_objective(replace(self.blocks.objective, positive=False)).train(
                self.final_blocks
            )
        fit = infer(training)
        if (
            self.rows_used * self.design.width > MOST_CELLS_POLISHED
            or self.settings.weights
            or fit.dependent.any()
        ):
            return fit
        rows = collect(self.source, self.design)
        prepared = preparation_of(training).apply(rows.encoded[self.final_blocks[rows.placement.block] > 0])
        return polish(fit, prepared[:, :-1], prepared[:, -1])

    @cached_property
    def train_error(self) -> np.ndarray:
        """(L,)"""
        return self.path.training.problem.mean_squared_error(self.path.standardized)

    @cached_property
    def test_error(self) -> np.ndarray | None:
        """(L,)"""
        return self.error_on_test_rows(self.path.standardized)

    def error_on_test_rows(self, solutions: np.ndarray) -> np.ndarray | None:
        test_block = self.design.split.test_block
        return self.blocks.errors(test_block, self.path.training, solutions)[0] if self.test_rows else None

    @cached_property
    def variance(self) -> Errors:
        """Of the target, so that R² = 1 − error / variance. NaN where the rows have none."""
        train, test = self.path.training.problem.target_deviation**2 or np.nan, None
        if self.test_rows:
            rows = self.blocks.block(self.design.split.test_block)
            test = float(rows.squares()[-1] / rows.weight) or np.nan
        return Errors(train, test, train)

    @cached_property
    def shown(self) -> ShownRows:
        rows = collect(self.source, self.design, MOST_ROWS_SHOWN)
        terms = preparation_of(self.path.training).apply(rows.encoded)[:, :-1]
        is_test = rows.placement.block == self.design.split.test_block
        return ShownRows(terms, rows.target, is_test, rows.placement.number)

    @cached_property
    def least_squares(self) -> "Result | None":
        """None for a table so large both ways that this would take far longer than the path."""
        is_quick = min(self.train_rows, self.path.training.problem.terms) <= LARGEST_SIDE_SHOW
        return self.at(0.0) if is_quick or self.settings.model == "ols" else None

    @cached_property
    def result(self) -> "Result":
        """At the λ of the settings."""
        return self.at(self.settings.lambda_)

    def at(self, lambda_: float | str) -> "Result":
        """At "min", at "1se", or solved at exactly this number."""
        if self.settings.model == "ols":
            lambda_ = 0.0
        elif isinstance(lambda_, str):
            lambda_ = self.validation.lambda_min if lambda_ == "min" else self.validation.lambda_1se
        return Result(self, float(lambda_))

    @cached_property
    def notices(self) -> list[Notice]:
        """The most important first."""
        from regression_core.analysis.notices import notices_of

        return notices_of(self)


@dataclass(frozen=True, eq=False)
class Result:
    """Each part is solved when it is first asked for. Off the grid, `errors` solves every fold."""

    analysis: Analysis = field(repr=False)
    lambda_: float

    @cached_property
    def fit(self) -> Fit:
        return self.analysis.path.at(self.lambda_)

    @cached_property
    def final(self) -> Fit:
        analysis = self.analysis
        if self.lambda_ == 0 and not analysis.settings.positive:
            return analysis.inference
        return (
            solve_at(analysis.final_training, analysis.path.l1_ratio, self.lambda_)
            if analysis.refits
            else self.fit
        )

    @cached_property
    def model(self) -> "Model":
        """The final model by itself, to predict with and to save."""
        from regression_core.analysis.final_model import final_model

        return final_model(self)

    @property
    def notices(self) -> list[Notice]:
        """Those of the analysis, after any about this λ."""
        short = Notice(Message("fit.not_converged", count=1), Importance.WARNING)
        return [short] * (not (self.fit.converged and self.final.converged)) + self.analysis.notices

    @property
    def train_error(self) -> float:
        return float(self.analysis.path.training.problem.mean_squared_error(self.fit.standardized))

    @property
    def test_error(self) -> float | None:
        error = self.analysis.error_on_test_rows(self.fit.standardized[None])
        return None if error is None else float(error[0])

    @cached_property
    def cv_error(self) -> tuple[float, float]:
        """With its standard error."""
        analysis, path = self.analysis, self.analysis.path
        validation = analysis.validation
        if self.lambda_ not in path.lambdas:
            lambdas = np.array([self.lambda_])
            validation = validate(analysis.blocks, path.training, analysis.folds, path.l1_ratio, lambdas)
        index = int((validation.path.lambdas == self.lambda_).argmax())
        return float(validation.mean_error[index]), float(validation.std_error[index])

    @property
    def errors(self) -> Errors:
        return Errors(self.train_error, self.test_error, self.cv_error[0])

    @property
    def r_squared(self) -> Errors:
        errors, variance = self.errors, self.analysis.variance
        test = None if errors.test is None or variance.test is None else 1 - errors.test / variance.test
        return Errors(1 - errors.train / variance.train, test, 1 - errors.cv / variance.cv)


def preparation_of(training: Training) -> Preparation:
    assert training.preparation is not None
    return training.preparation
