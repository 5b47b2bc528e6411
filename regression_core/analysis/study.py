"""What was fitted, and on which rows. Every derived result starts from a `Study`.

By default there is one model, on all rows. With fixed test rows, the path and its errors rest on the training
rows, and the final model is refitted on all: it has its own terms, since more rows may support more levels.
Errors are those of the log if the target is logged.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from regression_core.analysis.folds import last_value_errors
from regression_core.analysis.separation import has_too_many_terms
from regression_core.design.design import Design
from regression_core.design.outcome import target_label
from regression_core.design.roles import Roles
from regression_core.design.rows import collect
from regression_core.design.settings import CRITERIA, Settings
from regression_core.design.source import Source
from regression_core.families.binomial import BinomialTraining
from regression_core.families.choice import AnyFamily, AnyTraining
from regression_core.families.family import Family, Traits
from regression_core.families.gaussian import GaussianTraining
from regression_core.limits import LARGEST_DECOMPOSED
from regression_core.locales import Message, Translator
from regression_core.matrix import PREDICTORS
from regression_core.models.criteria import criterion
from regression_core.models.least_squares import Inference, infer, least_squares
from regression_core.models.logistic import LogisticInference, infer_logistic
from regression_core.models.path import Path, solve_path
from regression_core.models.penalties import PENALTIES
from regression_core.models.training import most_unpenalised
from regression_core.models.validation import CrossValidation, Fold, beats
from regression_core.once import once, once_for_all_models

MOST_ROWS_SHOWN = 2000
MOST_WORK_UNPENALISED = 5e9  # rows × terms², past which a logistic fit without a penalty is the slow part
# Under these settings every term is centred, standardised and penalised alike, as ridge's K assumes.
TEXTBOOK = {"standardize": True, "intercept": True, "positive": False, "unpenalised": ()}


@dataclass(frozen=True)
class ShownRows:
    """Every used row or, past `MOST_ROWS_SHOWN`, a fixed random sample of them, in the table's order."""

    terms: Any  # (n, p): the path's terms, in their own units. They are sparse if the design is.
    target: np.ndarray
    is_test: np.ndarray
    number: np.ndarray  # in the table, from 1
    block: np.ndarray
    encoded: Any  # as each fold prepares them for itself


@dataclass(frozen=True, eq=False)
class Study:
    source: Source = field(repr=False)
    settings: Settings
    roles: Roles = field(repr=False)
    design: Design = field(repr=False)
    family: AnyFamily = field(repr=False)
    training: AnyTraining = field(repr=False)
    folds: list[Fold[AnyFamily]] = field(repr=False)
    validation: CrossValidation = field(repr=False)

    @property
    def path(self) -> Path:
        """The fits on the training rows."""
        return self.validation.path

    @property
    def target(self) -> str:
        """The column that is predicted."""
        return self.design.target

    @property
    def features(self) -> list[str]:
        """The table's columns that are in use."""
        return self.roles.features

    @property
    def traits(self) -> Traits:
        return self.family.traits

    def offers(self, part: str) -> bool:
        """Whether this part of the product applies to the family."""
        return part in self.traits.offers

    def words(self, t: Translator) -> Translator:
        """The same language, with the family's own words."""
        return replace(t, family=self.traits.name)

    @property
    def has_lambda(self) -> bool:
        """Whether the model is penalised. If it is not, the path is the single point λ = 0."""
        return PENALTIES[self.settings.model].has_lambda

    @property
    def selects(self) -> bool:
        """Whether the penalty can drop terms."""
        return self.path.l1_ratio > 0

    @property
    def only_shrinks(self) -> bool:
        return self.has_lambda and not self.selects

    @property
    def is_textbook(self) -> bool:
        return all(getattr(self.settings, name) == value for name, value in TEXTBOOK.items())

    @property
    def can_decompose(self) -> bool:
        """Whether the eigenvalues of the terms, and all that rests on them, can be had quickly."""
        terms = self.training.moments.deviation
        size = len(terms) if self.design.sparsity else min(self.train_rows, len(terms))
        return bool(terms.any()) and size <= LARGEST_DECOMPOSED

    @property
    def has_least_squares(self) -> bool:
        """Whether the fit without a penalty is the model, or is quick enough to be shown beside it."""
        if isinstance(self.training, BinomialTraining) and self.has_lambda:
            is_quick = self.train_rows * len(self.training.varies) ** 2 <= MOST_WORK_UNPENALISED
            is_quick &= len(self.training.varies) <= most_unpenalised(self.family)
            return is_quick and not has_too_many_terms(self.training)
        return self.can_decompose or not self.has_lambda

    @property
    def first_folds(self) -> list[Fold[AnyFamily]]:
        """The first repeat's, whose blocks are the split's own."""
        return [fold for fold in self.folds if fold.repeat == 0]

    @property
    def fold_count(self) -> int:
        return len(self.first_folds)

    @property
    def repeats(self) -> int:
        return self.folds[-1].repeat + 1

    @property
    def split_name(self) -> Message:
        split, counts = self.design.split, {"folds": self.fold_count, "count": self.repeats}
        if self.test_rows:
            return Message(f"explore.split_fixed_{split.kind}", count=self.test_rows)
        if split.kind == "random" and self.fold_count == self.train_rows:
            return Message("explore.split_each")
        return Message(f"explore.split_{split.kind if split.originals is None else 'copies'}", **counts)

    @property
    def split_in_words(self) -> Message:
        key = "explore.rests_on_training" if self.test_rows else "explore.rests_on_all"
        return Message(key, count=self.train_rows, split=self.split_name, seed=str(self.settings.seed))

    @property
    @once
    def last_value_errors(self) -> np.ndarray | None:
        """For a series, each fold's error in repeating its last known value."""
        has_baseline = self.design.split.is_series and self.offers("last_value")
        return last_value_errors(self.source, self.design, self.folds) if has_baseline else None

    @property
    def unbeaten_baseline(self) -> str | None:
        """The baseline, "last" or "mean", that the best λ does no better than, within noise."""
        if self.last_value_errors is not None and not beats(self.validation, self.last_value_errors):
            return "last"
        return None if self.validation.beats_the_mean else "mean"

    def target_label(self, t: Translator) -> str:
        return target_label(self.target, self.settings.log_target, self.roles.outcome, t)

    @once
    def terms(self, t: Translator) -> list[str]:
        """The names of the path's terms."""
        return self.design.encoder.labels(self.training.preparation.named_after, t)

    @once
    def final_terms(self, t: Translator) -> list[str]:
        return self.design.encoder.labels(self.final_training.preparation.named_after, t)

    @cached_property
    def fitted_strength(self) -> np.ndarray:
        """The terms' size at the best λ and, to break ties, along the whole path."""
        size = np.abs(self.path.per_sd)
        return size[self.validation.best] + 1e-3 * size.mean(axis=0)

    @cached_property
    def strength(self) -> np.ndarray:
        """What ranks the terms on every chart. A simulation's true terms come first, and so are named."""
        is_true = 0 if self.truth is None else self.truth != 0
        return self.fitted_strength + is_true * (1 + self.fitted_strength.max())

    @cached_property
    def truth(self) -> np.ndarray | None:
        """Of a simulated sample whose columns are used as they were made: each term's true coefficient."""
        truth, settings = self.source.table.truth, self.settings
        is_changed = settings.log_target or settings.log or settings.log1p or settings.categories
        if not truth or self.target != "y" or is_changed:
            return None
        return np.array([truth.get(name, 0.0) for name in self.terms(Translator())])

    @property
    def final_strength(self) -> np.ndarray:
        """The same for the final model's terms. A term that the path lacks comes last."""
        by_column = np.zeros(self.design.encoder.width)
        by_column[self.training.preparation.named_after] = self.strength
        return by_column[self.final_training.preparation.named_after]

    @property
    def train_rows(self) -> int:
        """How many rows the path rests on."""
        return self.training.moments.rows

    @property
    def test_rows(self) -> int:
        """How many rows were set aside."""
        return int(self.family.linear.blocks.counts[self.design.split.test_block])

    @property
    def rows_used(self) -> int:
        return self.train_rows + self.test_rows

    @property
    def left_out(self) -> list[str]:
        """The numbers of the rows that the user left out."""
        return [
            str(row)
            for row in sorted(set(self.settings.leave_out))
            if row <= self.design.split.row_starts[-1]
        ]

    @property
    def pooled_features(self) -> list[str]:
        """Those in which the final model has pooled some levels."""
        encoder, term_of = self.design.encoder, self.final_training.preparation.term_of
        lasts = zip(encoder.groups, (encoder.starts[1:] - 1).tolist(), strict=True)
        pooled = {
            group[0].column
            for group, last in lasts
            if len(group) == 1 and group[0].has_other and term_of[last] >= 0
        }
        return [name for name in self.features if name in pooled or self.design.learner.scarce.get(name)]

    @property
    def final_rows(self) -> int:
        return self.rows_used if self.refits else self.train_rows

    @property
    def refits(self) -> bool:
        """Whether the final model takes in the test rows."""
        return self.test_rows > 0 and self.settings.refit and self.settings.split_column is None

    @property
    def final_times(self) -> np.ndarray:
        """For each block, 1 if the final model rests on it, and otherwise 0."""
        return self.design.split.times(with_test_rows=self.refits)

    @property
    @once
    def final_training(self) -> AnyTraining:
        return self.family.train(self.final_times) if self.refits else self.training

    @property
    @once
    def final_path(self) -> Path:
        """The final rows, solved at the λs of the path."""
        return solve_path(self.final_training, self.path.method, self.path.lambdas)

    @property
    @once
    def textbook_training(self) -> GaussianTraining:
        """The final rows with every term centred and standardised, whatever the model was told."""
        return (
            self.final_training.linear
            if self.is_textbook
            else self.family.linear.textbook().train(self.final_times)
        )

    @property
    @once
    def inference(self) -> Inference:
        """Least squares on the final rows, whatever the model and the family."""
        return least_squares(self.family.linear, self.final_training.linear, self.final_times)

    @property
    @once
    def unpenalised(self) -> Inference | LogisticInference:
        """The family's own fit of the final rows, without a penalty or sign limits."""
        training = self.final_training
        if not isinstance(training, BinomialTraining):
            return self.inference
        return infer_logistic(training, infer(self.textbook_training).vif)

    def solve_ahead(self, folds: list[Fold[AnyFamily]], lambdas: np.ndarray) -> None:
        self.path.method.solve_ahead(
            self.family, lambda: (fold.family.train(fold.times) for fold in folds), lambdas
        )

    def errors_along(self, validation: CrossValidation) -> dict[str, np.ndarray]:
        """The error at each λ, on the rows called "train", "test" (if there are any) and "cv"."""
        kept = vars(validation)  # A logistic error is too dear to be computed twice.
        if "_errors" not in kept:
            errors = {"train": self.training.error(validation.path)}
            if self.test_rows:
                errors["test"] = self.score_on_test_rows(validation.path)[0]
            kept["_errors"] = errors | {"cv": validation.mean_error}
        return kept["_errors"]

    def score_on_test_rows(self, path: Path) -> tuple[np.ndarray, float]:
        """The error at each λ, and that of the model without terms."""
        family: Family = self.family
        return family.score(self.training, self.design.split.test_block, path)

    def explained(self, error: np.ndarray | float, rows: str) -> np.ndarray:
        """R² for this MSE. Test rows are judged by their own variance, and others by the training rows'."""
        variance = self.training.moments.target_deviation**2
        if rows == "test" and self.test_rows:
            variance = self.family.linear.blocks.block(self.design.split.test_block).target_variance
        return 1 - np.asarray(error) / (variance or np.nan)

    def unexplained(self, path: Path) -> np.ndarray:
        """The share of the loss without terms that is left on the training rows. It is 1 − R², if any is."""
        whole = self.training.null_error if self.roles.outcome else self.training.moments.target_deviation**2
        return self.training.error(path) / whole

    @once
    def lambda_by(self, rule: str) -> float:
        """The λ that a rule chooses. The criteria choose among the path's, on the training rows."""
        if rule not in CRITERIA:
            return self.validation.lambda_min if rule == "min" else self.validation.lambda_1se
        path, errors = self.path, self.errors_along(self.validation)["train"]
        if path.method.gamma < 1:
            # Only the lasso's own shrinkage pays for its search, so that its terms count its freedom.
            errors = self.training.error(self.training.fit(path.lambdas, 1.0))
        return float(
            path.lambdas[criterion(rule, self.training, errors, self.sizes(path), self.selects).argmin()]
        )

    def sizes(self, path: Path) -> np.ndarray:
        """How large the model is at each λ: its number of terms or, for ridge, its degrees of freedom."""
        if self.only_shrinks:
            return self.training.degrees_of_freedom(path.lambdas)
        return np.count_nonzero(path.coef, axis=1)

    @property
    @once_for_all_models
    def shown(self) -> ShownRows:
        rows = collect(self.source, self.design, MOST_ROWS_SHOWN)
        terms = self.training.preparation.apply(rows.encoded)[:, PREDICTORS]
        is_test = rows.placement.block == self.design.split.test_block
        return ShownRows(
            terms, rows.target, is_test, rows.placement.number, rows.placement.block, rows.encoded
        )
