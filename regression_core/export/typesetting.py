"""Text and tables as a report sets them, in either format."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from regression_core.analysis.tables.table import TranslatedTable, holds_p_values
from regression_core.locales.numbers import format_number, format_p_value

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# A number as `format_number` spells it when it is very large or small.
SCIENTIFIC = re.compile(r"(?<![A-Za-z0-9_.])(?P<digits>\d(?:\.\d+)?)e(?P<power>−?\d+)(?![A-Za-z0-9_])")
SMALLEST_IN_DECIMALS = 1e-3


@dataclass(frozen=True)
class Run:
    text: str
    raised: bool = False
    italic: bool = False


@dataclass(frozen=True)
class Column:
    heading: str
    cells: list[str]
    is_numeric: bool


def legible(text: str) -> str:
    """Spells control characters as escapes, since XML forbids them and nobody can see them."""
    return _CONTROL.sub(lambda found: " " if found[0] in "\t\n\r" else ascii(found[0])[1:-1], text)


def runs_of(text: str, lookalikes: frozenset[str] = frozenset()) -> list[Run]:
    """Legible text in which 8.289e−6 has become 8.289×10⁻⁶, unless it is one of the user's `lookalikes`."""
    text, runs, done = legible(text), [], 0
    for number in SCIENTIFIC.finditer(text):
        if number[0] not in lookalikes:
            runs += [Run(f"{text[done : number.end('digits')]}×10"), Run(number["power"], raised=True)]
            done = number.end()
    return [*runs, Run(text[done:])] if text[done:] else runs


def lookalikes_in(names: Iterable[str]) -> frozenset[str]:
    return frozenset(number[0] for number in SCIENTIFIC.finditer(legible(" ".join(names))))


def precisely(value: float, digits: int = 4) -> str:
    """As `format_number`, but without a long row of zeros after the point."""
    if 0 < abs(value) < SMALLEST_IN_DECIMALS:
        return f"{value:.{digits - 1}e}".replace("e-0", "e-").replace("-", "−")
    return format_number(value, digits)


def columns_of(table: TranslatedTable) -> list[Column]:
    # A third decimal would not fit the page in a large matrix.
    correlations = partial(_correlations, decimals=3 if table.frame.shape[1] <= 10 else 2)
    spell = correlations if table.name == "correlations" else _cells
    return [
        Column(str(name), spell(str(name), column), column.dtype.kind in "fi")
        for name, column in table.frame.items()
    ]


def _correlations(name: str, column: pd.Series, decimals: int) -> list[str]:
    """A correlation needs no exponent, however small it is, and half of the matrix is left empty."""
    if column.dtype.kind != "f":
        return _cells(name, column)
    return [
        "" if np.isnan(value) else f"{value:z.{decimals}f}".replace("-", "−") for value in column.tolist()
    ]


def _cells(name: str, column: pd.Series) -> list[str]:
    if column.dtype.kind != "f":
        return [f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in column.tolist()]
    if holds_p_values(name):
        return [format_p_value(p) for p in column.tolist()]
    # One number of decimals lines a column up. Only values far from the others depart from it.
    sizes = column.abs()[np.isfinite(column) & (column != 0)]
    typical = sizes.median() if len(sizes) else 1
    decimals = 0 if typical >= 1e4 else 1 if typical >= 1e3 else 2 if typical >= 100 else 3
    decimals += int(typical < 0.1)
    smallest = 10.0 ** ((1 if decimals > 2 else 2) - decimals)
    return [
        f"{value:,.{min(decimals, max(6 - len(str(int(abs(value)))), 0))}f}".replace("-", "−")
        if smallest <= abs(value) < 1e9
        else precisely(value, 3)
        for value in column.tolist()
    ]
