"""From the bytes of a file to a typed table."""

from regression_core.data.reading.frames import table_from_frame
from regression_core.data.reading.load import load_cells, load_table, read_table
from regression_core.data.reading.options import ReadOptions
from regression_core.data.reading.source import ENCODINGS, Source
from regression_core.data.reading.table import Detected, Table

__all__ = [
    "ENCODINGS",
    "Detected",
    "ReadOptions",
    "Source",
    "Table",
    "load_cells",
    "load_table",
    "read_table",
    "table_from_frame",
]
