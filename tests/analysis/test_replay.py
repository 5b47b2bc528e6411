"""New rows mean what the training file meant, whichever way they come in."""

import pickle

import numpy as np
import pandas as pd
import pytest

import regression_core as rc
from regression_core.analysis.model_file import pack
from regression_core.locales import Translator
from tests.cells import csv, least_squares

X = np.random.default_rng(0).uniform(1, 9, 30).round(2)
EUROPEAN = csv(x=X, y=X).replace(b",", b";").replace(b".", b",")
PERCENTAGES = csv(x=[f"{10 * x:.1f}%" for x in X], y=X / 10)
DAYS = pd.date_range("2021-01-01", periods=30, freq="4D")

# Each has the training file, a new one, and what is predicted for it.
CASES = {
    "multiplier": (csv(x=[f"{x}万" for x in X], y=X), "x\n5万\n0.06亿\n7\n", [5, 600, 7]),
    "one multiplier of several": (csv(x=[*(f"{x}k" for x in X), "1M"], y=[*X, 1000]), "x\n5k\n6k\n", [5, 6]),
    "a lost per cent sign": (PERCENTAGES, "x\n20%\n35\n", [0.2, 0.35]),
    "no per cent signs": (PERCENTAGES, "x\n2\n0.5\n35\n", [0.02, 0.005, 0.35]),
    "percentages as shares": (PERCENTAGES, "x\n0.35\n0.2\n1.1\n", [0.35, 0.2, 1.1]),
    "one odd share": (PERCENTAGES, "x\n0.35\n0.2\n0.4\n80\n", [0.35, 0.2, 0.4, 80]),
    "a few large shares": (PERCENTAGES, "x\n0.35\n0.35\n1.05\n1.1\n", [0.35, 0.35, 1.05, 1.1]),
    "signs lost in training": (csv(x=["9%", "50%", "0.5", "1.2"], y=[9, 50, 0.5, 1.2]), "x\n0.5\n", [0.5]),
    "shares in training": (csv(x=["1%", "4%", "0.2", "0.9"], y=[1, 4, 20, 90]), "x\n0.9\n", [90]),
    "small percentages": (csv(x=[f"{x / 10:.3f}%" for x in X], y=X), "x\n0.5\n", [5]),
    "small shares": (csv(x=[f"{x / 10:.3f}%" for x in X], y=X), "x\n0.005\n", [5]),
    "decimal comma": (EUROPEAN, 'x\n"5,125"\n"6,250"\n', [5.125, 6.25]),
    "its own decimal": (csv(x=X, y=X), "n;x\na;5,5\nb;6,25\n", [5.5, 6.25]),
    "unknown unit": (csv(x=[f"{x} kg" for x in X], y=X), "x\n3 lb\n4 lb\n", [X.mean()] * 2),
    "lost zero": (csv(x=["01", "02", "10"] * 10, y=[0, 10, -10] * 10), "x\n2\n10\n", [10, -10]),
    "real 999": (csv(x=X * 200, y=X * 200), "x\n1\n2\n3\n4\n5\n6\n999\n999\n", [1, 2, 3, 4, 5, 6, 999, 999]),
    "code": (csv(x=[*X, -200], y=[*X, X.mean()]), "x\n-200\n", [X.mean()]),
    "month first": (csv(x=DAYS.strftime("%m/%d/%Y"), y=np.arange(30) * 4), "x\n02/01/2021\n", [31]),
    "minutes": (csv(x=["59:00", "1:01:00", "1:10:00", "55:00"], y=[59, 61, 70, 55]), "x\n20:30\n", [20.5]),
    "century": (csv(x=[f"15/06/{year}" for year in range(50, 80)], y=range(50, 80)), "x\n15/06/55\n", [55]),
    "sign": (csv(x=[*X, *["<1"] * 5], y=[*X, *[0.2] * 5]), "x\n<1\n1\n", [0.2, 1]),
    "level like a marker": (csv(x=["None", "Some"] * 9, y=[1, 2] * 9), "x\nNone\n", [1]),
}  # fmt: skip


def saved(table):
    return rc.load_model(pack(least_squares(table, target="y").result.model))


@pytest.mark.parametrize("train", [rc.load_table, rc.read_table])
@pytest.mark.parametrize("name", CASES)
def test_a_new_file_is_read_by_the_training_files_recipe(name, train):
    data, new, expected = CASES[name]
    model = saved(train(data))
    for found in (rc.score_file(model, new.encode()).predictions, model.predict(rc.read_table(new.encode()))):
        assert found["prediction"].tolist() == pytest.approx(expected, rel=1e-4, abs=1e-8)


def test_a_new_file_may_have_its_own_encoding_separator_and_layout():
    model = saved(csv(面积=X, 区=["东", "西"] * 15, y=X + [0, 5] * 15))
    new = "新房源\n\n区\t备注\t面积\n西\t好\t2\n东\t差\t3\n".encode("gbk")
    assert rc.score_file(model, new).predictions["prediction"].tolist() == pytest.approx([7, 3])


def test_a_model_with_chinese_levels_reads_gbk():
    model, new = (
        saved(csv(sex=["男", "女"] * 9, y=[3, 8] * 9)),
        ("sex,n\n" + "男,1\n女,2\n" * 15).encode("gbk"),
    )
    for found in (rc.score_file(model, new).predictions, model.predict(rc.read_table(new))):
        assert found["prediction"].tolist() == pytest.approx([3, 8] * 15)


def test_another_order_of_day_and_month_is_told():
    scored = rc.score_file(saved(CASES["month first"][0]), b"x\n03/04/2021\n13/04/2021\n")
    assert "column_other_date_order" in {notice.code for notice in scored.notices}


def test_the_rows_note_names_an_unknown_unit():
    scored = rc.score_file(saved(CASES["unknown unit"][0]), b"x\n3 kg\n4 lb\n")
    assert ["lb" in note for note in scored.table(Translator("en"))["prediction_note"]] == [False, True]


def test_the_users_own_markers_are_remembered():
    model = saved(rc.load_table(csv(x=[*X, 0], y=[*X, X.mean()]), rc.ReadOptions(missing=("0",))))
    for found in (rc.score_file(model, b"x\n0.0\n").predictions, model.predict(pd.DataFrame({"x": [0]}))):
        assert found["prediction"].tolist() == pytest.approx([X.mean()])


def test_the_recipe_survives_the_users_work_on_a_frame(tmp_path):
    frame = rc.read_table(CASES["multiplier"][0])
    worked = pickle.loads(pickle.dumps(frame[frame["x"] > 2].assign(z=1.0).sort_values("y")))
    assert rc.score_file(saved(worked), "x\n1亿\n".encode()).predictions["prediction"][0] == pytest.approx(
        1e4
    )
    frame.to_parquet(tmp_path / "frame.parquet")
    assert pd.read_parquet(tmp_path / "frame.parquet").equals(frame)


def test_cells_that_the_user_changed_are_predicted_as_changed():
    new = rc.read_table("x\n5万\n0.06亿\n9万\n".encode())[::-1]
    new.loc[0, "x"] = 2.0
    assert saved(CASES["multiplier"][0]).predict(new)["prediction"].tolist() == pytest.approx([9, 600, 2])


@pytest.mark.parametrize("values", [[35, 20], [0.35, 0.2]])
def test_percentages_come_as_numbers_in_a_file_of_typed_columns(values):
    file = pd.DataFrame({"x": values}).to_parquet()
    found = rc.score_file(saved(rc.load_table(PERCENTAGES)), file)
    np.testing.assert_allclose(found.predictions["prediction"], [0.35, 0.2], atol=1e-6)


@pytest.mark.parametrize(
    ("suffix", "language", "label"),
    [
        ("万", "zh", "x（万）"),
        ("万", "en", "x (×10,000)"),
        (" kg", "en", "x (kg)"),
        ("%", "en", "x (1 is 100%)"),
    ],
)
def test_a_saved_model_names_the_unit_of_each_number(suffix, language, label):
    model = saved(rc.load_table(csv(x=[f"{x}{suffix}" for x in X], y=X)))
    assert model.recipe.columns["x"].named("x", Translator(language)) == label


def test_typed_numbers_are_not_read_again_by_the_training_files_decimal_comma():
    model = saved(rc.load_table(b"x;y\n2,5%;0,025\n50,5%;0,505\n90,5%;0,905\n180,5%;1,805\n"))
    found = rc.score_file(model, pd.DataFrame({"x": [1.125, 1.375]}).to_parquet())
    np.testing.assert_allclose(found.predictions["prediction"], [1.125, 1.375])


def test_a_column_that_was_rescaled_is_no_longer_one_of_shares():
    model = saved(rc.read_table(PERCENTAGES).assign(x=lambda table: 100 * table["x"]))
    assert rc.score_file(model, b"x\n35\n").predictions["prediction"][0] == pytest.approx(0.35)
    assert model.recipe.columns["x"].named("x", Translator()) == "x"


def test_a_unit_that_is_in_the_name_is_not_said_again():
    column = rc.load_table(csv(x=[f"{x} kg" for x in X], y=X)).recipe.columns["x"]
    assert [column.named(name, Translator()) for name in ("w (kg)", "w_kg")] == ["w (kg)", "w_kg"]


def test_no_fix_turns_the_target_into_text():
    table = rc.load_table(csv(x=[*X, 5, "ask"], y=[*X[::-1], "POA", 5]))
    notices = [one for one in least_squares(table, target="y").notices if one.code == "unreadable"]
    assert [one.fix and one.fix.changes for one in notices] == [{"text_columns": ("x",)}, None]
