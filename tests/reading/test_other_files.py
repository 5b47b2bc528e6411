"""Packed files, statistics packages' files, tables on their side, and files that could mislead."""

import bz2
import datetime
import gzip
import io
import lzma
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

import regression_core as rc
from regression_core import limits
from tests.cells import codes, csv

PLAIN = csv(x=[1.5, 2, 4], group=["a", "b", "a"], y=[3, 5, 9])


def zipped(**members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return packed.getvalue()


def workbook(rows, hidden=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for number in hidden:
        book.active.row_dimensions[number].hidden = True
    book.save(saved := io.BytesIO())
    return saved.getvalue()


PACKERS = [
    gzip.compress,
    bz2.compress,
    lzma.compress,
    lambda data: zipped(**{"t.csv": data, "__MACOSX/._t": b"0"}),
]


@pytest.mark.parametrize("pack", PACKERS)
def test_a_packed_table_is_the_table(pack):
    assert rc.read_table(pack(PLAIN)).equals(rc.read_table(PLAIN))
    with pytest.raises(rc.InputError, match="damaged"):
        rc.read_table(pack(PLAIN)[:-30])


@pytest.mark.parametrize("pack", PACKERS)
def test_the_size_limit_is_on_what_is_unpacked(pack, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10_000)
    with pytest.raises(rc.InputError, match="MB"):
        rc.read_table(pack(PLAIN * 1000))


def test_a_zip_of_two_tables_names_them():
    with pytest.raises(rc.InputError, match=r"train\.csv"):
        rc.read_table(zipped(**{"train.csv": PLAIN, "test.csv": PLAIN}))


@pytest.mark.parametrize("write", [pyreadstat.write_dta, pyreadstat.write_sav])
def test_value_labels_are_levels(tmp_path, write):
    frame = pd.DataFrame({"sex": [1, 2, 2, np.nan], "score": [1, 2, 3, 9], "y": [1.5, 2, 3, 4]})
    write(
        frame,
        tmp_path / "table",
        variable_value_labels={"sex": {1: "男", 2: "女"}, "score": {1: "low", 9: "refused"}},
    )
    found = rc.read_table(tmp_path / "table")
    assert found["sex"].dropna().tolist() == ["男", "女", "女"]
    assert found["score"].dropna().tolist() == [1, 2, 3]
    with pytest.raises(rc.InputError):
        rc.read_table((tmp_path / "table").read_bytes()[:200])


@pytest.mark.parametrize(
    "write", [lambda rows: "\n".join(",".join(map(str, row)) for row in rows).encode(), workbook]
)
def test_a_table_with_a_sample_in_each_column(write):
    rows = [["gene", "s1", "s2", "s3"], ["TP53", 1.5, 2, 4], ["group", "a", "b", "a"], ["y", 3, 5, 9]]
    found = rc.read_table(write(rows), transpose=True)
    assert found.to_dict("list") == {row[0]: row[1:] for row in rows}


@pytest.mark.parametrize(
    "index", [pd.date_range("2021-01-01", periods=3), pd.RangeIndex(2001, 2004, name="Year")]
)
def test_a_parquet_files_index_is_a_column(index):
    found = rc.read_table(pd.DataFrame({"y": [1.0, 2, 4]}, index).to_parquet())
    assert found[index.name or "index"].tolist() == index.tolist()


def test_times_keep_their_own_clock():
    times = pd.date_range("2021-03-10 08:00", periods=9, freq="D", tz="America/New_York")
    frame = pd.DataFrame({"at": times, "y": range(9)})
    for data in (frame.to_parquet(), frame.to_csv(index=False).encode()):
        assert set(rc.read_table(data)["at"].dt.hour) == {8}


def test_a_workbooks_durations_hidden_rows_and_formulas():
    rows = [["worked", "y"], *([datetime.timedelta(hours=hours), 1] for hours in (8, 30.5, 41))]
    table = rc.load_table(workbook(rows, hidden=[3]))
    assert table.frame["worked"].tolist() == [8, 30.5, 41]
    assert "hidden_rows" in codes(table)
    with pytest.raises(rc.InputError, match="save"):
        rc.read_table(workbook([["x", "y"], [1, "=A2*2"], [2, "=A3*2"]]))
    assert rc.read_table(workbook([["x", "y"], [1, 2], [2, 5], [3, 1], ["Total", "=SUM(B2:B4)"]])).shape == (
        3,
        2,
    )


def test_an_old_encoding_is_a_guess_with_the_others_on_offer():
    data = "Площадь,Цена\n1,2\n3,5\n".encode("cp1251")
    notice = next(one for one in rc.load_table(data).notices if one.code == "encoding_guessed")
    right = next(fix for fix in notice.fixes if "Площадь" in str(fix.label))
    assert list(rc.read_table(data, **right.changes)) == ["Площадь", "Цена"]
    assert "encoding_guessed" not in codes(rc.load_table(data.decode("cp1251").encode()))


def test_two_chinese_letters_in_a_file_of_english():
    data = csv(sex=["男", "女"] * 9, y=range(18)).decode().encode("gbk")
    assert set(rc.load_table(data, language="zh").frame["sex"]) == {"男", "女"}


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        (
            '18.0   8   307.0\t"chevy malibu"\n15.0   6   350.0\t"buick 320"\n9.5   4   98.0\t"ford"\n',
            "V3",
            [307, 350, 98],
        ),
        (
            "  A  RT Team      Conf\n  1   1 North St  A1\n  4   2 Lakeside  B1\n  7   3 Hill Top  A1\n",
            "RT",
            [1, 2, 3],
        ),
        (
            'Q1,Q2\nHow rested?,How long?\n"{""ImportId"":""1""}","{""ImportId"":""2""}"\n1,7\n2,8\n4,6\n',
            "Q2",
            [7, 8, 6],
        ),
        ("t,y\n59:24,1\n1:00:36,2\n58:30,3\n", "t", [0.99, 1.01, 0.975]),
        ("s,y\n" + "".join(f"{n:02},1\n" for n in range(24)), "s", list(range(24))),
    ],
)
def test_layouts_and_cells_that_could_mislead(text, name, expected):
    assert rc.read_table(text.encode())[name].tolist() == pytest.approx(expected)


def test_a_stray_quote_and_a_list_in_a_cell_are_told():
    assert "stray_quotes" in codes(
        rc.load_table(b'x,s,y\n1,a,2\n2,",3\n' + b"3,b,4\n" * 9 + b'4,",5\n5,a,6\n')
    )
    assert "commas_between_commas" in codes(rc.load_table(csv(chosen=["1,2", "2", "1,3"] * 3, y=range(9))))
