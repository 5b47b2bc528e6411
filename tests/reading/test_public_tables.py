import json

import pytest

from regression_core.reading import read_table
from regression_core.reading.options import ReadOptions
from tests.cells import load_cells


def test_public_tables_read_as_recorded(shared_data):
    for entry in json.loads((shared_data / "readings.json").read_text(encoding="utf-8")):
        if entry["file"].startswith("nist/"):
            continue
        path = shared_data / entry["file"]
        sheet = "d4.4" if entry["file"] == "mvstats4.xlsx" else None
        frame = read_table(path, sheet=sheet)
        # The record counts neither an unnamed column beside named ones, nor a time of day.
        uncounted = ["Time"] if entry["file"] == "abalone.txt" else ["V1", "Time"]
        numeric = frame.select_dtypes("float64").columns.difference(uncounted)
        target = frame[entry["target"]]
        found = (len(frame), target.count(), target.sum(), len(numeric))
        recorded = tuple(entry[key] for key in ("rows", "target_count", "target_sum", "numeric_columns"))
        assert found == pytest.approx(recorded, rel=1e-9), entry["file"]
        assert load_cells(path, ReadOptions(sheet=sheet)).shape == frame.shape


def test_air_quality_codes_can_be_kept(shared_data):
    frame = read_table(shared_data / "AirQualityUCI.csv", keep_codes=True)
    assert frame["C6H6(GT)"].sum() == pytest.approx(17457.2)


def test_none_is_a_level_in_ames(shared_data):
    assert "None" in read_table(shared_data / "ames_train.csv")["MasVnrType"].cat.categories
