"""The final model on its own: all that predicting needs, and no row of the data."""

import os
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from regression_core.analysis.chances import chances_of
from regression_core.analysis.model_file import pack, unpack
from regression_core.design.amendments import with_stand_ins
from regression_core.design.encoding import Encoder, Factor, Filler, as_csr
from regression_core.design.outcome import Outcome, target_label
from regression_core.errors import InputError
from regression_core.files import write_atomically
from regression_core.limits import MAX_TERMS
from regression_core.locales import Translator
from regression_core.matrix import as_dense, centred_product
from regression_core.models.least_squares import t_quantile
from regression_core.reading.new_rows import frame_like
from regression_core.reading.recipe import ColumnRecipe, Recipe
from regression_core.records import from_record

LEVELS = range(50, 100)  # the intervals on offer, in per cent
CELLS_PER_SLICE = 2**22
_BY_VALUE_COLUMN = ("term_of", "fill", "lowest", "highest")
_BY_TERM = ("named_after", "centre", "coef")


@dataclass(frozen=True)
class ExactInterval:
    """Least squares: ± t·σ·sqrt(1 + leverage)."""

    residual_variance: float
    residual_df: float
    base_leverage: float  # 1/n with an intercept
    covariance_root: np.ndarray


@dataclass(frozen=True, eq=False)
class Model:
    """The final model by itself. It holds all that predicting needs, and no row of the data.

    Attributes
    ----------
    target : str
    family : {"gaussian", "binomial"}
    threshold : float
        For a yes/no target, the chance from which a row is predicted to be a yes.
    kind : {"lasso", "ridge", "elastic-net", "ols", "relaxed-lasso", "adaptive-lasso"}
    lambda_, l1_ratio, intercept : float
    coef : ndarray of shape (terms,)
    rows : int
        How many rows it was fitted on.
    needed : list of str
        The columns that a new table must have.

    Examples
    --------
    >>> rc.analyse(pd.DataFrame({"x": [1, 2, 4, 7], "y": [2, 5, 8, 15]})).result.model.needed
    ['x']
    """

    target: str
    log_target: bool
    kind: str
    lambda_: float
    l1_ratio: float
    rows: int
    data_digest: str
    settings: dict[str, Any]
    recipe: Recipe  # of the features alone
    encoder: Encoder
    # For each of the encoder's value columns:
    term_of: np.ndarray
    fill: np.ndarray
    lowest: np.ndarray
    highest: np.ndarray
    # For each term:
    named_after: np.ndarray
    centre: np.ndarray
    coef: np.ndarray
    intercept: float
    interval: ExactInterval | np.ndarray  # or a half-width for each of LEVELS
    # Those half-widths are multiplied by the noise, which is interpolated between these predictions.
    noise_at: tuple[float, ...] = ()
    noise: tuple[float, ...] = ()
    smearing: float | None = None  # for a logged target: its mean over its median
    target_recipe: ColumnRecipe | None = None
    outcome: Outcome | None = None  # for a yes/no target, which has no intervals
    threshold: float = 0.5

    @property
    def family(self) -> str:
        """It is "binomial" for a yes/no target, and otherwise "gaussian"."""
        return "gaussian" if self.outcome is None else "binomial"

    def label(self, t: Translator) -> str:
        """What is fitted: the target, its log, or its event."""
        return target_label(self.target, self.log_target, self.outcome, t)

    def terms(self, t: Translator) -> list[str]:
        """The terms' names, in the translator's language."""
        return self.encoder.labels(self.named_after, t)

    @property
    def strengths(self) -> np.ndarray:
        """For each term, a bound on its effect per standard deviation."""
        room = (self.highest[self.named_after] - self.centre) * (self.centre - self.lowest[self.named_after])
        return np.abs(self.coef) * np.sqrt(np.abs(room))

    @property
    def needed(self) -> list[str]:
        """The features that a prediction depends on, the strongest first."""
        order = np.argsort(-self.strengths, kind="stable")
        used = self.named_after[
            order if isinstance(self.interval, ExactInterval) else order[self.coef[order] != 0]
        ]
        return self.encoder.columns_behind(used)

    def levels(self, name: str) -> tuple[str, ...]:
        """The levels of a feature. One that is not a category has none."""
        return self._main_factors[name][0].levels

    def typical_row(self) -> dict[str, Any]:
        """Each feature at its mean, or at its most frequent level."""
        row: dict[str, Any] = {}
        for name, (factor, start) in self._main_factors.items():
            mean = float(self.fill[start])
            if factor.is_categorical:
                shares = self.fill[start : start + len(factor.levels)]
                row[name] = factor.levels[shares.argmax()] if factor.levels else None
            elif factor.transform == "days":
                row[name] = pd.Timestamp(round(factor.origin + mean), unit="D")
            else:
                looks_whole = self.lowest[start] % 1 == self.highest[start] % 1 == 0
                mean = {"log": np.exp, "log1p": np.expm1}.get(factor.transform, float)(mean)
                row[name] = float(round(mean) if looks_whole else f"{mean:.4g}")
        return row

    @cached_property
    def _main_factors(self) -> dict[str, tuple[Factor, int]]:
        """Each feature's own factor, which comes before all that is derived from it, and its first column."""
        found: dict[str, tuple[Factor, int]] = {}
        for group, start in zip(self.encoder.groups, self.encoder.starts.tolist(), strict=False):
            found.setdefault(group[0].column, (group[0], start))
        return found

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as JSON, whole or not at all.

        Parameters
        ----------
        path : path

        Returns
        -------
        None

        Examples
        --------
        >>> rc.analyse(pd.DataFrame({"x": [1, 2, 4, 7], "y": [2, 5, 8, 15]})).result.model.save("model.json")
        """
        write_atomically(path, pack(self))

    def predict(self, table: pd.DataFrame, level: int = 95) -> pd.DataFrame:
        """Predict new rows, with intervals.

        Parameters
        ----------
        table : DataFrame
            Columns are matched by name, and others are ignored.
        level : int, default 95
            The intervals' coverage in per cent, from 50 to 99.

        Returns
        -------
        DataFrame
            It has the table's index. `prediction`, `lower` and `upper` are in the target's own units.
            `outside_range`, `unseen_level` and `filled` flag the rows that deserve less trust.
            With a logged target, `prediction` is the median, and `mean` is added. For a yes/no target it
            is the chance of the event, and `predicted`, the outcome by `threshold`, replaces the interval.

        Examples
        --------
        >>> table = pd.DataFrame({"x": [1, 2, 4, 7], "y": [2, 5, 8, 15]})
        >>> model = rc.analyse(table, model="ols").result.model
        >>> model.predict(pd.DataFrame({"x": [3, 10]}))[["prediction", "outside_range"]].round(1)
           prediction  outside_range
        0         6.5          False
        1        21.1           True
        """
        return self.flagged(table, level).drop(columns="farthest")

    def flagged(self, table: pd.DataFrame, level: int) -> pd.DataFrame:
        """As `predict`, with `farthest`: the feature that is farthest outside its training range, if any."""
        if level not in LEVELS:
            raise InputError(
                "setting.not_whole_between", name="level", low=LEVELS[0], high=LEVELS[-1], value=str(level)
            )
        frame = self.conformed(table)
        encoder = self.encoder
        is_narrow = encoder.centred_groups is not None and not isinstance(self.interval, ExactInterval)
        length = max(CELLS_PER_SLICE // (len(encoder.groups) if is_narrow else encoder.width), 1)
        parts = [
            self._predict(frame.iloc[start : start + length], level)
            for start in range(0, len(frame) or 1, length)
        ]
        return pd.concat(parts).set_axis(table.index)

    def contributions(self, table: pd.DataFrame) -> np.ndarray:
        """How far each term moves each row's prediction from that of the average row, as (n, terms)."""
        terms = self._terms(*self._entries(self.conformed(table)))
        return (as_dense(terms) - self.centre) * self.coef

    def _entries(self, frame: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Value columns, and each row's values in them. Of many dummies, only the row's own are given."""
        if self.encoder.centred_groups is None:
            return np.arange(self.encoder.width), self.encoder.values(frame)
        return Filler(self.encoder, frame).entries(slice(None))

    def _terms(self, columns: np.ndarray, values: np.ndarray) -> Any:
        filled = np.where(np.isnan(values), self.fill[columns], values)
        if self.encoder.centred_groups is not None:
            places = self.term_of[columns]
            return as_csr(places.clip(0), np.where(places < 0, 0, filled), len(self.coef))
        terms = filled[:, self.named_after]
        for pooled in np.setdiff1d(np.flatnonzero(self.term_of >= 0), self.named_after):
            terms[:, self.term_of[pooled]] += filled[:, pooled]
        return terms

    def _predict(self, frame: pd.DataFrame, level: int) -> pd.DataFrame:
        columns, values = self._entries(frame)
        values[np.isinf(values)] = np.nan  # It is flagged as filled, so that one cell does not cost the file.
        terms = self._terms(columns, values)
        links = terms @ self.coef + self.intercept
        found = (
            self._amounts(links, terms, level) if self.outcome is None else self._chances(links, self.outcome)
        )
        matters = np.append(self.coef != 0, False)[self.term_of]
        is_amount = np.repeat(
            [not any(f.is_categorical or f.transform == "mark" for f in g) for g in self.encoder.groups],
            np.diff(self.encoder.starts),
        )
        is_beyond = (values < self.lowest[columns]) | (values > self.highest[columns])
        is_beyond &= (matters & is_amount)[columns]
        outside, farthest = is_beyond.any(axis=1), np.full(len(frame), "", object)
        if outside.any():
            of_row = np.broadcast_to(columns, values.shape)[outside]
            farthest[outside] = self._farthest(of_row, values[outside], is_beyond[outside])
        filled = (np.isnan(values) & matters[columns]).any(axis=1)
        unseen = self.unseen_levels(frame).to_numpy(bool).any(axis=1)
        found = found.assign(outside_range=outside, unseen_level=unseen, filled=filled, farthest=farthest)
        return found if self.smearing is None else found.assign(mean=found["prediction"] * self.smearing)

    def _farthest(self, columns: np.ndarray, values: np.ndarray, is_beyond: np.ndarray) -> np.ndarray:
        middle, width = (self.highest + self.lowest) / 2, self.highest - self.lowest
        distances = np.where(is_beyond, np.abs(values - middle[columns]) / width[columns].clip(1e-100), -1)
        worst = columns[np.arange(len(columns)), distances.argmax(axis=1)]
        names = np.array([group[0].column for group in self.encoder.groups], object)
        return names[self.encoder.group_of(worst)]

    def _chances(self, links: np.ndarray, outcome: Outcome) -> pd.DataFrame:
        chances, answers = chances_of(links), [outcome.other_label(Translator()), outcome.event]
        predicted = np.array(answers, object)[(chances >= self.threshold).astype(int)]
        return pd.DataFrame({"prediction": chances, "predicted": predicted})

    def _amounts(self, prediction: np.ndarray, terms: Any, level: int) -> pd.DataFrame:
        if isinstance(self.interval, ExactInterval):
            exact = self.interval
            origin = self.centre if exact.base_leverage else 0 * self.centre
            scores = centred_product(terms, origin, exact.covariance_root.T)
            leverage = exact.base_leverage + np.square(scores).sum(axis=1)
            half_width = t_quantile(level / 100, exact.residual_df) * np.sqrt(
                exact.residual_variance * (1 + leverage)
            )
        else:
            half_width = self.interval[LEVELS.index(level)]
            half_width *= np.interp(prediction, self.noise_at, self.noise) if self.noise else 1
        bounds = np.array([prediction, prediction - half_width, prediction + half_width])
        if self.log_target:
            with np.errstate(over="ignore"):
                bounds = np.exp(bounds)
        return pd.DataFrame(bounds.T, columns=["prediction", "lower", "upper"])

    def unseen_levels(self, frame: pd.DataFrame) -> pd.DataFrame:
        """For each category of a `conformed` table, which rows have a level that is unseen or rare."""
        unseen: dict[str, np.ndarray] = {}
        for index in np.flatnonzero(~self.encoder.is_plain).tolist():
            factor, *others = self.encoder.groups[index]
            if factor.is_categorical and not others and factor.column not in frame.attrs["absent"]:
                start = self.encoder.starts[index]
                seen = np.append(self.highest[start : start + factor.width] > 0, False)
                seen[-2] &= not factor.has_other
                unseen[factor.column] = unseen.get(factor.column, False) | ~seen[factor.places(frame)]
        return pd.DataFrame(unseen, index=frame.index)

    def conformed(self, table: pd.DataFrame) -> pd.DataFrame:
        """The features, typed and spelt as in training. One that no prediction depends on may be absent."""
        frame, columns = frame_like(table, self.recipe), self.recipe.columns
        present = set(frame.columns.tolist())  # A frame is slow to say whether it has a column.
        if missing := [name for name in self.needed if name not in present]:
            raise InputError("predict.missing_columns", names=missing, count=len(missing))
        absent = [name for name in columns if name not in present]
        if absent:
            frame = frame.reindex(columns=[*frame.columns, *absent])
        for name in (name for name in absent if columns[name].kind == "date"):
            frame[name] = frame[name].astype("datetime64[us]")
        frame = with_stand_ins(frame, self.recipe)
        frame.attrs = {"absent": set(absent)}
        return frame


def load_model(file: str | os.PathLike[str] | bytes) -> Model:
    """Open a saved model. One that was edited or damaged, or is of a later version, is refused.

    Parameters
    ----------
    file : path or bytes

    Returns
    -------
    Model

    Examples
    --------
    >>> rc.analyse(pd.DataFrame({"x": [1, 2, 4, 7], "y": [2, 5, 8, 15]})).result.model.save("model.json")
    >>> rc.load_model("model.json").target
    'y'
    """
    body = unpack(file)
    with suppress(KeyError, TypeError, ValueError, IndexError, AttributeError, OverflowError):
        if _is_consistent(model := _model_from(body)):
            return model
    raise InputError("predict.damaged_model")


def _model_from(body: dict[str, Any]) -> Model:
    model = from_record(Model, body)
    return replace(model, term_of=model.term_of.astype(int), named_after=model.named_after.astype(int))


def _is_consistent(model: Model) -> bool:
    terms, interval = len(model.coef), model.interval
    return (
        model.encoder.width <= MAX_TERMS
        and all(getattr(model, name).shape == (model.encoder.width,) for name in _BY_VALUE_COLUMN)
        and all(getattr(model, name).shape == (terms,) for name in _BY_TERM)
        and np.array_equal(model.term_of[model.named_after], np.arange(terms))
        and 0 <= model.threshold <= 1
        and len(model.noise_at) == len(model.noise)
        and set(model.encoder.columns) == model.recipe.columns.keys()
        and (
            interval.covariance_root.shape[1] == terms
            if isinstance(interval, ExactInterval)
            else len(interval) == (len(LEVELS) if model.outcome is None else 0)
        )
    )
