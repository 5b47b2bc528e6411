"""Parquet files, whose columns come typed."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet, types

from regression_core import limits
from regression_core.errors import InputError
from regression_core.locales import Message
from regression_core.notices import Importance, Notice
from regression_core.reading.body import Body
from regression_core.reading.columns import LARGEST_EXACT
from regression_core.reading.file import check_cells
from regression_core.reading.frames import typed_values
from regression_core.reading.layout import Layout
from regression_core.reading.names import distinct_names
from regression_core.reading.options import ReadOptions
from regression_core.reading.table import Detected
from regression_core.reading.unpacking import check_unpacked


def read_parquet(
    data: bytes | Path,
    options: ReadOptions,
    row_groups: Sequence[int] | None = None,
    wanted: Sequence[str] | None = None,
) -> Body:
    """The whole file, or only some of its row groups and columns."""
    try:
        return _read(pa.py_buffer(data) if isinstance(data, bytes) else data, options, row_groups, wanted)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError("reading.broken_parquet") from error


def _is_text(kind: pa.DataType) -> bool:
    return types.is_string(kind) or types.is_large_string(kind) or types.is_string_view(kind)


def _is_usable(kind: pa.DataType) -> bool:
    kind = kind.value_type if types.is_dictionary(kind) else kind
    return types.is_primitive(kind) or types.is_decimal(kind) or types.is_null(kind) or _is_text(kind)


def _read(
    source: pa.Buffer | Path,
    options: ReadOptions,
    row_groups: Sequence[int] | None,
    wanted: Sequence[str] | None,
) -> Body:
    file = parquet.ParquetFile(source)
    metadata = file.metadata
    fields = [field for field in file.schema_arrow if not field.name.startswith("__index_level_")]
    left_out = [field.name for field in fields if not _is_usable(field.type)]
    fields = [field for field in fields if _is_usable(field.type)]
    detected = Detected("parquet", decimal=options.decimal or ".")
    if wanted is not None:
        detected = replace(detected, all_columns=tuple(distinct_names(field.name for field in fields)))
        chosen = set(wanted)
        # Names that needed mending depend on their neighbours, so such a file is read whole.
        if detected.all_columns == tuple(field.name for field in fields):
            fields = [field for field in fields if field.name in chosen] or fields
    row_groups = range(metadata.num_row_groups) if row_groups is None else row_groups
    groups = [metadata.row_group(k) for k in row_groups]
    height = sum(group.num_rows for group in groups)
    check_cells(height, len(fields))
    # Numbers are bounded by the limit on cells; this bounds the text.
    number_bytes = 8 * height * sum(not _is_text(field.type) for field in fields)
    check_unpacked(sum(group.total_byte_size for group in groups) - min(number_bytes, 8 * limits.MAX_CELLS))
    names = [field.name for field in fields]
    # As dictionaries, so that a long text repeated in every row is held once.
    chunks = [group.column(k) for group in groups[:1] for k in range(group.num_columns)]
    coded = {chunk.path_in_schema for chunk in chunks if chunk.has_dictionary_page}
    text_names = [field.name for field in fields if _is_text(field.type) and field.name in coded]
    file = parquet.ParquetFile(source, metadata=metadata, read_dictionary=text_names)
    distinct = list(dict.fromkeys(names))
    table = file.read_row_groups(row_groups, distinct, use_pandas_metadata=False)
    if len(distinct) < len(names):
        fields = sorted(fields, key=lambda field: distinct.index(field.name))
    columns = table.columns

    numbers = [at for at, field in enumerate(fields) if _fits_float(columns[at])]
    matrix = np.empty((len(numbers), height))
    for row, at in enumerate(numbers):
        matrix[row] = columns[at].cast(pa.float64(), safe=False).to_numpy()
    others = sorted(set(range(len(fields))) - set(numbers))
    ready = {at: _typed(columns[at]) for at in others if not _is_text(fields[at].type)}

    def texts(wanted: list[int]) -> dict[int, pa.ChunkedArray]:
        return {
            at: columns[at] if fields[at].name in text_names else columns[at].cast(pa.string())
            for at in wanted
        }

    notice = Notice(Message("reading.nested_columns", columns=left_out), Importance.DETAIL)
    return Body(
        Layout(table.column_names, 0, 1, [], []),
        detected,
        matrix,
        numbers,
        {},
        texts,
        lambda wanted: {at: columns[at].to_pandas(integer_object_nulls=True) for at in wanted},
        None,
        ready,
        notices=(notice,) if left_out else (),
    )


def _fits_float(column: pa.ChunkedArray) -> bool:
    if types.is_integer(column.type):
        return all(abs(end or 0) <= LARGEST_EXACT for end in pc.min_max(column).as_py().values())
    return types.is_floating(column.type) or types.is_decimal(column.type) or types.is_null(column.type)


def _typed(column: pa.ChunkedArray) -> Any:
    if types.is_integer(column.type):
        column = column.cast(pa.string())
    if types.is_time(column.type):
        return typed_values(pd.Series(pd.arrays.ArrowExtensionArray(column)))
    return typed_values(column.to_pandas(date_as_object=False))
