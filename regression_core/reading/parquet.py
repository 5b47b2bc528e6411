"""Parquet files, whose columns come typed."""

import json
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet, types

from regression_core import limits
from regression_core.errors import InputError
from regression_core.locales import Message
from regression_core.notices import Notice
from regression_core.reading.body import Body
from regression_core.reading.file import check_cells, check_unpacked
from regression_core.reading.layout import Layout
from regression_core.reading.names import distinct_names
from regression_core.reading.numbers import LARGEST_EXACT
from regression_core.reading.options import ReadOptions
from regression_core.reading.recipe import Recipe


def read_parquet(
    data: bytes | Path,
    options: ReadOptions,
    row_groups: Sequence[int] | None = None,
    skipped: Collection[str] = (),
    constants: Sequence[tuple[str, str | None]] = (),
) -> Body:
    """The whole file, or some of its row groups without some columns. `constants` are further columns."""
    try:
        table = _read(pa.py_buffer(data) if isinstance(data, bytes) else data, row_groups, skipped)
        for name, value in constants:
            table = table.append_column(
                name, pa.repeat(pa.scalar(value, pa.string()), len(table)).dictionary_encode()
            )
        return body_of(table, "parquet", options)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError("reading.broken_parquet") from error


def stored_spans(path: Path, row_groups: Sequence[int]) -> dict[str, tuple[float, float] | None]:
    """Each column in order, with its least and greatest value if it is numeric and the file records those."""
    file = parquet.ParquetFile(path)
    schema, groups = file.schema_arrow, [file.metadata.row_group(k) for k in row_groups]
    if distinct_names(schema.names) != schema.names or len(schema) != file.metadata.num_columns:
        return {}
    spans: dict[str, tuple[float, float] | None] = dict.fromkeys(schema.names)
    for at, one in enumerate(schema):
        is_number = types.is_integer(one.type) or one.type in (pa.float32(), pa.float64())
        stored = (
            [group.column(at).statistics for group in groups]
            if is_number and "__index" not in one.name
            else []
        )
        if stored and all(found is not None and found.has_min_max for found in stored):
            spans[one.name] = (
                float(min(found.min for found in stored)),
                float(max(found.max for found in stored)),
            )
    return spans


def _is_text(kind: pa.DataType) -> bool:
    return types.is_string(kind) or types.is_large_string(kind) or types.is_string_view(kind)


def _is_usable(kind: pa.DataType) -> bool:
    kind = kind.value_type if types.is_dictionary(kind) else kind
    return types.is_primitive(kind) or types.is_decimal(kind) or types.is_null(kind) or _is_text(kind)


def _read(source: pa.Buffer | Path, row_groups: Sequence[int] | None, skipped: Collection[str]) -> pa.Table:
    file = parquet.ParquetFile(source)
    metadata, schema = file.metadata, file.schema_arrow
    # pandas stores an index that has no name too. It is only row labels, unless it holds dates.
    fields = [
        one for one in schema if not one.name.startswith("__index_level_") or types.is_temporal(one.type)
    ]
    # Names that needed mending depend on their neighbours, so such a file is read whole.
    if skipped and distinct_names(schema.names) == schema.names:
        fields = [one for one in fields if one.name not in skipped] or fields[:1]
    row_groups = range(metadata.num_row_groups) if row_groups is None else row_groups
    groups = [metadata.row_group(k) for k in row_groups]
    height = sum(group.num_rows for group in groups)
    check_cells(height, len(fields))
    # Numbers are bounded by the limit on cells; this bounds the text.
    number_bytes = 8 * height * sum(not _is_text(one.type) for one in fields)
    check_unpacked(sum(group.total_byte_size for group in groups) - min(number_bytes, 8 * limits.MAX_CELLS))
    # Text is read as dictionaries where it can be, so that a long text repeated in every row is held once.
    stored = [group.column(k) for group in groups[:1] for k in range(group.num_columns)]
    coded = {column.path_in_schema for column in stored if column.has_dictionary_page}
    texts = [one.name for one in fields if _is_text(one.type) and one.name in coded]
    usable = list(dict.fromkeys(one.name for one in fields if _is_usable(one.type)))
    file = parquet.ParquetFile(source, metadata=metadata, read_dictionary=texts)
    table = file.read_row_groups(row_groups, usable, use_pandas_metadata=False)
    table = table.rename_columns(
        ["index" if name.startswith("__index_level_") else name for name in table.column_names]
    )
    # An evenly spaced index, such as years, is stored only as its start and step.
    for index in (schema.pandas_metadata or {}).get("index_columns", []):
        if isinstance(index, dict) and index["name"] is not None:
            first = sum(metadata.row_group(k).num_rows for k in range(min(row_groups, default=0)))
            values = index["start"] + index["step"] * np.arange(first, first + height)
            table = table.add_column(0, str(index["name"]), pa.array(values))
    left_out = [one.name for one in fields if not _is_usable(one.type)]
    return table.replace_schema_metadata({"texts": json.dumps(texts), "left_out": json.dumps(left_out)})


def body_of(table: pa.Table, file_format: str, options: ReadOptions) -> Body:
    """Numbers, dates and categories keep their type. Plain text is typed as it would be in a CSV file."""
    columns, about = table.columns, table.schema.metadata or {}
    coded, left_out = (json.loads(about.get(key, "[]")) for key in (b"texts", b"left_out"))
    is_text = [_is_text(one.type) or one.name in coded for one in table.schema]
    numbers = [at for at, column in enumerate(columns) if _fits_float(column)]
    matrix = np.empty((len(numbers), len(table)))
    for row, at in enumerate(numbers):
        matrix[row] = columns[at].cast(pa.float64(), safe=False).to_numpy()
    others = sorted(set(range(len(columns))) - set(numbers))

    def written(at: int) -> pa.ChunkedArray:
        """A number is written with the decimal mark by which it will be read."""
        cells = columns[at] if is_text[at] else columns[at].cast(pa.string())
        return pc.replace_substring(cells, ".", ",") if options.decimal == "," and at in numbers else cells

    return Body(
        Layout(table.column_names, 0, 1, [], []),
        Recipe(file_format, decimal=options.decimal or "."),
        matrix,
        numbers,
        {},
        lambda wanted: {at: written(at) for at in wanted},
        lambda wanted: {at: columns[at].to_pandas(integer_object_nulls=True) for at in wanted},
        None,
        {at: _typed(columns[at]) for at in others if not is_text[at]},
        notices=(Notice(Message("reading.nested_columns", columns=left_out)),) if left_out else (),
    )


def _fits_float(column: pa.ChunkedArray) -> bool:
    if types.is_integer(column.type):
        return all(abs(end or 0) <= LARGEST_EXACT for end in pc.min_max(column).as_py().values())
    return types.is_floating(column.type) or types.is_decimal(column.type) or types.is_null(column.type)


def _typed(column: pa.ChunkedArray) -> pd.Series:
    if types.is_integer(column.type):
        column = column.cast(pa.string())
    if types.is_time(column.type):
        return pd.Series(pd.arrays.ArrowExtensionArray(column))
    return column.to_pandas(date_as_object=False)
