"""A user's own DataFrame, brought to the table's three dtypes."""

from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types

from regression_core.reading.names import distinct_names
from regression_core.reading.table import Table

SECONDS_IN_HOUR = 3600


def table_from_frame(frame: pd.DataFrame, name: str = "") -> Table:
    """Nothing is guessed: a column's dtype follows from the one it came with, so partitions agree."""
    labels = [" ".join(map(str, label)) if isinstance(label, tuple) else label for label in frame.columns]
    frame = frame.set_axis(distinct_names(labels), axis=1).reset_index(drop=True)
    plain = [isinstance(dtype, np.dtype) and dtype.kind in "fiu" for dtype in frame.dtypes]
    parts, start = [], 0
    # Neighbouring columns of numbers go as one slice, which is quick and copies no float64.
    for is_plain, run in groupby(plain):
        part = frame.iloc[:, start : start + len(list(run))]
        start += part.shape[1]
        if is_plain:
            parts.append(part.astype(np.float64))
        else:
            parts.append(pd.DataFrame({label: typed_values(column) for label, column in part.items()}))
    return Table(pd.concat(parts, axis=1) if parts else frame, name)


def typed_values(column: pd.Series) -> Any:
    """The column as float64, tz-naive datetime64 or a Categorical of str."""
    dtype = column.dtype
    if isinstance(dtype, pd.ArrowDtype) and pa.types.is_time(dtype.pyarrow_dtype):
        microseconds = pa.array(column).cast(pa.time64("us"), safe=False).cast(pa.int64())
        return microseconds.to_numpy(zero_copy_only=False) / (SECONDS_IN_HOUR * 1e6)
    if isinstance(dtype, pd.PeriodDtype):
        return column.dt.to_timestamp().to_numpy("datetime64[us]")
    if dtype.kind == "M":
        moments = pd.to_datetime(column, utc=True) if isinstance(dtype, pd.ArrowDtype) else column
        return (moments.dt.tz_convert(None) if moments.dt.tz else moments).to_numpy("datetime64[us]")
    if dtype.kind == "m":
        return column.dt.total_seconds().to_numpy(np.float64, na_value=np.nan) / SECONDS_IN_HOUR
    if types.is_numeric_dtype(dtype) and dtype.kind not in "bc":
        return column.to_numpy(np.float64, na_value=np.nan)
    if isinstance(dtype, pd.CategoricalDtype) and dtype.categories.dtype == "str":
        return column.array
    return pd.Categorical(column.astype(object).astype("str") if dtype != "str" else column)
