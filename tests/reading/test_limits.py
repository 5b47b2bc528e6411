"""Files past a limit are refused before they are unpacked."""

import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from regression_core import limits
from regression_core.errors import InputError
from regression_core.reading import load_table


def refusal(source):
    with pytest.raises(InputError) as caught:
        load_table(source)
    return caught.value.message.key.removeprefix("reading.")


def workbook(engine):
    pd.DataFrame({"x": [1, 2], "y": [3, 5]}).to_excel(file := io.BytesIO(), engine=engine, index=False)
    return file


def edited(file, part, old, new):
    with zipfile.ZipFile(file) as given, zipfile.ZipFile(result := io.BytesIO(), "w") as changed:
        assert old in given.read(part)
        for name in given.namelist():
            content = given.read(name)
            changed.writestr(
                name, content.replace(old, new) if name == part else content, zipfile.ZIP_DEFLATED
            )
    return result


def test_a_file_over_the_size_limit(tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    assert refusal(tmp_path / "large.csv") == "file_too_large"


def test_too_many_cells(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 100)
    frame = pd.DataFrame(np.zeros((51, 2)), columns=["x", "y"])
    assert refusal(frame.to_csv(index=False).encode()) == "too_many_cells"
    assert refusal(frame.to_parquet()) == "too_many_cells"
    assert len(load_table(frame[:50].to_parquet()).frame) == 50


def test_a_workbook_or_parquet_file_that_unpacks_too_large(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 100_000)
    padded = edited(
        workbook("openpyxl"), "xl/worksheets/sheet1.xml", b"<sheetData>", b"<sheetData>" + b" " * 200_000
    )
    assert refusal(padded) == "unpacks_too_large"
    texts = pd.DataFrame({"x": [f"{k:01000}" for k in range(200)]})
    assert refusal(texts.to_parquet(compression="zstd")) == "unpacks_too_large"


def test_one_cell_far_away():
    book = openpyxl.load_workbook(workbook("openpyxl"))
    book.active["XFD1048576"] = 1
    book.save(file := io.BytesIO())
    assert refusal(file) == "stray_cell"


def test_formatting_far_away_is_no_cell():
    book = openpyxl.load_workbook(workbook("openpyxl"))
    book.active["XFD1048576"].number_format = "0.0"
    book.save(file := io.BytesIO())
    assert load_table(file).frame.shape == (2, 2)


def test_repeats_in_ods():
    rows = b'<table:table-row table:number-rows-repeated="1000000"><table:table-cell %s'
    rows += b' table:number-columns-repeated="1000"/></table:table-row></table:table>'

    def with_rows(cell):
        return edited(workbook("odf"), "content.xml", b"</table:table>", rows % cell)

    assert refusal(with_rows(b'office:value-type="float" office:value="1"')) == "too_many_cells"
    assert load_table(with_rows(b"")).frame.shape == (2, 2)
