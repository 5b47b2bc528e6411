"""A whole analysis, and what it says at one λ. Moving λ computes no new path."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from regression_core.analysis.coefficients import coefficients_of
from regression_core.analysis.final_model import final_model
from regression_core.analysis.measures import allowance_for, measured
from regression_core.analysis.model import Model
from regression_core.analysis.notices import notices_of
from regression_core.analysis.separation import require_estimates, separating_columns
from regression_core.analysis.study import Study
from regression_core.errors import InputError
from regression_core.locales import Message, Translator
from regression_core.models.path import Fit, Path, fit_of, one_point, solve_at
from regression_core.models.training import require_room_unpenalised
from regression_core.models.validation import CrossValidation, narrowed, validate
from regression_core.notices import Importance, Notice
from regression_core.once import once


@dataclass(frozen=True)
class Errors:
    """One figure on the training rows, on new rows, and by cross-validation."""

    train: float
    test: float  # of the test rows or, without any, `cv` with the allowance for the choice of λ
    cv: float


@dataclass(frozen=True, eq=False)
class Analysis(Study):
    """A table's whole path with its validation, as `analyse` gives it.

    It can be pickled. It holds the table's rows, which the saved `Model` does not.

    Attributes
    ----------
    result : Result
        At the λ of the settings.
    notices : list of Notice
        What was decided and noticed, the most important first. Each has a `message` and a `code`.
    path : Path
        The fits on the training rows.
    validation : CrossValidation
    settings : Settings
    target : str
    features : list of str
        The table's columns in use.
    train_rows, test_rows : int

    Examples
    --------
    >>> analysis = rc.analyse(pd.DataFrame({"x": [1, 2, 4, 7, 8], "y": [2, 5, 8, 15, 16]}))
    >>> analysis.target, analysis.features, analysis.train_rows
    ('y', ['x'], 5)
    """

    @cached_property
    def result(self) -> Result:
        """The result at the λ of the settings."""
        return self.at(self.settings.lambda_)

    def at(self, lambda_: float | str) -> Result:
        """Solve at another λ, without computing a new path.

        Parameters
        ----------
        lambda_ : float, "min", "1se", "aic" or "bic"
            A number is solved for exactly, on the grid or off it. Least squares is always at 0.

        Returns
        -------
        Result

        Examples
        --------
        >>> analysis = rc.analyse(pd.DataFrame({"x": [1, 2, 4, 7, 8], "y": [2, 5, 8, 15, 16]}))
        >>> analysis.at(100).final.coef
        array([0.])
        """
        replace(self.settings, lambda_=lambda_)  # This refuses whatever the settings would refuse.
        if not self.has_lambda:
            return Result(self, 0.0)
        if isinstance(lambda_, str):
            return Result(self, self.lambda_by(lambda_), lambda_)
        if lambda_ == 0:
            require_room_unpenalised(self.family, len(self.training.varies))
            require_estimates(self.design, self.training)
        return Result(self, float(lambda_))

    @cached_property
    def least_squares(self) -> Result | None:
        """The result at λ = 0, or None if it would be the slow part, or has no finite estimates."""
        return self.at(0.0) if self.has_least_squares and not self.separating_columns else None

    @cached_property
    def separating_columns(self) -> list[str]:
        """Columns that together tell a yes/no target in every training row."""
        return separating_columns(self.design, self.training, in_full=self.has_least_squares)

    @property
    @once
    def notices(self) -> list[Notice]:
        """What was decided and noticed, the most important first."""
        return notices_of(self)


@dataclass(frozen=True, eq=False)
class Result:
    """An analysis at one λ. Each part is computed when it is first asked for, and once.

    It can be pickled, and takes its analysis along.

    Attributes
    ----------
    lambda_ : float
    coefficients : DataFrame
        The final model, with a row for the intercept, if it has one, and for each term. The columns are
        `term`; `estimate`, in the columns' own units; `per_sd`, the change in the target for one standard
        deviation of the term; and `beta`, which is `per_sd` in standard deviations of the target.
        For a yes/no target these are in log-odds, and `odds_ratio` and `odds_ratio_per_sd` are added.
    fit, final : Fit
        The fit on the training rows, and the final model. They differ only if test rows were set aside.
    errors, r_squared : Errors
        The mean squared error and R² of `fit`, each as `train`, `test` and `cv`. Without test rows, `test`
        is what to expect on new rows: `cv`, with an allowance if λ was chosen from the data.
        For a yes/no target the error is the mean deviance, and `measure` gives the AUC.
    model : Model
        The final model by itself, to predict with and to save.
    notices : list of Notice
    analysis : Analysis

    Examples
    --------
    >>> table = pd.DataFrame({"x": [1, 2, 4, 7, 8], "y": [2, 5, 8, 15, 16]})
    >>> rc.analyse(table, model="ols").result.coefficients.round(2)
              term  estimate  per_sd  beta
    0  (intercept)      0.38     NaN   NaN
    1            x      2.01    5.47   1.0
    """

    analysis: Analysis = field(repr=False)
    lambda_: float
    rule: str | None = None  # its name, if λ was chosen from the data

    @property
    @once
    def point(self) -> Path:
        """The training rows' path at this λ alone."""
        path = one_point(self.analysis.path, self.lambda_)
        return replace(path, names=tuple(self.analysis.terms(Translator())))

    @cached_property
    def fit(self) -> Fit:
        """The fit on the training rows."""
        return fit_of(self.point)

    @property
    @once
    def final(self) -> Fit:
        """The final model's fit."""
        analysis, final = self.analysis, self.fit
        if self.lambda_ == 0 and not analysis.settings.positive:
            final = analysis.unpenalised
        elif analysis.refits:
            final = solve_at(analysis.final_training, analysis.path.method, self.lambda_)
        return replace(final, names=tuple(analysis.final_terms(Translator())))

    @property
    def coefficients(self) -> pd.DataFrame:
        """The final model as a table: `term`, `estimate`, `per_sd` and `beta`."""
        return coefficients_of(self.analysis, self.final, self.analysis.settings.intercept)

    @property
    @once
    def model(self) -> Model:
        """The final model by itself, to predict with and to save."""
        return final_model(self.analysis, self.fit, self.final)

    @property
    def converged(self) -> bool:
        """Whether both fits met the optimality conditions."""
        return self.fit.converged and self.final.converged

    @property
    def notices(self) -> list[Notice]:
        """The analysis's notices, after any about this λ."""
        short = Notice(Message("fit.not_converged", count=1), Importance.WARNING)
        return list(self.analysis.notices) if self.converged else [short, *self.analysis.notices]

    @property
    @once
    def validation(self) -> CrossValidation:
        """The cross-validation at this λ alone. Off the grid, every fold is solved for it."""
        analysis, path = self.analysis, self.point
        if len(on_grid := np.flatnonzero(analysis.path.lambdas == self.lambda_)):
            return narrowed(analysis.validation, on_grid[:1])
        found = validate(analysis.training, analysis.folds, path.method, path.lambdas)
        return replace(found, path=path)

    @property
    @once
    def errors(self) -> Errors:
        """The mean squared errors, or the mean deviances, of the fit on the training rows."""
        return self.measure(self.analysis.traits.loss)

    @property
    def r_squared(self) -> Errors:
        """R² of the fit on the training rows. For a yes/no target it is that of the chances."""
        return self.measure("r2")

    @once
    def measure(self, name: str) -> Errors:
        """Judge the fit on the training rows by one measure.

        Parameters
        ----------
        name : {"mse", "rmse", "r2", "deviance", "auc", "brier", "error_rate"}
            The last four are for a yes/no target, whose "mse" is its Brier score.

        Returns
        -------
        Errors

        Examples
        --------
        >>> table = pd.DataFrame({"dose": [1, 5, 2, 7, 3, 4, 8, 6], "cured": [0, 0, 0, 1, 0, 1, 1, 1]})
        >>> rc.analyse(table, target="cured", model="ols").result.measure("auc").train
        0.9375
        """
        analysis = self.analysis
        if name not in (allowed := list(dict.fromkeys(["mse", "rmse", "r2", *analysis.traits.listed]))):
            raise InputError("setting.not_one_of", name="name", allowed=allowed, value=str(name))
        found = measured(analysis, self.validation, name)
        figures = dict(found.figures)
        if "test" not in figures:
            figures["test"] = figures["cv"] + (allowance_for(analysis, name, self.rule) if self.rule else 0)
        return Errors(**{rows: float(found.convert(figure, rows)[0]) for rows, figure in figures.items()})
