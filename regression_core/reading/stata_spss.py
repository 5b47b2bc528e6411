"""Stata and SPSS files. A column whose every value has a label becomes those labels."""

import io
from typing import Any

import pandas as pd
import pyarrow as pa

from regression_core.errors import InputError
from regression_core.reading.body import Body
from regression_core.reading.file import check_cells
from regression_core.reading.options import ReadOptions
from regression_core.reading.parquet import body_of


def read_stata_or_spss(data: bytes, file_format: str, options: ReadOptions) -> Body:
    import pyreadstat

    read: Any = pyreadstat.read_dta if file_format == "stata" else pyreadstat.read_sav
    try:
        _, about = read(io.BytesIO(data), metadataonly=True, encoding=options.encoding)
        check_cells(about.number_rows or 0, about.number_columns)
        frame, about = read(io.BytesIO(data), encoding=options.encoding)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError) as error:
        raise InputError("reading.broken_statistics_file") from error
    for name, labels in about.variable_value_labels.items():
        # An amount may have labels for only a few values, such as 99 for "refused". It stays a number.
        if name not in options.number_columns and frame[name].dropna().isin(list(labels)).all():
            frame[name] = pd.Categorical(frame[name].map(labels))
    return body_of(pa.Table.from_pandas(frame, preserve_index=False), file_format, options)
