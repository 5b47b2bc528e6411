"""However a table is cut into parts, it means what the one file means."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st

import regression_core as rc
from regression_core.design.parts import open_parts
from regression_core.reading.encodings import candidates_for
from regression_core.reading.parts import find_parts, settle_parts
from tests.cells import least_squares, slopes

ROWS = 40
ROW = np.arange(ROWS)
X = np.random.default_rng(0).uniform(1, 9, ROWS).round(2)
# In each column, only some rows show what the others mean.
COLUMNS = {
    "day": [f"01/{day // 2 + 1:02}/2021" for day in ROW],
    "born": [f"15/06/{year:02}" for year in (ROW + 55) % 100],
    "failed": np.where(ROW < 9, -999, X),
    "once": np.where(ROW == 31, -200, X * 10).round(1),
    "real": np.where(ROW > 30, 999 - (ROW - 31) * 90, X).round(1),
    "revenue": [f"{x}亿" if row > 35 else f"{x}万" for row, x in enumerate(X)],
    "sex": np.where(ROW % 3, "男", "女"),
    "late": np.where(ROW < 12, "", np.where(ROW % 2, "north", "North")),
    "limit": np.where(ROW % 7, X.astype(str), "<1"),
    "weight": [f"{x} lb" if row < 11 else f"{x} kg" for row, x in enumerate(X)],
    "branch": np.where(ROW < 30, "10", np.where(ROW % 2, "02", "01")),
    "grade": np.where(ROW < 20, (ROW % 3).astype(str), np.where(ROW % 2, "pass", "fail")),
    "km": [f"{x:.3f}" if row < 25 else f"{x:.2f}" for row, x in enumerate(X)],
    "race": [f"{50 + row}:22" if row < 10 else f"1:{row:02}:37" for row in ROW],
    "blank": np.where(ROW < 15, "NA", X.astype(str)),
}


@settings(max_examples=60)
@given(
    names=st.lists(st.sampled_from(list(COLUMNS)), min_size=1, max_size=5, unique=True),
    cuts=st.lists(st.integers(0, ROWS), min_size=1, max_size=5).map(sorted),
    separator=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "gbk"]),
)
def test_any_cut_gives_the_one_files_table(tmp_path_factory, names, cuts, separator, encoding):
    folder, table = tmp_path_factory.mktemp("cut"), pd.DataFrame({name: COLUMNS[name] for name in names})
    table = table.assign(y=ROW * 2).astype(str)
    if separator == ";":
        table = table.replace(r"\.", ",", regex=True)
    for number, (start, stop) in enumerate(zip([0, *cuts], [*cuts, ROWS], strict=True)):
        table[start:stop].to_csv(folder / f"{number}.csv", sep=separator, encoding=encoding, index=False)
    whole = rc.load_table(table.to_csv(sep=separator, index=False).encode(encoding), language="zh")
    settled = settle_parts(find_parts(str(folder)), rc.ReadOptions(), candidates_for("zh"), map)
    frames = [settled.read(part, list(whole.frame)).frame for part in settled.parts]
    assert settled.recipe.columns == whole.recipe.columns
    plain = dict.fromkeys(whole.frame.select_dtypes("category"), "str")
    found = pd.concat([frame.astype(plain) for frame in frames], ignore_index=True)
    pd.testing.assert_frame_equal(found, whole.frame.astype(plain))


def test_parts_with_marks_and_codes_give_the_one_files_fit(tmp_path):
    table = pd.DataFrame({name: COLUMNS[name] for name in ("day", "failed", "limit", "weight", "late")})
    table = table.assign(y=np.where(ROW == 33, -999, X + np.sin(ROW)))
    for start in range(0, ROWS, 4):
        table[start : start + 4].to_csv(tmp_path / f"{start}.csv", index=False)
    found, expected = map(least_squares, (open_parts(str(tmp_path)), table.to_csv(index=False).encode()))
    pd.testing.assert_series_equal(slopes(found), slopes(expected), rtol=1e-7)
    assert found.train_rows == expected.train_rows == 39


@pytest.mark.parametrize("by", [["city"], ["year", "city"]])
def test_a_partitioned_folder_is_read_as_pandas_reads_it(tmp_path, by):
    table = pd.DataFrame({"x": X, "city": np.where(ROW % 2, "New York", "北京"), "year": 2020 + ROW % 3})
    table.assign(y=X + 3 * (ROW % 2) + ROW % 3 + np.sin(ROW)).to_parquet(tmp_path, partition_cols=by)
    expected = slopes(least_squares(pd.read_parquet(tmp_path)))
    for source in (open_parts(str(tmp_path)), rc.load_table(tmp_path)):
        pd.testing.assert_series_equal(slopes(least_squares(source)), expected)
