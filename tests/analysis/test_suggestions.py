import numpy as np
import pandas as pd
import pytest

import regression_core as rc
from regression_core.analysis.model_file import pack


def table(rows=300, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, 4)), columns=list("abcd"))
    return frame.assign(size=rng.lognormal(0, 1, rows), visits=rng.geometric(0.2, rows) - 1.0), rng.normal(
        size=rows
    )


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("strength", [0, 1])
def test_noise_and_a_linear_truth_get_no_suggestion(seed, strength):
    X, noise = table(60 * 3**seed, seed)
    y = 30 + strength * (2 * X.a - X.b + X["size"] + 0.3 * X.visits) + noise
    assert rc.suggest(rc.analyse(X.assign(y=y), repeats=3)) == []


@pytest.mark.parametrize("seed", range(3))
def test_skewed_noise_on_a_linear_truth_gets_no_log(seed):
    X, noise = table(1000, seed)
    assert rc.suggest(rc.analyse(X.assign(y=10 + X.a - X.b + np.exp(noise)), repeats=3)) == []


@pytest.mark.parametrize("seed", range(6))
def test_the_rows_of_a_group_are_not_independent_evidence(seed):
    groups, luck = table(25, seed)
    rows = groups.assign(g=np.arange(25), y=2 * groups.a - groups.b + luck).loc[np.arange(1000) // 40]
    rows["y"] += np.random.default_rng(seed).normal(0, 0.3, 1000)
    assert rc.suggest(rc.analyse(rows, target="y", group_column="g", repeats=3)) == []


def test_skewed_noise_is_not_improved_by_its_log():
    X, noise = table(1000)
    assert rc.suggest(rc.analyse(X.assign(y=np.exp(noise)), repeats=3)) == []


@pytest.mark.parametrize(
    ("truth", "changes"),
    [
        (lambda X, e: np.exp(X.a + X.b / 2 + e / 5), {"log_target": True}),
        (
            lambda X, e: X.a + 2 * np.log(X["size"] * (1 + X.visits)) + e,
            {"log": ("size",), "log1p": ("visits",)},
        ),
        (lambda X, e: X.a + X.b + X.a**2 + e, {"polynomial": ("a",)}),
        (lambda X, e: 2 * X.a + X.b + X.a * X.b + e, {"interactions": (("a", "b"),)}),
        (lambda X, e: 3 * X.a + 2 * X.b + 3 * X.a * X.b + e > 0, {"interactions": (("a", "b"),)}),
    ],
)
def test_the_true_change_comes_first_and_then_nothing_is_left(truth, changes):
    X, noise = table(500)
    rows = X.assign(y=truth(X, noise))
    best = rc.suggest(rc.analyse(rows, repeats=3))[0]
    assert (best.changes, best.wins, best.trials) == (changes, 3, 3)
    assert rc.suggest(rc.analyse(rows, repeats=3, **changes)) == []


def test_log1p_is_the_log_of_one_more_in_the_fit_and_in_a_saved_model():
    X, noise = table()
    rows = X.assign(y=np.log1p(X.visits) + noise)
    model = rc.load_model(pack(rc.analyse(rows, log1p="visits", repeats=1).result.model))
    by_hand = rows.assign(visits=np.log1p(X.visits))
    expected = rc.analyse(by_hand, repeats=1).result.model.predict(by_hand)
    np.testing.assert_allclose(model.predict(rows)["prediction"], expected["prediction"])
    with pytest.raises(rc.InputError, match="above −1"):
        rc.analyse(rows, log1p="a")
    with pytest.raises(rc.InputError, match="both"):
        rc.analyse(rows, log="size", log1p="size")


def test_ames_is_led_to_a_good_model_with_all_its_rows(shared_data):
    ames = rc.load_table(shared_data / "ames_train.csv")
    result = rc.analyse(ames, repeats=3, **rc.suggest(rc.analyse(ames, repeats=1))[0].changes).result
    assert result.analysis.settings.log_target and result.analysis.rows_used == 1460
    assert result.errors.test**0.5 < 0.133
