"""A user's own DataFrame, brought to the table's three dtypes."""

from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types

from regression_core.reading.names import distinct_names
from regression_core.reading.provenance import provenance_of
from regression_core.reading.recipe import PLAIN, SHARES_ABOVE, ColumnRecipe, Recipe
from regression_core.reading.table import Table

SECONDS_IN_HOUR = 3600


def table_from_frame(
    frame: pd.DataFrame, name: str = "", zones: dict[str, str | None] | None = None
) -> Table:
    """Nothing is guessed: a column's dtype follows from the one it came with, so partitions agree.

    `zones` gives the time zone that some columns' times are to be told in.
    """
    provenance = provenance_of(frame)
    labels = [" ".join(map(str, label)) if isinstance(label, tuple) else label for label in frame.columns]
    frame = frame.set_axis(distinct_names(labels), axis=1).reset_index(drop=True)
    frame.attrs, columns = {}, dict.fromkeys(frame.columns.tolist(), PLAIN)
    plain = [isinstance(dtype, np.dtype) and dtype.kind in "fiu" for dtype in frame.dtypes]
    parts, start = [], 0
    # Neighbouring columns of numbers go as one slice, which is quick and copies no float64.
    for is_plain, run in groupby(plain):
        part = frame.iloc[:, start : start + len(list(run))]
        start += part.shape[1]
        if is_plain:
            parts.append(part.astype(np.float64))
        else:
            typed = {label: typed_values(column, (zones or {}).get(label)) for label, column in part.items()}
            columns |= {label: recipe_of_column(column) for label, column in part.items()}
            parts.append(pd.DataFrame(typed))
    frame = pd.concat(parts, axis=1) if parts else frame
    if provenance is None:
        return Table(frame, name, recipe=Recipe(columns=columns))
    return Table(frame, name, recipe=_still_fitting(provenance.recipe, columns, frame))


def recipe_of_column(column: pd.Series) -> ColumnRecipe:
    """For a column that comes typed, the recipe only records its kind and its time zone."""
    dtype = typed_values(column.iloc[:0]).dtype
    if dtype.kind == "M":
        zone = getattr(pa.array(column.iloc[:0]).type, "tz", None)
        return ColumnRecipe("date", zone=zone)
    return PLAIN if dtype.kind == "f" else ColumnRecipe("text")


def _still_fitting(recipe: Recipe, columns: dict[str, ColumnRecipe], frame: pd.DataFrame) -> Recipe:
    """The user may have dropped, added, retyped or rescaled columns since the frame was read."""
    fitting = dict(columns)
    for name, column in recipe.columns.items():
        if column is not PLAIN and name in columns and columns[name].kind == column.kind:
            if column.share_sign and frame[name].abs().max() > column.share_range[1] * SHARES_ABOVE:
                continue
            marks = (mark if mark.column in columns else replace(mark, column=None) for mark in column.marks)
            fitting[name] = replace(column, marks=tuple(marks))
            for marked in column.mark_columns:
                fitting.pop(marked, None)
    return replace(recipe, columns=fitting)


def typed_values(column: pd.Series, zone: str | None = None) -> Any:
    """The column as float64, a Categorical of str, or datetime64 in its own time zone or in `zone`."""
    dtype = column.dtype
    if isinstance(dtype, pd.ArrowDtype) and pa.types.is_time(dtype.pyarrow_dtype):
        microseconds = pa.array(column).cast(pa.time64("us"), safe=False).cast(pa.int64())
        return microseconds.to_numpy(zero_copy_only=False) / (SECONDS_IN_HOUR * 1e6)
    if isinstance(dtype, pd.PeriodDtype):
        return column.dt.to_timestamp().to_numpy("datetime64[us]")
    if dtype.kind == "M":
        moments = (
            pa.array(column).to_pandas(date_as_object=False) if isinstance(dtype, pd.ArrowDtype) else column
        )
        moments = moments.dt.tz_convert(zone) if moments.dt.tz and zone else moments
        return moments.dt.tz_localize(None).to_numpy("datetime64[us]")
    if dtype.kind == "m":
        return column.dt.total_seconds().to_numpy(np.float64, na_value=np.nan) / SECONDS_IN_HOUR
    if types.is_numeric_dtype(dtype) and dtype.kind not in "bc":
        return column.to_numpy(np.float64, na_value=np.nan)
    if isinstance(dtype, pd.CategoricalDtype) and dtype.categories.dtype == "str":
        return column.array
    return pd.Categorical(column.astype(object).astype("str") if dtype != "str" else column)
