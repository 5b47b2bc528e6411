"""How the numbers of a table are written on a screen."""

from collections.abc import Callable

import numpy as np

from regression_core.analysis.tables.table import ResultTable, holds_p_values
from regression_core.locales.numbers import format_number, format_p_value

Format = Callable[[float], str]

PENALTIES = ("lambda", "k")  # Their smallest value matters as much as their largest.
OF_MIXED_UNITS = ("statistic", "value")
LONGEST_NUMBER = 12  # digits, past which a whole column takes exponents
MOST_ROWS_ALIGNED = 12


def formats_of(table: ResultTable, headings: list[str]) -> dict[str, Format]:
    """A format for each column of numbers, under its translated heading.

    A few rows in one unit are read against each other, so their column shares one format.
    """
    is_aligned = table.terms is None and 1 < len(table.frame) <= MOST_ROWS_ALIGNED
    formats: dict[str, Format] = {}
    for heading, (name, column) in zip(headings, table.frame.items(), strict=True):
        if column.dtype.kind == "f" and holds_p_values(heading):
            formats[heading] = format_p_value
        elif column.dtype.kind == "f" and is_aligned and name not in OF_MIXED_UNITS:
            formats[heading] = shared_format(column.to_numpy(), name in PENALTIES)
        elif column.dtype.kind == "f" or name == "terms_kept":
            formats[heading] = format_number
    return formats


def shared_format(values: np.ndarray, keeps_smallest: bool = False) -> Format:
    """One number of decimals, which gives the middle value four digits, or else the smallest three."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    if not len(sizes):
        return format_number
    powers = np.sort(np.floor(np.log10(sizes))).astype(int)
    decimals = max(2 - powers[0] if keeps_smallest else 3 - powers[len(powers) // 2], 0)
    pattern = f"z,.{decimals}f" if max(powers[-1], 0) + 1 + decimals <= LONGEST_NUMBER else "z.3e"

    def spell(value: float) -> str:
        if not np.isfinite(value):
            return format_number(value)
        mantissa, _, power = format(value, pattern).partition("e")
        return (f"{mantissa}e{int(power)}" if power else mantissa).replace("-", "−")

    return spell
