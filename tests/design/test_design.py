import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings, strategies as st

import regression_core as rc
from regression_core.design.shuffle import shuffled_ranks
from regression_core.locales import Translator
from regression_core.reading.samples import SAMPLES, load_sample
from tests.houses import houses

t = Translator()


def coefficients(analysis):
    return dict(zip(analysis.final_terms(t), analysis.result.final.coef, strict=True))


@settings(max_examples=20)
@given(st.integers(1, 300_000), st.integers(0, 99))
def test_the_shuffle_is_a_permutation_that_any_row_can_ask_about(count, seed):
    ranks = shuffled_ranks(np.arange(count), count, seed)
    np.testing.assert_array_equal(np.sort(ranks), np.arange(count))
    np.testing.assert_array_equal(shuffled_ranks(np.arange(count)[-5:], count, seed), ranks[-5:])
    assert count < 1000 or abs(np.corrcoef(ranks[1:], ranks[:-1])[0, 1]) < 5 / np.sqrt(count)


def test_terms_match_a_formula_in_statsmodels():
    table = houses().dropna().assign(weight=lambda t: t["floor"] / 2)
    options = {
        "log": ["area"],
        "polynomial": ["age"],
        "interactions": [("age", "district")],
        "weights": "weight",
    }
    analysis = rc.analyse(
        table,
        model="ols",
        features=["area", "age", "district", "sold"],
        log_target=True,
        reference={"district": "south"},
        **options,
    )
    formula = "np.log(price) ~ np.log(area) + I(age**2) + age * C(district, Treatment('south')) + days"
    table["days"] = (table["sold"] - table["sold"].min()).dt.days
    expected = smf.wls(formula, table, weights=table["weight"]).fit().params.iloc[1:]
    assert sorted(coefficients(analysis).values()) == pytest.approx(sorted(expected))
    assert list(coefficients(analysis)) == [
        "log(area)",
        "age",
        "age^2",
        "district=centre",
        "district=north",
        "sold (days)",
        "age × district=centre",
        "age × district=north",
    ]


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("first_blank", [0, 20_000])
def test_blanks_take_the_mean(offset, first_blank):
    table = houses(21_000).dropna(subset="age")[["area", "age", "price"]].reset_index(drop=True)
    table = pd.concat([table, table]).reset_index(drop=True).assign(area=lambda t: t["area"] + offset)
    table.loc[first_blank::7, "area"] = np.nan
    found, expected = (
        coefficients(rc.analyse(frame, model="ols")) for frame in (table, table.fillna(table.mean()))
    )
    assert found == pytest.approx(expected, rel=1e-7)


def test_the_most_frequent_level_is_the_reference_and_rare_ones_are_pooled():
    table = houses()
    counts, terms = table["builder"].value_counts(), coefficients(rc.analyse(table))
    own = {f"builder={name}" for name in counts.index[1:] if counts[name] >= 5}
    assert {name for name in terms if name.startswith("builder")} == own | {"builder=(other)"}
    assert "district=(missing)" in terms
    assert (
        sum(name.startswith("builder") for name in coefficients(rc.analyse(table, pool_below=0)))
        == len(counts) - 1
    )


def test_limits_on_coefficients():
    assert min(coefficients(rc.analyse(houses(), positive=True)).values()) == 0
    kept = coefficients(rc.analyse(houses(), unpenalised=["district"], lambda_=1e6))
    assert {name.split("=")[0] for name, value in kept.items() if value} == {"district"}


def test_bookkeeping_columns_start_excluded_and_can_be_put_back():
    rng = np.random.default_rng(0)
    table = houses().assign(
        row=np.arange(1, 241),
        shuffled=rng.permutation(240),
        学号=rng.integers(10**8, 10**9, 240),
        year=np.arange(1780, 2020),
        owner=[f"person {i}" for i in range(240)],
        country="NZ",
        empty=np.nan,
        part=rng.choice(["train", "test"], 240),
        land=rng.uniform(0, 99, 240).round(1),
        house=lambda t: t["price"] - t["land"],
        twice=lambda t: 2 * t["area"],
    )
    analysis = rc.analyse(table)
    assert analysis.target == "price"
    assert analysis.roles.reasons == {
        "row": "row_number",
        "shuffled": "row_number",
        "学号": "identifier",
        "owner": "label",
        "country": "constant",
        "empty": "constant",
        "part": "split_flag",
        "land": "adds_up",
        "house": "adds_up",
    }
    fixes = {notice.code: notice.fix for notice in analysis.notices}
    assert {"land", "house"} < set(rc.analyse(table, **fixes["excluded_adds_up"].changes).features)
    assert (
        rc.analyse(table, **fixes["excluded_split_flag"].changes).final_rows
        == (table["part"] == "train").sum()
    )
    assert rc.analyse(table[["land", "house", "price"]]).features == ["land", "house"]


def test_a_column_that_is_constant_only_at_first_is_a_feature():
    table = houses(9000).assign(
        late=np.arange(9000) // 8000, era=np.where(np.arange(9000) < 8000, "old", "new")
    )
    assert {"late", "era"} < set(rc.analyse(table).features)


def test_notices_name_what_is_doubtful():
    table = houses()

    def codes(frame, **choices):
        return [notice.code for notice in rc.analyse(frame, **choices).notices]

    assert "gives_target_away" in codes(table.assign(quoted=table["price"] + np.sin(table.index)))
    assert "target_is_a_class" in codes(table, target="floor")
    assert "few_rows" in codes(table[:20])
    assert "rows_without_target" in codes(table, target="age")
    assert "rows_incomplete" in codes(table, drop_incomplete=True)


def test_leaving_a_row_out_moves_no_other():
    whole, fewer = rc.analyse(houses()).shown, rc.analyse(houses(), leave_out=[3]).shown
    np.testing.assert_array_equal(fewer.is_test, np.delete(whole.is_test, 2))


@pytest.mark.parametrize(
    ("choices", "said"),
    [
        ({"target": "Price"}, "Did you mean “price”"),
        ({"target": "district"}, "Name one as the event"),
        ({"features": []}, "No column is left"),
        ({"log": ["age"]}, "only numbers above zero"),
        ({"log": ["district"]}, "Only a number has a log"),
        ({"reference": {"district": "moon"}}, "no level “moon”"),
        ({"split_column": "builder"}, "does not say which rows"),
        ({"time_column": "district"}, "no order in time"),
        ({"weights": "district"}, "Weights must be"),
        ({"folds": 1}, "from 2 to"),
        ({"lambda_": -1}, "not negative"),
        ({"mix": float("nan")}, "from 0 to 1"),
        ({"group_column": "builder", "keep_order": True}, "one way at a time"),
    ],
)
def test_unusable_settings_get_a_plain_message(choices, said):
    with pytest.raises(rc.InputError, match=said):
        rc.analyse(houses(), **choices)


@pytest.mark.parametrize("column", ["area", "price"])
@pytest.mark.parametrize("rows", [12, 240])
def test_an_infinity_is_named(column, rows):
    table = houses(rows)
    table.loc[5, column] = np.inf
    with pytest.raises(rc.InputError, match=f"“{column}” holds an infinity"):
        rc.analyse(table)


def test_too_many_terms_are_refused_before_they_are_made(monkeypatch):
    rows = np.arange(300_000)
    table = pd.DataFrame(
        {"a": (rows % 400).astype(str), "b": (rows % 401).astype(str), "c": rows.astype(str), "y": rows % 7}
    )
    with pytest.raises(rc.InputError, match="“c” has more than 50,000 levels"):
        rc.analyse(table, include=["c"])
    with pytest.raises(rc.InputError, match="levels of a, b"):
        rc.analyse(table, interactions=[("a", "b")])
    monkeypatch.setattr("regression_core.design.rows.MAX_CELLS", 10**6)
    with pytest.raises(rc.InputError, match="cells that may be in memory"):
        rc.analyse(table.assign(a=(rows % 40_000).astype(str)), include=["a"])


@pytest.mark.parametrize("name", SAMPLES)
def test_each_sample_beats_the_mean(name):
    assert rc.analyse(load_sample(name)).validation.beats_the_mean


def test_the_diabetes_sample_is_in_raw_units(shared_data):
    np.testing.assert_allclose(
        load_sample("diabetes").frame, pd.read_csv(shared_data / "diabetes.data", sep="\t")
    )


@pytest.mark.parametrize("rows", [20_000, 300_000])
def test_the_rows_shown_are_a_fair_sample(rows):
    shown = rc.analyse(houses(rows), test_size=0.2).shown
    assert len(shown.number) == 2000
    assert (shown.is_test.mean(), shown.number.mean() / rows) == pytest.approx((0.2, 0.5), abs=0.03)
