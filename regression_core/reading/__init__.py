"""From the bytes of a file to a typed table."""

from regression_core.reading.file import File
from regression_core.reading.frames import table_from_frame
from regression_core.reading.load import load_table, read_table
from regression_core.reading.options import ReadOptions
from regression_core.reading.table import Table

__all__ = ["File", "ReadOptions", "Table", "load_table", "read_table", "table_from_frame"]
