"""Tables as CSV that a spreadsheet opens properly, and in which text stays text."""

import codecs
import io
import zipfile

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from regression_core.analysis.findings import Findings
from regression_core.analysis.tables import on_offer
from regression_core.locales import Translator

_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
# A number may have either decimal mark, thousands separators, an exponent or a per cent sign.
_NUMBER = r"^\s*[+-]\s?[$€£¥]?[\d.,]*\d[\d.,' \x{a0}\x{202f}]*([eE][+-]?\d+)?\s?%?\s*$"


def csv_bytes(table: pd.DataFrame, *, for_excel: bool = True) -> bytes:
    """Numbers keep all their digits. Excel needs the byte-order mark to read UTF-8; a pipe does not."""
    columns = [_safe(column) for _, column in table.items()]
    names = _guarded(pa.array(map(str, table.columns), pa.string())).to_pylist()
    file = io.BytesIO()
    if for_excel:
        file.write(codecs.BOM_UTF8)
    csv.write_csv(pa.table(columns, names=names), file)
    return file.getvalue()


def tables_zip(found: Findings, t: Translator) -> bytes:
    """Every table on offer, with a list of contents that says what rows each rests on."""
    t = found.analysis.words(t)
    tables = {f"{name}.csv": build(found).translated(t) for name, build in on_offer(found).items()}
    listed = [(name, table.title, table.note) for name, table in tables.items()]
    contents = pd.DataFrame(listed, columns=[t("export.file"), t("export.title"), t("export.note")])
    frames = {"contents.csv": contents} | {name: table.frame for name, table in tables.items()}
    return zip_bytes({name: csv_bytes(frame) for name, frame in frames.items()})


def zip_bytes(files: dict[str, bytes]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def _safe(column: pd.Series) -> pa.Array:
    if column.dtype.kind in "fiub":
        return pa.array(column)
    return _guarded(pa.array(column.astype("str")).cast(pa.string()))


def _guarded(texts: pa.Array) -> pa.Array:
    """Puts an apostrophe before text that a spreadsheet would run as a formula."""
    runs = pc.and_not(pc.match_substring_regex(texts, _FORMULA), pc.match_substring_regex(texts, _NUMBER))
    return (
        pc.if_else(runs, pc.binary_join_element_wise("'", texts, ""), texts)
        if pc.any(runs).as_py()
        else texts
    )
