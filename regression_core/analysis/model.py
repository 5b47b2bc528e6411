"""The final model on its own: all that predicting needs, and no row of the data."""

import os
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from regression_core.design.columns import Kind, kinds_of, respelt
from regression_core.design.encoding import Encoder, Factor
from regression_core.errors import InputError
from regression_core.locales import Translator
from regression_core.models.least_squares import t_quantile
from regression_core.reading import table_from_frame
from regression_core.reading.levels import merge_spellings

LEVELS = range(50, 100)  # the intervals on offer, in per cent
CELLS_PER_SLICE = 2**22


@dataclass(frozen=True)
class ExactInterval:
    """Least squares: ± t·σ·sqrt(1 + leverage)."""

    residual_variance: float
    residual_df: float
    base_leverage: float  # 1/n with an intercept
    covariance_root: np.ndarray


@dataclass(frozen=True)
class ReadingHabits:
    """How the training file was read, where a new file may be too short to show it."""

    day_first: bool | None
    missing: tuple[str, ...]
    keep_markers: tuple[str, ...]
    keep_codes: bool
    keep_spellings: bool
    missing_codes: dict[str, tuple[float, ...]]


@dataclass(frozen=True, eq=False)
class Model:
    target: str
    log_target: bool
    kind: str  # lasso, ridge, elastic-net or ols
    lambda_: float
    l1_ratio: float
    rows: int
    data_digest: str
    settings: dict[str, Any]
    reading: ReadingHabits
    kinds: dict[str, Kind]  # of the features, as they were read
    encoder: Encoder
    # For each of the encoder's value columns:
    term_of: np.ndarray
    fill: np.ndarray
    lowest: np.ndarray
    highest: np.ndarray
    # For each term:
    columns: np.ndarray
    centre: np.ndarray
    coef: np.ndarray
    intercept: float
    interval: ExactInterval | np.ndarray  # or a half-width for each of LEVELS

    def terms(self, t: Translator) -> list[str]:
        return self.encoder.labels(self.columns, t)

    @property
    def needed(self) -> list[str]:
        """The features that a prediction depends on, the strongest first."""
        room = (self.highest[self.columns] - self.centre) * (self.centre - self.lowest[self.columns])
        strength = np.abs(self.coef) * np.sqrt(np.abs(room))  # which bounds a standard deviation
        order = np.argsort(-strength, kind="stable")
        used = self.columns[
            order if isinstance(self.interval, ExactInterval) else order[self.coef[order] != 0]
        ]
        return self.encoder.columns_behind(used)

    def levels(self, name: str) -> tuple[str, ...]:
        """Empty for a feature that is not a category."""
        return self._main_factors[name][0].levels

    def typical_row(self) -> dict[str, Any]:
        """Each feature at its mean, or at its most frequent level."""
        row: dict[str, Any] = {}
        for name, (factor, start) in self._main_factors.items():
            mean = float(self.fill[start])
            if factor.is_categorical:
                row[name] = (
                    factor.levels[self.fill[start : start + len(factor.levels)].argmax()]
                    if factor.levels
                    else None
                )
            elif factor.reading == "days":
                row[name] = pd.Timestamp(round(factor.origin + mean), unit="D")
            else:
                looks_whole = self.lowest[start] % 1 == self.highest[start] % 1 == 0
                mean = np.exp(mean) if factor.reading == "log" else mean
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
        from regression_core.analysis.model_file import model_bytes
        from regression_core.files import write_atomically

        write_atomically(path, model_bytes(self))

    def predict(self, table: pd.DataFrame, level: int = 95) -> pd.DataFrame:
        """A row for each of the table's: `prediction`, `lower` and `upper` in the target's own units, and the
        flags `outside_range`, `unseen_level` and `filled`.
        """
        if level not in LEVELS:
            raise InputError(
                "setting.not_whole_between", name="level", low=LEVELS[0], high=LEVELS[-1], value=str(level)
            )
        frame = self._conformed(table)
        length = max(CELLS_PER_SLICE // self.encoder.width, 1)
        parts = [
            self._predict(frame.iloc[start : start + length], level)
            for start in range(0, len(frame) or 1, length)
        ]
        return pd.concat(parts).set_axis(table.index)

    def contributions(self, table: pd.DataFrame) -> np.ndarray:
        """(n, terms): how far each term moves a row's prediction from that of the average row."""
        return (self._terms(self.encoder.values(self._conformed(table))) - self.centre) * self.coef

    def _terms(self, values: np.ndarray) -> np.ndarray:
        filled = np.where(np.isnan(values), self.fill, values)
        terms = filled[:, self.columns]
        for pooled in np.setdiff1d(np.flatnonzero(self.term_of >= 0), self.columns):
            terms[:, self.term_of[pooled]] += filled[:, pooled]
        return terms

    def _predict(self, frame: pd.DataFrame, level: int) -> pd.DataFrame:
        values = self.encoder.values(frame)
        values[np.isinf(values)] = np.nan  # flagged as filled, so that one cell does not cost the file
        terms = self._terms(values)
        prediction = terms @ self.coef + self.intercept
        if isinstance(self.interval, ExactInterval):
            exact = self.interval
            origin = self.centre if exact.base_leverage else 0
            leverage = exact.base_leverage + np.square((terms - origin) @ exact.covariance_root.T).sum(axis=1)
            half_width = t_quantile(level / 100, exact.residual_df) * np.sqrt(
                exact.residual_variance * (1 + leverage)
            )
        else:
            half_width = self.interval[LEVELS.index(level)]
        bounds = np.array([prediction, prediction - half_width, prediction + half_width])
        if self.log_target:
            with np.errstate(over="ignore"):
                bounds = np.exp(bounds)

        matters = np.append(self.coef != 0, False)[self.term_of]
        is_amount = np.repeat(
            [not any(f.is_categorical for f in g) for g in self.encoder.groups], np.diff(self.encoder.starts)
        )
        return pd.DataFrame(
            {
                **dict(zip(("prediction", "lower", "upper"), bounds, strict=True)),
                "outside_range": ((values < self.lowest) | (values > self.highest))[
                    :, matters & is_amount
                ].any(axis=1),
                "unseen_level": self._unseen(frame),
                "filled": np.isnan(values[:, matters]).any(axis=1),
            }
        )

    def _unseen(self, frame: pd.DataFrame) -> np.ndarray:
        unseen = np.zeros(len(frame), bool)
        for index in np.flatnonzero(~self.encoder.is_plain).tolist():
            factor, *others = self.encoder.groups[index]
            if factor.is_categorical and not others and factor.column not in frame.attrs["absent"]:
                start = self.encoder.starts[index]
                seen = np.append(self.highest[start : start + factor.width] > 0, False)
                seen[-2] &= not factor.has_other
                unseen |= ~seen[factor.places(frame)]
        return unseen

    def _conformed(self, table: pd.DataFrame) -> pd.DataFrame:
        """The features, typed and spelt as in training. One that no prediction depends on may be absent."""
        frame = table_from_frame(table).frame
        found = kinds_of(frame)
        by_spelling = {name.casefold(): name for name in found if name not in self.kinds}
        frame = frame.rename(
            columns={
                by_spelling[n.casefold()]: n
                for n in self.kinds
                if n not in found and n.casefold() in by_spelling
            }
        )
        found = kinds_of(frame)
        if missing := [name for name in self.needed if name not in found]:
            raise InputError("predict.missing_columns", names=missing, count=len(missing))
        frame = frame.reindex(columns=list(self.kinds))
        for name, kind in self.kinds.items():
            if kind == "text" and found.get(name) == "text":
                frame[name] = self._respelt(frame[name], self.levels(name))
            elif found.get(name) != kind and not self._main_factors[name][0].is_categorical:
                if frame[name].notna().any():
                    raise InputError(
                        f"predict.not_a_{kind}", name=name, value=str(frame[name].dropna().iloc[0])
                    )
                frame[name] = np.full(len(frame), None, "datetime64[us]" if kind == "date" else float)
            if codes := self.reading.missing_codes.get(name):
                frame[name] = frame[name].mask(frame[name].isin(codes))
        frame.attrs = {"absent": self.kinds.keys() - found.keys()}
        return frame

    def _respelt(self, column: pd.Series, levels_known: tuple[str, ...]) -> pd.Series:
        known = set(levels_known)
        strangers = [level for level in column.cat.categories if level not in known]
        if self.reading.keep_spellings or not strangers:
            return column
        levels, _ = merge_spellings([*known, *strangers], np.repeat([1, 0], [len(known), len(strangers)]))
        return respelt(column, dict(zip(strangers, levels[len(known) :], strict=True)))
