"""Stata and SPSS files. A column most of whose values have labels becomes those labels."""

import io
from dataclasses import replace
from typing import Any

import pandas as pd
import pyarrow as pa

from regression_core.errors import InputError
from regression_core.locales import Message
from regression_core.notices import Fix, Notice
from regression_core.reading.body import Body
from regression_core.reading.file import check_cells
from regression_core.reading.options import ReadOptions
from regression_core.reading.parquet import body_of

_MONTHS_IN_PERIOD = {"%tm": 1, "%tq": 3, "%th": 6}


def read_stata_or_spss(data: bytes, file_format: str, options: ReadOptions) -> Body:
    import pyreadstat

    read: Any = pyreadstat.read_dta if file_format == "stata" else pyreadstat.read_sav
    try:
        _, about = read(io.BytesIO(data), metadataonly=True, encoding=options.encoding)
        check_cells(about.number_rows or 0, about.number_columns)
        frame, about = read(io.BytesIO(data), encoding=options.encoding)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError) as error:
        raise InputError("reading.broken_statistics_file") from error
    notices = []
    for name, labels in about.variable_value_labels.items():
        # An amount may have labels for only a few values, such as 99 for "refused", which are codes.
        values = frame[name].dropna()
        is_labelled = pd.Series(values.unique()).isin(list(labels))
        if name not in options.number_columns and is_labelled.mean() > 0.5:
            unlabelled = {value: f"{value}".removesuffix(".0") for value in values.unique()}
            frame[name] = pd.Categorical(frame[name].map(unlabelled | labels))
        elif values.dtype.kind in "fi" and not is_labelled.all() and not options.keep_codes:
            plain = values[~values.isin(list(labels))]
            is_code = frame[name].isin(list(labels)) & ~frame[name].between(plain.min() - 1, plain.max() + 1)
            if is_code.any():
                told = [labels[value] for value in frame[name][is_code].unique()]
                message = Message("reading.labelled_codes", name=name, count=int(is_code.sum()), labels=told)
                notices.append(
                    Notice(message, fix=Fix(Message("reading.fix_keep_codes"), {"keep_codes": True}))
                )
                frame[name] = frame[name].mask(is_code)
    for name, style in about.original_variable_types.items():
        if months := _MONTHS_IN_PERIOD.get(str(style)[:3]):  # Stata counts these from 1960.
            since_1970 = frame[name].astype(float).to_numpy() * months - 120
            frame[name] = since_1970.astype("datetime64[M]").astype("datetime64[us]")
    body = body_of(pa.Table.from_pandas(frame, preserve_index=False), file_format, options)
    return replace(body, notices=tuple(notices))
