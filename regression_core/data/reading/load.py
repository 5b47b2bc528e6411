"""The way in: a path, bytes or a binary file becomes a table."""

import io
import os
from pathlib import Path
from typing import IO, Any

import clevercsv
import pandas as pd

from regression_core.data.reading.frames import table_from_frame
from regression_core.data.reading.options import DETECT, ReadOptions
from regression_core.data.reading.table import Detected, Table
from regression_core.errors import InputError
from regression_core.progress import Progress, silent

Source = str | os.PathLike[str] | bytes | IO[bytes]


def _parse(source: Source, options: ReadOptions, **how: Any) -> tuple[pd.DataFrame, str]:
    if isinstance(source, str | os.PathLike):
        source = Path(source).read_bytes()
    data = source if isinstance(source, bytes) else source.read()
    if not data.strip():
        raise InputError("reading.empty")
    dialect = clevercsv.Sniffer().detect(data[:8000].decode(errors="replace"), delimiters=",;\t")
    separator = options.separator or (dialect and dialect.delimiter) or ","
    frame = pd.read_csv(io.BytesIO(data), sep=separator, **how)
    return frame.rename(columns=lambda name: "" if name.startswith("Unnamed: ") else name), separator


def load_table(
    source: Source, options: ReadOptions = DETECT, *, name: str | None = None, progress: Progress = silent
) -> Table:
    frame, separator = _parse(source, options, keep_default_na=False, na_values=["", "NA", "?"])
    name = name or (Path(source).name if isinstance(source, str | os.PathLike) else "")
    return Table(table_from_frame(frame).frame, name, (), Detected("text", separator=separator, header_row=1))


def load_cells(source: Source, options: ReadOptions = DETECT) -> pd.DataFrame:
    return _parse(source, options, dtype=str, keep_default_na=False)[0]


def read_table(source: Source, **options: Any) -> pd.DataFrame:
    return load_table(source, ReadOptions(**options)).frame
