"""Every statement of the tour, for each model, family and sample."""

import re
from itertools import combinations

import numpy as np
import pytest

import regression_core as rc
from regression_core.figures.explore.frames import grid_frames, ranked_terms
from regression_core.figures.explore.tour import tour
from regression_core.locales import Translator
from regression_core.reading.samples import SAMPLES, load_sample
from tests.figures.test_explore import simulated

MODELS = ["lasso", "ridge", "elastic-net", "relaxed-lasso", "adaptive-lasso"]


def toured(table, language="en", **settings):
    analysis = rc.analyse(table, repeats=1, **settings)
    t, grid = analysis.words(Translator(language)), grid_frames(analysis)
    return grid, tour(grid, ranked_terms(analysis, t), t)


def check(grid, stops):
    per_sd, names = grid.per_sd, grid.analysis.terms(Translator())
    frames, lengths = [stop.frame for stop in stops], np.linalg.norm(per_sd, axis=1)
    assert frames == sorted(frames)
    assert not any(np.allclose(per_sd[a], per_sd[b], 1e-6, 0) for a, b in combinations(frames, 2))
    for stop in stops:
        says = stop.caption
        assert not re.search(r"\b(right|nan)\b|\bthe left\b|[{}]", says)
        if found := re.search(r"([\d.]+) of at most (\d+) degree", says):
            assert float(found[1]) <= int(found[2]) <= min(grid.analysis.train_rows, len(names))
        if found := re.search(r"(\d+) of \d+ term", says):
            assert int(found[1]) == np.count_nonzero(per_sd[stop.frame])
        if found := re.search(r"\d, (.+) is out .* will be (.+)\.$", says):
            gone, last = per_sd[:, names.index(found[1])], per_sd[:, names.index(found[2])]
            assert gone[0] != 0 == gone[stop.frame] and last[stop.frame] != 0 == last[-1]
            assert np.count_nonzero(per_sd[np.flatnonzero(last)[-1] + 1]) == np.count_nonzero(per_sd[-1])
        if "flattened the coefficients" in says:
            assert lengths[stop.frame] < 0.05 * lengths[0]
        if "is lowest" in says:
            assert grid.errors["cv"][stop.frame] == pytest.approx(grid.errors["cv"].min())
        if "does noticeably better" in says:
            assert grid.errors["cv"][stop.frame] < 1.01 * grid.errors["cv"].min()
        if "closest to" in says:
            assert len(names) < grid.analysis.train_rows
    assert sum("standard error" in stop.caption.replace("-", " ") for stop in stops) == 1


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("sample", SAMPLES)
def test_the_tour_of_a_sample_is_true_and_never_repeats(sample, model):
    check(*toured(load_sample(sample), model=model))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(("rows", "terms", "signal"), [(50, 1, 1), (1000, 3, 1), (200, 5, 0), (12, 30, 0)])
def test_so_is_that_of_an_awkward_table(rows, terms, signal, model):
    check(*toured(simulated(rows, terms, signal), model=model))


@pytest.mark.parametrize("model", ["lasso", "ridge"])
@pytest.mark.parametrize(("sample", "kept"), [("diabetes", "bmi"), ("tumours", "radius")])
def test_unpenalised_terms_are_not_said_to_be_flattened(sample, kept, model):
    grid, stops = toured(load_sample(sample), model=model, unpenalised=kept)
    check(grid, stops)
    assert stops[-1].title == "Only the unpenalised terms are left"


def test_a_constrained_fit_is_not_called_least_squares_nor_zero_the_mean():
    assert "may be negative" in toured(load_sample("diabetes"), positive=True)[1][0].caption
    said = " ".join(stop.caption for stop in toured(simulated(200, 5, 0), intercept=False)[1])
    assert "without terms does as well" in said and "the mean" not in said


@pytest.mark.parametrize(("language", "words"), [("en", "of at most 99 degrees"), ("zh", "至多 99 个")])
def test_a_hundred_rows_leave_ridge_ninety_nine_degrees_of_freedom(language, words):
    assert words in toured(load_sample("wide"), language, model="ridge")[1][1].caption
