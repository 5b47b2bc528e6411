"""Encodings, workbooks, Parquet, DataFrames, and files that cannot be read."""

import datetime
import decimal
import io
from dataclasses import fields

import numpy as np
import openpyxl
import pandas as pd
import pytest

from regression_core.errors import InputError
from regression_core.locales import Translator
from regression_core.reading import ReadOptions, load_table, read_table, table_from_frame
from tests.cells import load_cells

HOUSES = pd.DataFrame(
    {
        "sold": pd.date_range("2021-03-01", periods=6, unit="us"),
        "place": pd.Categorical(["north", "south"] * 3),
        "area": [88.5, 70, np.nan, 1.204, 120, 64],
        "price": [3.0, 2, 4, 1, 5, 2],
    }
)


def xlsx(merge=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        if merge:
            sheet.merge_cells(merge)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        ("面积,楼层,房价", "gbk"),
        ("面积,楼层,房价", "utf-16"),
        ("面积,楼层,房价", "utf-8-sig"),
        ("Größe,Étage,Preis €", "cp1252"),
    ],
)
def test_encodings(names, encoding):
    assert list(read_table(f"{names}\n88.5,3,120\n70,5,98\n".encode(encoding))) == names.split(",")


@pytest.mark.parametrize("engine", ["openpyxl", "odf", "parquet"])
def test_typed_formats_are_told_by_content(engine, tmp_path):
    file = io.BytesIO()
    HOUSES.to_parquet(file) if engine == "parquet" else HOUSES.to_excel(file, engine=engine, index=False)
    (tmp_path / "houses.csv").write_bytes(file.getvalue())
    table = load_table(tmp_path / "houses.csv")
    pd.testing.assert_frame_equal(table.frame, HOUSES)
    assert table.name == "houses.csv"
    assert load_cells(file)["price"].tolist() == [3, 2, 4, 1, 5, 2]


def test_a_workbook_opens_on_its_first_sheet_with_numbers():
    rows = [[], [None, "Survey"], [None, "x", "y"], *([None, k * k, k % 3] for k in range(6))]
    data = xlsx(empty=[], cover=[["About", "Text"], ["Year", 2021]], data=rows, more=rows)
    table = load_table(data)
    assert (table.recipe.sheet, table.recipe.header_row) == ("data", 3)
    assert table.sheets == ("empty", "cover", "data", "more")
    assert list(read_table(data, sheet="data", header_row=3)) == ["x", "y"]
    with pytest.raises(InputError, match="cover, data"):
        read_table(data, sheet="other")


def test_a_sheet_mixes_native_cells_with_typed_text():
    rows = [
        ["place", "x", "at"],
        ["north", 1.204, datetime.time(6, 30)],
        [None, "2,5", datetime.time(7)],
        ["south", "#DIV/0!", datetime.time(8)],
        ["Total", 3.704, None],
    ]
    frame = read_table(xlsx(merge="A2:A3", data=rows))
    assert frame["place"].tolist() == ["north", "north", "south"]
    np.testing.assert_array_equal(frame[["x", "at"]], [[1.204, 6.5], [2.5, 7], [np.nan, 8]])
    assert "#DIV/0!" in " ".join(frame.attrs["notices"])


def test_parquet_types():
    given = pd.DataFrame(
        {
            "id": [2**60, 2**60 + 1],
            "flag": [True, None],
            "money": [decimal.Decimal("1.25"), None],
            "day": [datetime.date(2021, 3, 4), None],
            "at": [datetime.time(6, 30), None],
            "word": ["a", None],
            "list": [[1], [2]],
        },
        index=[7, 3],
    )
    table = load_table(given.to_parquet())
    assert table.frame.iloc[0].tolist() == [str(2**60), "True", 1.25, pd.Timestamp("2021-03-04"), 6.5, "a"]
    assert table.frame.iloc[1, 1:].isna().all()
    assert [notice.code for notice in table.notices] == ["nested_columns"]


def test_a_frame_is_converted_but_not_changed_or_copied():
    given = pd.DataFrame(
        {
            0: [1.5, -999.0],
            "n": pd.array([1, None], dtype="Int64"),
            "flag": [True, False],
            "text": pd.array(["1", None], dtype="string"),
            "mixed": [1, "a"],
            "levels": pd.Categorical([1, 2]),
            "when": pd.to_datetime(["2021-03-04 00:00+02:00", None]),
        },
        index=["a", "b"],
    ).rename(columns={"mixed": "n"})
    before = given.copy()
    frame = table_from_frame(given).frame
    pd.testing.assert_frame_equal(given, before)
    assert list(frame) == ["0", "n", "flag", "text", "n_2", "levels", "when"]
    assert frame.loc[0].tolist() == [1.5, 1.0, "True", "1", "1", "1", pd.Timestamp("2021-03-04")]
    assert frame.loc[1].isna().tolist() == [False, True, False, True, False, False, True]
    assert np.shares_memory(frame["0"].to_numpy(), given[0].to_numpy())
    assert list(map(str, table_from_frame(given[:0]).frame.dtypes)) == list(map(str, frame.dtypes))


def test_the_digest_follows_cells_and_options():
    data = b"x,y\n1,a\n2,b\n"
    digests = [
        load_table(other).digest for other in (data, data.replace(b"2", b"3"), data.replace(b"b", b"c"))
    ]
    assert len({*digests, load_table(data, ReadOptions(text_columns=("x",))).digest}) == 4
    assert load_table(data).digest == digests[0]


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (b"", {}, "no table"),
        (b" \n\n", {}, "no table"),
        (b"a,b\n", {}, "no rows"),
        (b"\x89PNG\r\n\x1a\n" + bytes(50), {}, "picture"),
        (bytes(range(256)) * 9, {}, "known format"),
        (b"\x1f\x8b\x08", {}, "compressed file is damaged"),
        (b'[{"a": 1}]', {}, "JSON"),
        (b"<html><table>", {}, "HTML"),
        (xlsx(a=[[1]])[:900], {}, "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), {}, "damaged"),
        (HOUSES.to_parquet()[:500], {}, "damaged"),
        ("面积\n1".encode("gbk"), {"encoding": "utf-8"}, "not valid utf-8"),
        (b"a\n1", {"encoding": "klingon"}, "klingon"),
        (b"a\n1\0", {"encoding": "utf-8"}, "Line 2"),
        (b"a\n1", {"separator": "ab"}, "one character"),
        (b"a\n1", {"decimal": ";"}, "decimal mark"),
        (b"a\n1", {"header_row": 9}, "Row 9"),
        ("no/such/file.csv", {}, "Check the path"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_names_its_cause(data, options, cause):
    with pytest.raises(InputError, match=cause):
        read_table(data, **options)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_option_has_its_own_label(language):
    labels = {Translator(language)(f"reading.option_{field.name}") for field in fields(ReadOptions)}
    assert len(labels) == len(fields(ReadOptions))


@pytest.mark.parametrize(
    "how",
    [{"row_group_size": 1}, {"use_dictionary": False, "column_encoding": {"place": "DELTA_BYTE_ARRAY"}}],
)
def test_parquet_text_in_any_encoding(how):
    pd.testing.assert_frame_equal(read_table(HOUSES.astype({"place": "str"}).to_parquet(**how)), HOUSES)


def test_accents_are_the_same_however_they_are_composed():
    frame = read_table("cafe\u0301,y\nne\u0301,1\nn\u00e9,2\n".encode())
    assert frame["caf\u00e9"].tolist() == ["n\u00e9"] * 2
