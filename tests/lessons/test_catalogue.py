import numpy as np
import pytest

from regression_core.analysis.study import ShownRows
from regression_core.figures.payload import scene_json
from regression_core.lessons.catalogue import LESSONS, OWN_TABLE, scene_of
from regression_core.lessons.derivations import FORMULAS, breakable
from regression_core.lessons.simulations import zeros
from regression_core.locales import LANGUAGES, Translator, catalogue

PARTS = [(name, part) for name, lesson in LESSONS.items() for part in lesson.parts if part != OWN_TABLE]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("name", "part"), PARTS)
def test_everything_that_moves_has_every_frame(name, part, language):
    scene = scene_of(name, part, Translator(language))
    assert scene is scene_of(name, part, Translator(language))
    assert (np.diff(scene.control.values) > 0).all()
    layers = [layer for chart in scene.charts for view in chart.views for layer in view.layers]
    moving = [side for layer in layers for side in (layer.x, layer.y) if np.ndim(side) == 2]
    moving += [scene.captions, *(readout.texts for readout in scene.readouts)]
    assert {len(frames) for frames in moving} == {len(scene.control.values)}


def test_each_formula_has_its_words():
    steps = {f"step_{name}_{number + 1}" for name in LESSONS for number in range(len(FORMULAS[name]))}
    assert steps == {key for key in catalogue("en", "lesson") if key.startswith("step_")}


def test_own_features_rest_on_training_rows_and_constants_are_not_offered():
    X = np.random.default_rng(0).normal(size=(50, 3))
    y, is_test = X[:, 0] - 3 * X[:, 2], np.arange(50) >= 40
    X[~is_test, 1], y[is_test] = 0.1, 1e6
    rows = ShownRows(X, y, is_test, np.arange(50), is_test * 1, X)
    assert zeros.ranked_terms(rows) == [2, 0]
    expected = np.array([-3, 1]) * X[:40, [2, 0]].std(axis=0) / y[:40].std()
    np.testing.assert_allclose(zeros.of_terms(rows, (2, 0)).least_squares, expected)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("name", "part"), PARTS)
def test_a_clicker_moves_forward_through_each_scene(name, part, language):
    scene = scene_of(name, part, Translator(language))
    stops = [scene.control.start, *scene.control.marks.values()]
    assert scene.title and len(stops) > 2
    assert stops == sorted(set(stops)) and stops[-1] < len(scene.control.values)


@pytest.mark.parametrize("name", ["validation", "scaling", "priors"])
def test_the_newer_lessons_are_small_and_say_something_new_at_each_stop(name):
    for part in LESSONS[name].parts:
        scene = scene_of(name, part, Translator())
        stops = [scene.control.start, *scene.control.marks.values()]
        assert len({scene.captions[frame] for frame in stops}) == len(stops)
        assert len(scene_json(scene)) < 500_000


def test_a_name_means_one_lesson_or_one_part():
    names = [*LESSONS, *(part for lesson in LESSONS.values() for part in lesson.parts)]
    assert len(names) == len(set(names))


@pytest.mark.parametrize("name", FORMULAS)
def test_ziamath_knows_every_command_of_each_formula(name):
    for formula in FORMULAS[name]:
        typeset = pytest.importorskip("ziamath").Latex(formula)
        assert "\\" not in "".join(typeset.mathml.itertext())
        assert typeset.getsize()[0] > 100


def test_a_formula_may_break_only_between_its_clauses():
    assert breakable(r"a = b + c, \qquad d \;\Longrightarrow\; e") == (
        r"{a = b + c, \qquad{}}\allowbreak{ d \;\Longrightarrow\;{}}\allowbreak{ e{}}"
    )
