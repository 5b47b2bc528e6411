import numpy as np
import pandas as pd
import pytest

import regression_core as rc
from regression_core.figures.payload import frame_json
from regression_core.figures.ridge import moving_range, ridge_scene
from regression_core.lessons.simulations.pairs import correlated_pair
from regression_core.locales import Translator

t = Translator()


def pair(flattest):
    """Nearly all of the coefficients lies along the eigenvalue `flattest`, so it halves at that K."""
    X, y = correlated_pair(1 - flattest, (1 / np.sqrt(flattest), -1 / np.sqrt(flattest)), rows=40)
    return rc.analyse(pd.DataFrame(X, columns=["a", "b"]).assign(y=y), target="y", test_size=0, repeats=1)


@pytest.mark.parametrize(("flattest", "end"), [(0.9, 1), (0.012, 0.1), (2.5e-4, 0.002), (6e-6, 5e-5)])
def test_the_moving_range_follows_the_smallest_eigenvalue(flattest, end):
    assert moving_range(pair(flattest), 1) == pytest.approx(end)


@pytest.mark.parametrize("start", [None, 0, 0.001, 0.4])
@pytest.mark.parametrize("flattest", [0.9, 0.012, 2.5e-4, 6e-6])
def test_the_trace_opens_on_its_movement_with_the_chosen_k_in_view(flattest, start):
    analysis = pair(flattest)
    scene = ridge_scene(analysis, t, start=start)
    chart, k = scene.charts[0], scene.control.values[scene.control.start]
    assert [view.name for view in chart.views][::2] == ["0 – 1", "log K"]
    assert start is None or k == start
    axis = chart.views[chart.opening].figure["layout"]["xaxis"]
    (low, high), scale = axis["range"], np.log10 if axis["type"] == "log" else float
    assert low <= scale(k) <= high
    assert 0.05 < (scale(flattest) - low) / (high - low) < 0.95
    assert not scene.control.log or scene.control.values[0] > 0
    # A typed K, even 0, is one more frame of the same views.
    typed = ridge_scene(analysis, t, only=0.0)
    assert [view.name for view in typed.charts[0].views] == [view.name for view in chart.views]
    assert '"value": 0.0' in frame_json(typed, 0)
