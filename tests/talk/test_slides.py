import json
import re
from base64 import b64decode

import numpy as np
import pytest

import regression_core as rc
from regression_core.analysis.tables import on_offer
from regression_core.lessons.catalogue import LESSONS, OWN_TABLE
from regression_core.lessons.derivations import FORMULAS
from regression_core.locales import Translator
from regression_core.locales.numbers import format_number
from regression_core.talk.deck import data_held, scenes_json, talk_html
from regression_core.talk.slides import lesson_slides, pinned_slide, tour_slides
from regression_core.talk.views import VIEWS
from regression_core.workspace.choices import Choices
from regression_core.workspace.pins import Pin
from tests.export.hostile import hostile_table
from tests.houses import houses
from tests.patients import patients

t = Translator()
DETAILS = {"residuals": ("area", ""), "own_lesson": ("area", "age"), "table": ("coefficients",)}


@pytest.fixture(scope="module")
def table():
    """No two of its prices or areas are alike, and none is round, so each can be looked for."""
    noise = np.random.default_rng(1).uniform(0, 0.1, (2, 240))
    return houses().assign(price=lambda rows: rows.price + noise[0], area=lambda rows: rows.area + noise[1])


@pytest.fixture(scope="module")
def analysis(table):
    return rc.analyse(table, rc.Settings(repeats=1))


def slide_of(analysis, view, detail=None, **more):
    detail = DETAILS.get(view, ()) if detail is None else detail
    more.setdefault("choices", Choices(settings=analysis.settings))
    return pinned_slide(Pin(view, detail, "key", "houses.csv", **more), analysis, t)


def numbers_in(text):
    """Every number that a reader of the file could find: those of its arrays, and those written out."""
    content = json.loads(text)
    arrays = [np.frombuffer(b64decode(data), "<f4") + offset for data, _, offset in content.pop("arrays")]
    written = re.findall(r"\d+\.\d+", json.dumps(content))
    return np.concatenate([*arrays, np.array(written, dtype=float)]).astype(float)


def share_found(values, slide):
    found = np.sort(np.concatenate([numbers_in(text) for text in (slide.scene.json, slide.extra) if text]))
    values = np.asarray(values)
    return np.mean(found.searchsorted(values * (1 + 1e-7)) > found.searchsorted(values * (1 - 1e-7)))


def test_a_slide_holds_no_more_of_the_table_than_it_says(analysis, table):
    slides = [slide_of(analysis, view) for view in VIEWS if view != "threshold"]
    slides += [slide_of(analysis, "explore", chart=chart, value=0.777) for chart in range(4)]
    slides += [slide_of(analysis, "table", (name,)) for name in on_offer(Choices().findings(analysis.result))]
    slides += tour_slides(analysis, "houses.csv", t)[:1]
    for slide in slides:
        # A few numbers of a large picture are equal to a cell by chance.
        assert slide.holds != "summaries" or share_found(table.price, slide) < 0.05, slide.label
        assert slide.holds == "cells" or share_found(table.area, slide) < 0.05, slide.label
    assert share_found(table.price, slide_of(analysis, "explore", chart=3)) == 1
    assert share_found(table.area, slide_of(analysis, "residuals")) == 1


def test_a_talk_says_the_most_that_any_slide_holds(analysis):
    paths, rows = slide_of(analysis, "explore", chart=0), slide_of(analysis, "rows")
    lesson = pinned_slide(Pin("lesson", ("squares", "tilt")), None, t)
    assert data_held([paths], t) == [t("talk.holds_summaries", name="houses.csv")]
    assert data_held([paths, rows, paths, lesson], t) == [
        t("talk.holds_cells", name="houses.csv"),
        t("talk.holds_simulated"),
    ]
    assert t("talk.holds_cells", name="houses.csv") in talk_html([paths, rows], t).decode()


def test_a_typed_lambda_is_pinned_exactly_and_can_still_be_moved(analysis):
    slide = slide_of(analysis, "explore", value=0.777, chart=1)
    scene, extra = json.loads(slide.scene.json), json.loads(slide.extra)
    assert (len(scene["charts"]), len(extra["layers"]), extra["value"]) == (1, 1, 0.777)
    assert len(scene["control"]["values"]) >= 100
    per_sd = analysis.at(0.777).coefficients.set_index("term")["per_sd"]
    assert np.abs(numbers_in(slide.extra) - per_sd["area"]).min() < 1e-4
    assert slide.label.endswith("λ = 0.777")


def test_a_pinned_table_is_that_of_its_own_lambda(analysis):
    for lambda_ in (0.5, 20.0):
        slide = slide_of(analysis, "table", choices=Choices().changed(lambda_=lambda_))
        row = next(row for row in json.loads(slide.scene.json)["sheet"]["rows"] if row[0] == "area")
        estimate = analysis.at(lambda_).coefficients.set_index("term")["estimate"]["area"]
        assert float(row[1]) == pytest.approx(estimate, rel=1e-3)
        assert f"λ = {format_number(lambda_)}" in slide.label


@pytest.mark.parametrize("model", ["ols", "ridge", "relaxed-lasso"])
@pytest.mark.parametrize("make", [houses, patients])
def test_each_chart_of_explore_can_stand_alone(make, model):
    analysis = rc.analyse(make(), rc.Settings(model=model, repeats=1))
    titles = [chart["title"] for chart in json.loads(slide_of(analysis, "explore").scene.json)["charts"]]
    for index, title in enumerate(titles):
        (chart,) = json.loads(slide_of(analysis, "explore", chart=index).scene.json)["charts"]
        assert chart["title"] == title


def test_a_threshold_is_pinned_where_it_stood():
    slide = slide_of(rc.analyse(patients(), rc.Settings(repeats=1)), "threshold", value=0.3333)
    assert json.loads(slide.extra)["value"] == 0.3333


@pytest.mark.parametrize(
    "pin",
    [
        Pin("nothing", (), "key"), Pin("explore", (), "key", chart=9), Pin("table", ("nothing",), "key"),
        Pin("residuals", ("nothing", ""), "key"), Pin("threshold", (), "key"), Pin("explore"),
        Pin("lesson", ("squares",)), Pin("lesson", ("squares", "nothing")), Pin("derivation", ("nothing",)),
    ],
)  # fmt: skip
def test_a_pin_that_fits_nothing_is_refused_in_words(analysis, pin):
    with pytest.raises(rc.InputError):
        pinned_slide(pin, analysis if pin.table else None, t)


def test_the_lessons_go_in_order_each_with_its_derivation():
    slides, expected = list(lesson_slides(t)), []
    for name, lesson in LESSONS.items():
        expected += [*(part for part in lesson.parts if part != OWN_TABLE), name]
    assert list(dict.fromkeys(slide.place for slide in slides)) == expected
    scenes = json.loads(scenes_json(slides))
    assert len(scenes) == len(expected)
    for slide in slides:
        if slide.place in LESSONS:
            formulas = [formula for _, formula in scenes[slide.scene.name]["sheet"]["rows"]]
            assert [formula["source"] for formula in formulas] == list(FORMULAS[slide.place])
            assert all("<path" in formula["svg"] for formula in formulas)


def test_names_and_captions_stay_text_in_the_file():
    analysis = rc.analyse(hostile_table(), rc.Settings(repeats=1))
    slides = [slide_of(analysis, view) for view in ("explore", "table", "rows")]
    page = talk_html(slides, t).decode().split("<body>")[-1]
    assert page.count("</script>") == 1 and "<b>" not in page and "<i>" not in page
