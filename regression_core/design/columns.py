"""Reading typed columns as numbers or as levels."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import Literal

import numpy as np
import pandas as pd

from regression_core.errors import InputError

Kind = Literal["number", "text", "date"]
_KINDS: dict[str, Kind] = {"f": "number", "M": "date"}


def kinds_of(frame: pd.DataFrame) -> dict[str, Kind]:
    dtypes = zip(frame.columns.tolist(), frame.dtypes.tolist(), strict=True)
    return {name: _KINDS.get(dtype.kind, "text") for name, dtype in dtypes}


def require_columns(names: Sequence[str], available: Sequence[str]) -> None:
    known = set(available)
    for name in names:
        if name not in known:
            by_spelling = {column.casefold(): column for column in available}
            close = get_close_matches(str(name).casefold(), by_spelling, 1)
            if close:
                raise InputError("design.misspelt_column", name=str(name), close=by_spelling[close[0]])
            raise InputError("design.unknown_column", name=str(name), names=list(available))


def numbers_of(frame: pd.DataFrame, names: Sequence[str]) -> np.ndarray:
    """These numeric columns as (n, k), which may be a view."""
    return frame.iloc[:, frame.columns.get_indexer(names)].to_numpy(dtype=float)


def days_of(column: pd.Series) -> np.ndarray:
    """Dates as days since 1970."""
    return (column.to_numpy() - np.datetime64("1970-01-01", "s")) / np.timedelta64(1, "D")


def levels_of(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Each row's code (−1 for a blank) and the text of each code, for a column of any kind."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.array.codes, column.array.categories
    codes, values = pd.factorize(column)
    if column.dtype.kind == "f":
        return codes, pd.Index([np.format_float_positional(value + 0.0, trim="-") for value in values], str)
    return codes, pd.Index(values).strftime("%Y-%m-%d %H:%M:%S").str.removesuffix(" 00:00:00")


def count_levels(column: pd.Series, rows: np.ndarray | slice) -> pd.Series:
    """How many of these rows have each level that any of them has."""
    codes, levels = levels_of(column)
    counts = np.bincount(codes[rows].astype(np.int64) + 1, minlength=len(levels) + 1)[1:]
    return pd.Series(counts, levels)[counts > 0]


def add_counts(parts: Sequence[pd.Series]) -> pd.Series:
    """The totals are sorted by level, so that the way the rows were partitioned leaves no trace."""
    return parts[0].sort_index() if len(parts) == 1 else pd.concat(parts).groupby(level=0).sum()


def respelt(column: pd.Series, spellings: dict[str, str]) -> pd.Series:
    """A text column with some of its levels renamed, or joined to others."""
    return column.map(lambda level: spellings.get(level, level), na_action="ignore").astype("category")
