"""A typed table, with what was decided while reading it."""

from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256

import numpy as np
import pandas as pd

from regression_core.notices import Notice


@dataclass(frozen=True)
class Detected:
    """The reading that was used. A field that does not apply to the format is None."""

    format: str  # "text", "xlsx", "xls", "ods", "parquet" or "frame"
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    day_first: bool | None = None
    missing_markers: tuple[str, ...] = ()
    missing_codes: dict[str, tuple[float, ...]] = field(default_factory=dict)
    rows_set_aside: tuple[str, ...] = ()  # the first few, shortened
    rows_set_aside_count: int = 0
    all_columns: tuple[str, ...] = ()  # where only some were read


@dataclass(frozen=True, eq=False)
class Table:
    """A typed table with what was decided while reading it, as `load_table` gives it.

    Attributes
    ----------
    frame : DataFrame
        It has a RangeIndex, distinct names, and only float64, category and datetime64 columns.
    name : str
    notices : tuple of Notice

    Examples
    --------
    >>> rc.load_table(b"a,b\\n1,x\\n2,y\\n").frame.dtypes.astype(str).tolist()
    ['float64', 'category']
    """

    frame: pd.DataFrame
    name: str = ""
    notices: tuple[Notice, ...] = ()
    detected: Detected = field(default_factory=lambda: Detected("frame"))

    @cached_property
    def digest(self) -> str:
        """A hash that changes with any cell, name or decision, and needs no copy of the file."""
        digest = sha256(
            repr((self.frame.columns.tolist(), len(self.frame), self.detected, self.notices)).encode()
        )
        for _, column in self.frame.items():
            if isinstance(column.dtype, pd.CategoricalDtype):
                digest.update(repr(column.cat.categories.tolist()).encode())
                column = column.cat.codes
            digest.update(np.ascontiguousarray(column.to_numpy()).view(np.uint8).data)
        return digest.hexdigest()
