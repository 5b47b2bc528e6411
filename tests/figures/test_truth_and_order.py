import numpy as np
import pandas as pd
import pytest

import regression_core as rc
from regression_core.analysis.series import ordered_columns
from regression_core.figures.explore import exact_scene, explore_scene
from regression_core.locales import Translator
from regression_core.reading.samples import load_sample
from regression_core.workspace.choices import Choices, Origin
from regression_core.workspace.saved import Saved, pack, unpack

t = Translator()


def spectra(names, seed=0):
    rng = np.random.default_rng(seed)
    X = 5 + np.sin(np.arange(len(names)) / 6) + rng.normal(size=(60, len(names))).cumsum(axis=1) / 5
    return pd.DataFrame(X, columns=names).assign(y=X[:, 20] - X[:, 5] + rng.normal(size=60) / 20)


def test_true_and_false_terms_are_counted_and_the_truth_is_drawn():
    result = rc.analyse(load_sample("sparse"), repeats=1).result
    scene, coef = exact_scene(result, t), result.final.coef
    readouts = {one.label: one.texts[0] for one in scene.readouts}
    assert (readouts["True terms"], readouts["False"]) == ("5 / 5", str(np.count_nonzero(coef[5:])))
    drawn = scene.charts[1].views[0].layers[-1].x
    expected = load_sample("sparse").frame.iloc[:, :5].std(ddof=0) * [3, -2.5, 2, -1.5, 1]
    np.testing.assert_allclose(np.sort(drawn[drawn != 0]), np.sort(expected))
    assert rc.analyse(load_sample("sparse"), target="x1", repeats=1).truth is None


def test_a_sample_follows_its_rows_noise_and_correlation_and_keeps_its_truth_when_saved():
    choices, origin = Choices(rows=5000, noise=4.0, correlation=0.6, draw=3), Origin("sparse")
    source = origin.read(choices.options, **choices.simulation)
    frame = source.table.frame
    assert len(frame) == 5000 and frame["x1"].corr(frame["x2"]) == pytest.approx(0.6, abs=0.03)
    assert (frame["y"] - frame.iloc[:, :5] @ [3, -2.5, 2, -1.5, 1]).std() == pytest.approx(4, abs=0.15)
    assert not load_sample("sparse", draw=1).frame.equals(load_sample("sparse").frame)
    again = unpack(pack(Saved(origin, choices), source)).origin.read(choices.options).table
    assert again.frame.equals(frame) and again.truth == source.table.truth != {}


@pytest.mark.parametrize(("form", "title"), [("NIR.{} nm", "NIR (nm)"), ("{}", ""), ("{} cm-1", "cm-1")])
def test_coefficients_are_drawn_at_their_columns_positions(form, title):
    positions = np.arange(1000, 900, -2.5)
    table = spectra([form.format(f"{position:g}") for position in positions])
    result = rc.analyse(table, target="y", repeats=1, exclude=table.columns[30:-1].tolist()).result
    series = ordered_columns(result.analysis.roles)
    assert (series.title, series.positions.tolist()) == (title, sorted(positions))
    np.testing.assert_allclose(series.means, table.mean()[-2::-1])
    (bars,) = exact_scene(result, t).charts[1].views[0].layers
    drawn = dict(zip(bars.x, bars.y[0], strict=True))
    assert [drawn.get(position, 0) for position in positions[:30]] == result.final.per_sd.tolist()


def test_columns_that_are_merely_numbered_are_no_series():
    assert ordered_columns(rc.analyse(load_sample("sparse", correlation=0.5), repeats=1).roles) is None


def test_a_criterion_is_marked_only_when_it_is_chosen():
    analysis = rc.analyse(load_sample("sparse"), repeats=1)
    assert list(explore_scene(analysis, t).control.marks) == ["min", "1-SE"]
    scene = explore_scene(analysis, t, analysis.at("bic"))
    assert scene.control.values[scene.control.marks["BIC"]] == analysis.at("bic").lambda_
    assert scene.charts[2].views[0].figure["layout"]["annotations"][-1]["text"] == "BIC"
