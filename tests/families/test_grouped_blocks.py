"""Folds that share the cross-products of groups of blocks must equal those that use their own rows."""

import numpy as np
import pandas as pd
import pytest

import regression_core as rc
from regression_core.dashboard.cache import size_of
from regression_core.design.rows import TableRows
from regression_core.families import summaries
from regression_core.families.summaries import GroupedBlocks, RowBlocks


@pytest.fixture
def table(monkeypatch):
    monkeypatch.setattr(TableRows, "outgrow_summaries", True)
    rng, rows = np.random.default_rng(0), 300
    table = pd.DataFrame(rng.normal(size=(rows, 20))).add_prefix("x")
    table["y"] = table["x0"] + table["x1"] - table["x2"] + rng.normal(size=rows)
    table["site"] = [f"s{code}" for code in np.arange(rows) // 20]  # Folds by group or time lack some.
    table.loc[rng.random(rows) < 0.1, "x2"] = np.nan
    extra = {"owner": rng.integers(0, 30, rows), "when": np.arange(rows) * 0.5, "w": rng.uniform(1, 3, rows)}
    return table.assign(x1=table["x1"] + 1e7, **extra)


@pytest.mark.parametrize(
    "choices",
    [
        {"repeats": 3},
        {"group_column": "owner", "model": "ridge", "repeats": 2},
        {"time_column": "when", "model": "elastic-net"},
        {"weights": "w", "test_size": 0.2, "model": "relaxed-lasso", "repeats": 1},
        {"intercept": False, "model": "ols", "repeats": 1},
        {"folds": 2, "pool_below": 0, "repeats": 2},
        {"parts": 3, "repeats": 2},
    ],
    ids=str,
)
def test_every_split_gives_what_the_rows_give(table, monkeypatch, choices):
    choices = dict(choices, target="y")
    if parts := choices.pop("parts", None):
        table = pytest.importorskip("dask.dataframe").from_pandas(table, parts)
    grouped = rc.analyse(table, **choices)
    assert {type(fold.family.blocks) for fold in grouped.folds} == {GroupedBlocks}
    coef = grouped.result.final.coef
    monkeypatch.setattr(summaries, "GroupedBlocks", RowBlocks)
    plain = rc.analyse(table, **choices)
    np.testing.assert_allclose(grouped.validation.fold_errors, plain.validation.fold_errors, rtol=1e-6)
    np.testing.assert_allclose(coef, plain.result.final.coef, atol=1e-6)


def test_a_row_is_multiplied_out_about_twice_and_not_once_for_each_fold(table, monkeypatch):
    counts, summarise = [], summaries.summarise

    def counting(rows, weights, factored=False):
        counts.append(0 if factored else len(rows))
        return summarise(rows, weights, factored=factored)

    monkeypatch.setattr(summaries, "summarise", counting)
    rc.analyse(table, target="y", folds=10, repeats=1)
    assert len(table) <= sum(counts) <= 2.5 * len(table)


def test_repeats_do_not_each_keep_their_groups(table):
    def held(repeats):
        folds = rc.analyse(table, target="y", repeats=repeats).folds
        return size_of([fold.family.blocks for fold in folds], set())

    one = held(1)
    assert held(6) - one < 5 * 0.15 * one


def test_a_yes_no_target_keeps_only_its_rows(table, monkeypatch):
    monkeypatch.setattr(TableRows, "can_be_held", False)
    monkeypatch.setattr(TableRows, "outgrow_summaries", False)
    monkeypatch.setattr(summaries, "CELLS_ALWAYS_AFFORDABLE", 0)
    analysis = rc.analyse(table.assign(y=table["y"] > 0), target="y", folds=25, repeats=1)
    assert type(analysis.family.linear.blocks) is RowBlocks
