import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import regression_core as rc
from regression_core.analysis.findings import Findings
from regression_core.analysis.tables import fit as tables
from regression_core.figures.explore import exact_scene, explore_scene
from regression_core.figures.explore.summary import equation, sentence
from regression_core.figures.payload import frame_json, scene_json
from regression_core.locales import Translator
from regression_core.locales.numbers import format_number
from regression_core.reading.samples import load_sample
from tests.branches import sales

t = Translator()


def simulated(rows, terms, signal=1.0):
    generator = np.random.default_rng(1)
    X = generator.normal(size=(rows, terms))
    return (
        pd.DataFrame(X).add_prefix("x").assign(y=signal * X[:, :3].sum(axis=1) + generator.normal(size=rows))
    )


@pytest.fixture(scope="module")
def diabetes():
    return rc.analyse(load_sample("diabetes"))


def test_without_test_rows_the_curves_and_residuals_are_those_of_the_splits():
    analysis = rc.analyse(simulated(60, 5), repeats=1)
    scene = explore_scene(analysis, t)
    train, held_out = scene.charts[3].views[0].layers
    dots = scene.charts[2].views[0].layers[1].y
    np.testing.assert_allclose(np.square(held_out.y).mean(axis=1), dots[:, 1])
    assert (dots[:, 0] <= np.square(train.y).mean(axis=1)).all() and (dots[:, 0] < dots[:, 1]).all()
    assert [label.text for label in scene.charts[2].views[0].labels] == ["Train", "Test"]


def test_each_frames_residuals_give_its_errors():
    diabetes = rc.analyse(load_sample("diabetes"), test_size=0.2, repeats=1)
    scene = explore_scene(diabetes, t)
    train, test = scene.charts[3].views[0].layers
    dots = scene.charts[2].views[0].layers[1].y
    np.testing.assert_allclose(np.square(train.y).mean(axis=1), dots[:, 0])
    np.testing.assert_allclose(np.square(test.y).mean(axis=1), dots[:, 1])
    assert (np.diff(scene.control.values) > 0).all()
    assert scene.control.values[scene.control.marks["1-SE"]] == diabetes.validation.lambda_1se


def test_quantiles_and_histogram_describe_the_residuals(diabetes):
    scatter, _, quantiles, histogram = explore_scene(diabetes, t).charts[3].views
    residuals, points, columns = scatter.layers[1].y[40], quantiles.layers[1], histogram.layers[1]
    np.testing.assert_allclose(points.y[40], np.sort(stats.zscore(residuals)))
    np.testing.assert_allclose(stats.norm.cdf(points.x) * len(residuals), np.arange(len(residuals)) + 0.5)
    counts, _ = np.histogram(residuals, len(columns.x), histogram.figure["layout"]["xaxis"]["range"])
    np.testing.assert_allclose(columns.y[40], counts / len(residuals))


@pytest.mark.parametrize("model", ["lasso", "ridge", "elastic-net"])
def test_a_typed_lambda_gives_the_frame_that_the_grid_would(model):
    analysis = rc.analyse(simulated(60, 15), model=model)
    scene = explore_scene(analysis, t)
    exact = exact_scene(analysis.at(scene.control.values[70] * (1 + 1e-10)), t)
    ours, theirs = json.loads(frame_json(exact, 0)), json.loads(frame_json(scene, 70))
    assert ours["readouts"] == theirs["readouts"]
    for chart, other in zip(exact.charts, scene.charts, strict=True):
        for view, twin in zip(chart.views, other.views, strict=True):
            for layer, whole in zip(view.layers, twin.layers, strict=True):
                if np.ndim(layer.y) == 2:
                    np.testing.assert_allclose(layer.y[0], whole.y[70], atol=1e-5)


def test_least_squares_intervals_are_the_textbooks():
    table = simulated(30, 1)
    (view,) = explore_scene(rc.analyse(table, model="ols"), t).charts[0].views
    line = stats.linregress(table.x0 / table.x0.std(ddof=0), table.y)
    np.testing.assert_allclose(view.layers[-1].x[:2], stats.t.interval(0.95, 28, line.slope, line.stderr))


@pytest.mark.parametrize(("rows", "terms"), [(2500, 450), (60, 20_000)])
def test_the_payload_is_bounded_and_says_what_is_left_out(rows, terms):
    payload = scene_json(explore_scene(rc.analyse(simulated(rows, terms), model="ridge", folds=2), t))
    assert len(payload.encode()) < 5_000_000
    assert f"the strongest 400 of {terms:,} terms" in payload
    assert (f"2,000 of {rows:,} rows" in payload) == (rows > 2000)


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("model", ["lasso", "ridge", "ols"])
@pytest.mark.parametrize(("rows", "terms"), [(4, 1), (12, 30), (60, 2)])
@pytest.mark.filterwarnings("error")
def test_awkward_tables_get_a_whole_page(rows, terms, model, language):
    words = Translator(language)
    analysis = rc.analyse(simulated(rows, terms, signal=0), model=model)
    scene = explore_scene(analysis, words)
    assert len(json.loads(scene_json(scene))["charts"]) == 4
    for text in [sentence(analysis.result, words), *(stop.caption for stop in scene.tour)]:
        assert not {"nan", "{"} & set(text.split())
    assert len(tables.coefficients(Findings(analysis.result), True).translated(words).frame) == terms + 1


def test_the_tour_tells_what_these_data_show():
    analysis = rc.analyse(load_sample("sparse"))
    scene = explore_scene(analysis, t)
    overfits, leaving, best, simplest, _ = scene.tour
    assert overfits.title == "Least squares overfits"
    assert (
        f"The last to go will be {tables.order(Findings(analysis.result)).translated(t).frame.Term[0]}."
        in leaving.caption
    )
    assert format_number(analysis.validation.mean_error.min()) in best.caption
    assert f"{np.count_nonzero(analysis.at('1se').fit.coef)} of 50 terms" in simplest.caption
    assert [stop.frame for stop in scene.tour] == sorted({stop.frame for stop in scene.tour})

    plenty = explore_scene(rc.analyse(simulated(1000, 3)), t).tour
    assert "overfits" not in plenty[0].title
    noise = explore_scene(rc.analyse(simulated(200, 5, signal=0)), t).tour
    assert "tell us little" in noise[2].caption


def test_the_tables_and_equation_give_the_published_figures():
    analysis = rc.analyse(load_sample("diabetes"), test_size=0)
    order = tables.order(Findings(analysis.result)).translated(t).frame
    assert order.iloc[0].tolist() == ["bmi", "enters", pytest.approx(45.16003), 1]
    assert order.iloc[10].tolist() == ["hdl", "leaves", pytest.approx(0.10380, abs=1e-5), 9]
    table = analysis.at(0).coefficients.set_index("term")
    assert table.loc["bmi", "estimate"] == pytest.approx(5.603, abs=1e-3)
    assert ("− 22.86 ×", "sex") in equation(analysis.at(0), t)
    assert "keeps 2 of 10 terms" in sentence(analysis.at(30), t)


def test_a_long_equation_starts_with_its_strongest_terms():
    result = rc.analyse(sales(), target="revenue", folds=3, repeats=1).result
    strongest = result.coefficients.sort_values("per_sd", key=abs, ascending=False)["term"]
    assert [name for _, name in equation(result, Translator())[2:-1]] == strongest.head(20).tolist()


@pytest.mark.parametrize("positive", [False, True])
def test_least_squares_says_when_its_signs_are_limited(positive):
    result = rc.analyse(simulated(60, 4), model="ols", positive=positive, repeats=1).result
    assert ("No coefficient may be negative" in sentence(result, t)) == positive
