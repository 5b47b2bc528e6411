"""Text and tables as a report sets them, in either format."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from regression_core.analysis.tables.table import TranslatedTable, holds_p_values
from regression_core.locales.numbers import format_number, format_p_value

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Column:
    heading: str
    cells: list[str]
    is_numeric: bool


def legible(text: str) -> str:
    """Spells control characters as escapes, since XML forbids them and nobody can see them."""
    return _CONTROL.sub(lambda found: " " if found[0] in "\t\n\r" else ascii(found[0])[1:-1], text)


def columns_of(table: TranslatedTable) -> list[Column]:
    return [
        Column(str(name), _cells(str(name), column), column.dtype.kind in "fi")
        for name, column in table.frame.items()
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
        else _extreme(value)
        for value in column.tolist()
    ]


def _extreme(value: float) -> str:
    if 0 < abs(value) < 1e-3:
        return f"{value:.2e}".replace("e-0", "e-").replace("-", "−")
    return format_number(value, 3)
