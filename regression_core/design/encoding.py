"""From typed columns to columns of numbers. Nothing here is learnt: every level keeps a column of its own.

A group is one factor or the product of two. A numeric factor gives one column, a categorical one several.
"""

from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any, Literal

import numpy as np
import pandas as pd

from regression_core.design.blocks import MOST_DENSE_PRODUCTS
from regression_core.design.columns import days_of, is_marked, levels_of, numbers_of
from regression_core.locales import Translator
from regression_core.reading.recipe import Mark

Transform = Literal["number", "log", "log1p", "days", "level", "month", "weekday", "hour", "mark"]
CALENDAR: dict[Transform, range] = {"month": range(1, 13), "weekday": range(1, 8), "hour": range(24)}

# Dummies are kept sparse if groups wider than this have at least so many columns between them.
WIDEST_DENSE_GROUP = 32
FEWEST_SPARSE_COLUMNS = 200
FEW_DENSE_PRODUCTS = 2**20  # Past this, even narrow groups are kept sparse.


@dataclass(frozen=True, slots=True)
class Factor:
    column: str
    transform: Transform = "number"
    power: int = 1
    origin: float = 0.0  # for a date, the day that counts as 0
    levels: tuple[str, ...] = ()
    has_missing: bool = False  # a column after the levels, for blanks
    has_other: bool = False  # a last column, for rare and unseen levels
    # A mark's terms read its own column, and are 0 in other rows. The offset's transform is "mark".
    mark: Mark | None = None

    @property
    def is_amount(self) -> bool:
        """Whether this is a column of numbers itself, or its log."""
        return self.transform in ("number", "log", "log1p") and self.power == 1 and self.mark is None

    @property
    def is_categorical(self) -> bool:
        return self.transform not in ("number", "log", "log1p", "days", "mark")

    @property
    def width(self) -> int:
        return len(self.levels) + self.has_missing + self.has_other if self.is_categorical else 1

    def label(self, place: int, t: Translator) -> str:
        name = self.column
        if self.transform not in ("number", "level", "mark"):
            name = t(f"term.reading_{self.transform}", name=name)
        if self.power > 1:
            name = f"{name}^{self.power}"
        if self.mark is not None:
            return f"{name}{'' if self.transform == 'mark' else ' ×'} [{self.mark.text}]"
        if not self.is_categorical:
            return name
        if place < len(self.levels):
            return f"{name}={self.levels[place]}"
        return (
            f"{name}={t('term.missing' if self.has_missing and place == len(self.levels) else 'term.other')}"
        )

    def numbers(self, frame: pd.DataFrame) -> np.ndarray:
        """This factor's values. A blank is NaN, and so is the log of a value that has none."""
        column = frame[self.mark.column if self.mark else self.column]
        values = days_of(column) - self.origin if self.transform == "days" else column.to_numpy()
        if self.transform == "log":
            values = np.log(np.where(values > 0, values, np.nan))
        if self.transform == "log1p":
            values = np.log1p(np.where(values > -1, values, np.nan))
        if self.mark is not None:
            values = np.where(
                is_marked(column), 1.0 if self.transform == "mark" else np.nan_to_num(values), 0
            )
        with np.errstate(over="ignore"):
            return values if self.power == 1 else values**self.power

    def places(self, frame: pd.DataFrame) -> np.ndarray:
        """Each row's column within this factor, or −1 for a level that has none."""
        column = frame[self.column]
        if self.transform in CALENDAR:
            dates = column.dt
            part = dates.day_of_week + 1 if self.transform == "weekday" else getattr(dates, self.transform)
            column = part.astype(float)
        codes, levels = levels_of(column)
        other = self.width - 1 if self.has_other else -1
        places = pd.Index(self.levels, dtype=str).get_indexer(levels)
        return np.append(
            np.where(places < 0, other, places), len(self.levels) if self.has_missing else other
        )[codes]


Group = tuple[Factor, ...]


@dataclass(frozen=True)
class Encoder:
    groups: tuple[Group, ...]

    @cached_property
    def starts(self) -> np.ndarray:
        """Each group's first value column, and last the number of value columns."""
        return np.cumsum([0, *(prod(factor.width for factor in group) for group in self.groups)])

    @property
    def width(self) -> int:
        return int(self.starts[-1])

    @cached_property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(factor.column for group in self.groups for factor in group))

    @cached_property
    def mark_columns(self) -> list[str]:
        return [group[0].mark.column for group in self.groups if group[0].mark and group[0].mark.column]

    @cached_property
    def is_plain(self) -> np.ndarray:
        """For each group, whether it is a numeric column as it stands. These are copied in one go."""
        return np.array([len(g) == 1 and g[0].transform == "number" and g[0].is_amount for g in self.groups])

    @cached_property
    def centred_groups(self) -> np.ndarray | None:
        """For each group of a sparse table, whether to centre it. A table best kept dense gives None."""
        widths = np.diff(self.starts)
        wide = int(widths[widths > WIDEST_DENSE_GROUP].sum())
        if wide < max(FEWEST_SPARSE_COLUMNS, (widths == 1).sum()):
            return None
        order, is_dense = np.argsort(widths, kind="stable"), widths <= WIDEST_DENSE_GROUP
        is_dense[order] &= (widths[order] == 1) | (widths[order].cumsum() * self.width <= FEW_DENSE_PRODUCTS)
        return is_dense if widths[is_dense].sum() * self.width <= MOST_DENSE_PRODUCTS else None

    def group_of(self, value_columns: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.starts, value_columns, side="right") - 1

    def columns_behind(self, value_columns: np.ndarray) -> list[str]:
        """The table's columns that these are made from, each once and in this order."""
        groups = (self.groups[index] for index in self.group_of(value_columns))
        return list(dict.fromkeys(factor.column for group in groups for factor in group))

    def labels(self, value_columns: np.ndarray, t: Translator) -> list[str]:
        """Names these value columns. The names are distinct even where a column is itself called `a=b`."""
        labels: dict[str, None] = {}
        groups = self.group_of(value_columns)
        for index, place in zip(groups.tolist(), (value_columns - self.starts[groups]).tolist(), strict=True):
            group = self.groups[index]
            places = divmod(place, group[1].width) if len(group) == 2 else (place,)
            label = " × ".join(factor.label(at, t) for factor, at in zip(group, places, strict=True))
            while label in labels:
                label += "′"
            labels[label] = None
        return list(labels)

    def values(self, frame: pd.DataFrame) -> Any:
        """Encodes all rows at once, with NaN for blanks: as an array or, with many dummies, a CSR array."""
        if self.centred_groups is not None:
            return as_csr(*Filler(self, frame).entries(slice(None)), self.width)
        values = np.empty((len(frame), self.width), order="F")
        Filler(self, frame).fill(slice(None), values)
        return values


class Filler:
    """Lets a partition be encoded a slice at a time, since dummies can make it many times larger."""

    def __init__(self, encoder: Encoder, frame: pd.DataFrame) -> None:
        self._groups, self._starts = encoder.groups, encoder.starts
        self._plain, self._derived = (
            np.flatnonzero(encoder.is_plain),
            np.flatnonzero(~encoder.is_plain).tolist(),
        )
        self._copied = numbers_of(frame, [self._groups[index][0].column for index in self._plain.tolist()])
        self._read = {
            factor: factor.places(frame) if factor.is_categorical else factor.numbers(frame)
            for factor in {factor for index in self._derived for factor in self._groups[index]}
        }

    def fill(self, rows: slice, out: np.ndarray) -> None:
        out[:, self._starts[self._plain] if self._derived else slice(None)] = self._copied[rows]
        for index in self._derived:
            place, value = self._entry(index, rows, len(out))
            part = out[:, self._starts[index] : self._starts[index + 1]]
            part[:] = 0
            part[np.arange(len(out)), place] = value

    def entries(self, rows: slice, spare: int = 0) -> tuple[np.ndarray, np.ndarray]:
        """Each row's value column in each group, and its value there. `spare` places are left after them."""
        copied = self._copied[rows]
        shape = len(copied), len(self._groups) + spare
        columns, values = np.empty(shape, np.int32), np.empty(shape)
        columns[:, : len(self._groups)], values[:, self._plain] = self._starts[:-1], copied
        for index in self._derived:
            place, values[:, index] = self._entry(index, rows, len(copied))
            columns[:, index] += place
        return columns, values

    def _entry(self, index: int, rows: slice, count: int) -> tuple[np.ndarray, np.ndarray]:
        """A row has at most one value in a group. One without any has a 0 in the first place."""
        place, value, known = np.zeros(count, np.int64), np.ones(count), np.ones(count, bool)
        for factor in self._groups[index]:
            if factor.is_categorical:
                place = place * factor.width + self._read[factor][rows]
                known &= self._read[factor][rows] >= 0
            else:
                value = value * self._read[factor][rows]
        return np.where(known, place, 0), np.where(known, value, 0)


def as_csr(columns: np.ndarray, values: np.ndarray, width: int) -> Any:
    """The matrix whose rows have these entries, both (n, k)."""
    from scipy.sparse import csr_array

    starts = np.arange(len(values) + 1, dtype=np.int32 if values.size < 2**31 else np.int64) * values.shape[1]
    return csr_array((values.ravel(), columns.ravel(), starts), shape=(len(values), width))
