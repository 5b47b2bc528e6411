"""A leak gives the target back to its last digit. Nothing else is one, however well it predicts."""

import numpy as np
import pandas as pd
import pytest

from tests.cells import codes, least_squares


def table(rows=60, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame({name: rng.uniform(20, 200, rows).round(1) for name in ("area", "b", "c", "other")})


def left_out(frame):
    return set(frame.columns) - {"y", *least_squares(frame, target="y").features}


LEAKS = {
    "sum": (lambda t: t.assign(y=t.area + t.b + t.c), {"area", "b", "c"}),
    "difference": (lambda t: t.assign(y=t.area - t.b), {"area", "b"}),
    "single precision": (lambda t: (t / 7).astype("f4").eval("y = b + c"), {"b", "c"}),
    "unit price": (lambda t: t.assign(y=t.b * 3, z=(t.b * 3e4 / t.area).round()), {"b", "z"}),
    "rate": (lambda t: t.rename(columns={"b": "y"}).eval("unit_price = y / area").round(2), {"unit_price"}),
    "unnamed": (lambda t: t[["area"]].round().assign(y=t.b * 900).eval("z = y / area").round(), {"z"}),
    "divisor": (lambda t: t.rename(columns={"b": "y"}).eval("z = area / y").round(4), {"z"}),
    "blanks": (lambda t: t.assign(y=t.b + t.c, c=t.c.where(t.area > 70)), {"b", "c"}),
    "ratio": (lambda t: t.assign(y=(100 * t.b / t.area.round()).round(2), area=t.area.round()), {"b"}),
    "log": (lambda t: t.rename(columns={"b": "y"}).assign(z=np.log(t.b).round(2)), {"z"}),
    "curve": (lambda t: t.rename(columns={"b": "y"}).assign(z=np.tanh(t.b / 90) * t.b**0.3), {"z"}),
    "rank": (lambda t: t.rename(columns={"b": "y"}).assign(z=t.b.rank(ascending=False, pct=True)), {"z"}),
}  # fmt: skip


@pytest.mark.parametrize("rows", [45, 400, 7000])
@pytest.mark.parametrize("name", LEAKS)
def test_a_leak_starts_excluded(name, rows):
    make, expected = LEAKS[name]
    assert left_out(make(table(rows))) == expected


DOSES = np.random.default_rng(9).permutation(60) * 5
HONEST = {
    "weights": lambda t, noise: t.assign(y=2 * t.area + 0.5 * t.b),
    "nearly a sum": lambda t, noise: t.assign(y=(t.area + t.b + noise).round(1)),
    "nearly a product": lambda t, noise: t.assign(y=(t.area * t.b * (1 + noise / 200)).round(1)),
    "strong": lambda t, noise: t.assign(y=2 * t.area + noise),
    "a design": lambda t, noise: t.assign(dose=DOSES, y=DOSES / 5 + noise / 6),
    "very strong": lambda t, noise: t.assign(y=2.37 * t.area + noise / 8),
    "two values": lambda t, noise: t.assign(y=(t.b > 99) * 1.0, z=(t.b > 99) * 1.0),
    "growth": lambda t, noise: t.assign(y=t.b.cumsum(), z=t.c.cumsum()),
}  # fmt: skip


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", HONEST)
def test_an_honest_predictor_stays(name, seed):
    assert left_out(HONEST[name](table(seed=seed), np.random.default_rng(seed).normal(size=60))) == set()


def test_the_only_features_stay_with_a_warning():
    found = least_squares(table()[["b", "c"]].eval("y = b + c"))
    assert found.features == ["b", "c"]
    assert "leak_in_use" in codes(found)


def test_a_leak_can_be_put_back():
    found = least_squares(table().eval("y = b + c"), include=["b"])
    assert found.features == ["area", "b", "other"]


def test_a_sum_that_fails_in_late_rows_is_none():
    frame = table(8000).eval("y = b + c")
    frame.loc[6000:, "y"] += frame["other"]
    assert left_out(frame) == set()


def test_a_leak_is_found_among_many_columns():
    frame = pd.DataFrame(np.random.default_rng(0).uniform(1, 9, (500, 700))).add_prefix("x")
    assert left_out(frame.assign(y=frame["x3"] - frame["x650"])) == {"x3", "x650"}
