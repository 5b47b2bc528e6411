"""The paths and errors against each axis."""

import json
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression, lars_path

import regression_core as rc
from regression_core.analysis.axis import AXES
from regression_core.errors import InputError
from regression_core.figures.axes import date_axis
from regression_core.figures.explore import exact_scene, explore_scene
from regression_core.figures.names import LONGEST_BRIEF_NAME, shorten_apart, text_width
from regression_core.figures.payload import frame_json, scene_json
from regression_core.locales import Translator
from regression_core.reading.samples import load_sample
from regression_core.workspace.choices import Choices
from tests.figures.test_explore import simulated

t = Translator()


def paths(analysis, axis):
    return explore_scene(analysis, t, axis=axis).charts[0].views[0]


def places(view):
    return view.layers[0].x[:, 0]


def title(view):
    return view.figure["layout"]["xaxis"]["title"]["text"]


def standardised(table):
    X = table.iloc[:, :-1].to_numpy(float)
    return (X - X.mean(axis=0)) / X.std(axis=0), table.iloc[:, -1].to_numpy(float)


@pytest.fixture(scope="module")
def diabetes():
    return rc.analyse(load_sample("diabetes"), repeats=1)


def test_the_lassos_axes_agree_with_lars(diabetes):
    X, y = standardised(load_sample("diabetes").frame)
    knots, _, coef = lars_path(X, y - y.mean(), method="lasso")
    lambdas = diabetes.path.lambdas[::-1]
    along = np.array([np.interp(lambdas, knots[::-1], one[::-1]) for one in coef])
    norms = np.abs(along).sum(axis=0)
    expected = {
        "lambda": lambdas,
        "log-lambda": np.log(lambdas),
        "l1": norms,
        "shrinkage": norms / np.abs(coef[:, -1]).sum(),
        "df": (np.abs(along) > 1e-9).sum(axis=0),
    }
    for axis in AXES:
        scene = explore_scene(diabetes, t, axis=axis)
        for view in (*scene.charts[0].views, *scene.charts[2].views):
            np.testing.assert_allclose(places(view), expected[axis], atol=1e-6)
        np.testing.assert_array_equal(scene.control.values, lambdas)
    assert "turn back" in paths(diabetes, "df").note


def test_ridges_degrees_of_freedom_are_the_trace_of_its_hat_matrix():
    table = simulated(40, 6)
    analysis, (X, _) = rc.analyse(table, model="ridge", repeats=1), standardised(table)
    scene = explore_scene(analysis, t, axis="df")
    hats = [X @ np.linalg.solve(X.T @ X + 40 * value * np.eye(6), X.T) for value in scene.control.values]
    np.testing.assert_allclose(places(scene.charts[0].views[0]), [hat.trace() for hat in hats])


def test_a_yes_no_targets_shrinkage_is_against_plain_logistic_regression():
    table = simulated(200, 4).assign(y=lambda table: table.y > 0)
    full = np.abs(LogisticRegression(alpha=0, tol=1e-10).fit(*standardised(table)).coef_).sum()
    analysis = rc.analyse(table, target="y", repeats=1)
    np.testing.assert_allclose(
        places(paths(analysis, "shrinkage")) * full, places(paths(analysis, "l1")), 1e-5
    )


@pytest.mark.parametrize(
    "table",
    [
        simulated(20, 50),
        simulated(60, 4).assign(total=lambda table: table.x0 + table.x1),
        simulated(60, 4).assign(y=lambda table: table.x0 + table.x1 > 0),
    ],
    ids=["wide", "dependent", "separated"],
)
def test_without_one_unpenalised_fit_the_shrinkage_is_against_the_paths_largest(table):
    view = paths(rc.analyse(table, target="y", repeats=1), "shrinkage")
    assert title(view) == "L1 norm / largest on the path"
    assert places(view).max() == pytest.approx(1)


@pytest.mark.parametrize("model", ["lasso", "ridge", "elastic-net", "relaxed-lasso", "adaptive-lasso"])
@pytest.mark.filterwarnings("error")
def test_a_typed_lambda_lies_where_the_grid_would_put_it(model):
    analysis = rc.analyse(simulated(60, 6), model=model, repeats=1)
    for axis in AXES:
        scene = explore_scene(analysis, t, axis=axis)
        exact = exact_scene(analysis.at(scene.control.values[70] * (1 + 1e-10)), t, axis=axis)
        for chart in (0, 2):
            assert places(exact.charts[chart].views[0]) == pytest.approx(
                places(scene.charts[chart].views[0])[70]
            )
        assert json.loads(frame_json(exact_scene(analysis.at(0), t, axis=axis), 0))["value"] == 0
    assert ("Degrees of freedom" in title(paths(analysis, "df"))) == (model in ("lasso", "ridge"))
    assert places(exact_scene(analysis.at(0), t, axis="shrinkage").charts[0].views[0]) == pytest.approx(1)


@pytest.mark.parametrize("model", ["lasso", "ridge", "ols"])
@pytest.mark.parametrize(("rows", "terms"), [(4, 1), (12, 30)])
@pytest.mark.filterwarnings("error")
def test_awkward_tables_can_be_drawn_against_every_axis(rows, terms, model):
    analysis = rc.analyse(simulated(rows, terms, signal=0), model=model, repeats=1)
    for axis in AXES:
        assert (
            len(json.loads(scene_json(explore_scene(analysis, Translator("zh"), axis=axis)))["charts"]) == 4
        )


def test_the_prostate_figures_are_the_textbooks(shared_data):
    """Figures 3.8 and 3.10 of The Elements of Statistical Learning, and the lasso of its table 3.3."""
    table, split = rc.read_table(shared_data / "prostate.data"), {"target": "lpsa", "split_column": "train"}
    ridge, lasso = (
        paths(rc.analyse(table, model=model, repeats=1, **split), axis)
        for model, axis in (("ridge", "df"), ("lasso", "shrinkage"))
    )
    for view, end in ((ridge, 8), (lasso, 1)):
        names = [label.text for label in sorted(view.labels, key=lambda label: -label.y)]
        assert names == ["lcavol", "svi", "lweight", "pgg45", "lbph", "gleason", "age", "lcp"]
        assert view.figure["layout"]["meta"]["names_right"]
        assert places(view)[0] == pytest.approx(end, rel=0.01)
    dots = pd.Series(
        lasso.layers[1].y[np.abs(places(lasso) - 0.37).argmin()], [one.text for one in lasso.labels]
    )
    assert set(dots.dropna().index) - {"lbph"} == {"lcavol", "lweight", "svi"}


def test_an_unknown_axis_is_refused():
    with pytest.raises(InputError, match="axis"):
        Choices(axis="knots")


def test_brief_names_keep_a_dummys_level_and_stay_apart():
    brief_names = partial(shorten_apart, width=LONGEST_BRIEF_NAME)
    assert brief_names(["Neighborhood=NoRidge", "age"]) == ["Neig…=NoRidge", "age"]
    brief = brief_names(["basement_quality=Ex", "basement_quantity=Ex", "所在行政区域名称=朝阳"])
    assert len(set(brief)) == 3 and max(map(text_width, brief)) <= 13


@pytest.mark.parametrize(
    ("last", "labels"),
    [
        ("2027-06-01", ["2025", "2026", "2027"]),
        ("2024-09-10", ["2024-02", "2024-05", "2024-08"]),
        ("2024-01-15T09", [f"2024-01-15<br>0{hour}:00" for hour in (1, 4, 7)]),
        ("2024-01-18", ["2024-01-16", "2024-01-17", "2024-01-18"]),
    ],
)
def test_dates_are_labelled_as_dates(last, labels):
    years, layout = date_axis("sold", np.array(["2024-01-15", "NaT", last], "M8[us]"))
    assert layout["ticktext"] == labels and np.isnan(years[1])
    assert years[0] < min(layout["tickvals"]) < max(layout["tickvals"]) <= years[2]
