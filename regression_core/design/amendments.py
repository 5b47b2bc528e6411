"""What is done to a table's cells once the target is known, which reading could not do without knowing it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from regression_core.design.columns import correlations, is_marked, numbers_of
from regression_core.design.settings import Settings
from regression_core.design.source import ROWS_IN_HEAD, Source
from regression_core.errors import InputError
from regression_core.reading.codes import codes_behind
from regression_core.reading.recipe import Recipe

MOST_WITNESSES = 20


@dataclass(frozen=True)
class Witnesses:
    """A rough fit of the target's ordinary values, which judges whether a 999 there is real."""

    names: list[str]
    centre: np.ndarray
    coef: np.ndarray
    mean: float
    ordinary: tuple[float, float]

    @classmethod
    def of(cls, source: Source, target: str) -> Witnesses | None:
        head = source.head.iloc[:ROWS_IN_HEAD]
        head = head[np.isfinite(head[target])]
        names = [name for name, kind in source.kinds.items() if kind == "number" and name != target]
        if len(head) < 5 or not names:
            return None
        values, wanted = numbers_of(head, names), head[target].to_numpy()
        strength = np.nan_to_num(np.abs(correlations(values, wanted)))
        chosen = np.argsort(-strength, kind="stable")[: min(MOST_WITNESSES, len(head) // 3)]
        known = np.ma.masked_invalid(values[:, chosen])
        centre, spread = known.mean(axis=0).filled(0), known.std(axis=0).filled(0) + 1e-300
        coef = (
            np.linalg.lstsq(((known - centre) / spread).filled(0), wanted - wanted.mean(), 1e-6)[0] / spread
        )
        return cls([names[j] for j in chosen], centre, coef, wanted.mean(), (wanted.min(), wanted.max()))

    def confirm(self, frame: pd.DataFrame, codes: np.ndarray) -> np.ndarray:
        """Whether each row's prediction is nearer its code than halfway to the ordinary values.

        A feature that is itself blank or coded in that row counts as average, and so confirms nothing.
        """
        values = np.nan_to_num(numbers_of(frame, self.names) - self.centre, posinf=0, neginf=0)
        return np.abs(self.mean + values @ self.coef - codes) < np.abs(codes - codes.clip(*self.ordinary)) / 2


@dataclass(frozen=True)
class Amendment:
    """Calling it amends the rows of any partition, in those of its columns that were read."""

    recipe: Recipe  # of the columns with marks, the target's aside
    as_missing: dict[str, list[float]]
    target: str
    other_units: list[str]  # the columns that hold the target's numbers in other units
    witnesses: Witnesses | None

    def __call__(self, frame: pd.DataFrame) -> pd.DataFrame:
        frame = with_stand_ins(frame, self.recipe)
        if self.target in frame and (self.witnesses or self.other_units):
            values = frame[self.target].to_numpy()
            if self.witnesses:
                codes = codes_behind(values)
                values = np.where(self.witnesses.confirm(frame, codes), codes, values)
            frame[self.target] = np.where(is_marked(frame[self.other_units]).any(axis=1), np.nan, values)
        for name in self.as_missing.keys() & frame.columns:
            frame[name] = frame[name].mask(frame[name].isin(self.as_missing[name]))
        return frame


def amended(source: Source, settings: Settings, target: str) -> Source:
    """A target in two units has no offset to reconcile them, so its rows in the rarer ones become blank."""
    columns, as_missing = source.recipe.columns, dict[str, list[float]]()
    for name, value in settings.as_missing:
        if source.kinds[name] != "number":
            raise InputError("design.not_numbers", name=name)
        as_missing.setdefault(name, []).append(float(value))
    marked = {name: one for name, one in columns.items() if one.marks and name != target}
    other_units = [mark.column for mark in columns[target].marks if mark.is_unit and mark.column]
    witnesses = Witnesses.of(source, target) if columns[target].codes else None
    if not (marked or as_missing or other_units or witnesses):
        return source
    amendment = Amendment(Recipe(columns=marked), as_missing, target, other_units, witnesses)
    return source.amended(amendment, witnesses.names if witnesses else [])


def with_stand_ins(frame: pd.DataFrame, recipe: Recipe) -> pd.DataFrame:
    """A shallow copy in which a number that only its mark's own terms can use is not taken for a blank."""
    frame = frame.copy(deep=False)
    for name, column in recipe.columns.items():
        for mark in column.marks:
            if mark.stand_in is not None and mark.column in frame:
                frame[name] = frame[name].mask(is_marked(frame[mark.column]), mark.stand_in)
    return frame
