"""Reading typed columns as numbers or as levels."""

from collections.abc import Sequence
from difflib import get_close_matches

import numpy as np
import pandas as pd

from regression_core.errors import InputError
from regression_core.reading.levels import levels_of
from regression_core.reading.recipe import Kind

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


def count_levels(column: pd.Series, rows: np.ndarray | slice) -> pd.Series:
    """How many of these rows have each level that any of them has."""
    codes, levels = levels_of(column)
    counts = np.bincount(codes[rows].astype(np.int64) + 1, minlength=len(levels) + 1)[1:]
    return pd.Series(counts, levels)[counts > 0]


def add_counts(parts: Sequence[pd.Series]) -> pd.Series:
    """The totals are sorted by level, so that the way the rows were partitioned leaves no trace."""
    return parts[0].sort_index() if len(parts) == 1 else pd.concat(parts).groupby(level=0).sum()


def correlations(values: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Each column's correlation with the target, over the rows where it has a number."""
    known = np.isfinite(values)
    with np.errstate(all="ignore"):
        x = np.where(known, values, 0)
        x -= x.sum(axis=0) / known.sum(axis=0)
        x[~known], y = 0, target - target.mean()
        spread = (y**2 @ known) - (y @ known) ** 2 / known.sum(axis=0)
        return y @ x / np.sqrt(np.einsum("ij,ij->j", x, x) * spread)


def joined_rows(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Frames one under the other. Text stays a category, though each frame has its own levels."""
    text = [name for name, kind in kinds_of(frames[0]).items() if kind == "text"]
    return frames[0] if len(frames) == 1 else pd.concat(frames).astype(dict.fromkeys(text, "category"))


def is_marked(marks_own: pd.Series | pd.DataFrame) -> np.ndarray:
    """Which rows have the mark, from the extra column that reading gave it."""
    return np.abs(marks_own.to_numpy(float)) > 0
