"""The page, both reports, the CSV files and the JSON show the same figures, whatever the settings."""

import io
import json
import re
import zipfile
from html import unescape

import docx
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from streamlit.testing.v1 import AppTest

import regression_core as rc
from regression_core.analysis.findings import Findings
from regression_core.cli import main
from regression_core.dashboard.tabs import Tab
from regression_core.dashboard.visit import Visit
from regression_core.export.spreadsheet import tables_zip
from regression_core.locales import Translator
from regression_core.workspace.choices import Choices, Origin
from regression_core.workspace.desk import Desk
from tests.export.reading import captioned
from tests.houses import houses

# Each section of a page, with the tables that it shows, in order.
SECTIONS = {
    ("explore", None): ["coefficients", "order"],
    ("compare", "models"): ["comparison"],
    ("compare", "stability"): ["selection"],
    ("diagnose", "least_squares"): ["least_squares_summary", "least_squares"],
    ("diagnose", "collinearity"): ["eigenvalues"],
    ("diagnose", "ridge"): ["ridge", "ridge_summary", "ridge_suggestions"],
}
OPTIONS = {
    "standardize": False,
    "intercept": False,
    "positive": True,
    "log_target": True,
    "unpenalised": "age",
    "weights": "floor",
    "time_column": "sold",
    "test_size": 0.25,
    "lambda_": 0.0123,
}


def random_settings(seed):
    rng = np.random.default_rng(seed)
    chosen = {name: value for name, value in OPTIONS.items() if rng.random() < 0.35}
    return {
        "target": "price",
        "model": ("lasso", "ridge", "elastic-net", "ols")[seed % 4],
        "folds": 3,
        "repeats": 2,
    } | chosen


def as_options(settings):
    for name, value in settings.items():
        flag = name.strip("_").replace("_", "-")
        yield from (
            [f"--{'' if value else 'no-'}{flag}"] if isinstance(value, bool) else [f"--{flag}", str(value)]
        )


def one_page():
    from importlib import import_module

    import streamlit as st

    visit = st.session_state["visit"]
    visit.start_run()
    visit.fitting.refresh()
    module = import_module(f"regression_core.dashboard.{st.session_state['page']}")
    module.show(visit)


def tables_on_the_pages(visit, wanted):
    for (page, section), names in SECTIONS.items():
        if names[0] in wanted:
            visit.desk.places[f"{page}_section"] = section
            app = AppTest.from_function(one_page, default_timeout=60)
            app.session_state["visit"], app.session_state["page"] = visit, page
            assert not app.run().exception
            frames = [frame.value for frame in app.dataframe]
            if page == "explore" and visit.analysis.refits:  # The refit comes last, under its own heading.
                frames = [frames[-1], *frames[1:-1]]
            yield from zip(names, frames, strict=False)


def tables_in_html(page):
    for title, table in re.findall(
        r"&ensp;([^<]*)</b></figcaption>\s*<div[^>]*>(<table.*?</table>)", page, re.S
    ):
        rows = [
            re.findall(r"<t[hd][^>]*>(.*?)</t[hd]>", row.split("<tr>")[1])
            for row in table.split("</tr>")[:-1]
        ]
        yield unescape(title), [[unescape(re.sub("</?sup>", "", cell)) for cell in row] for row in rows]


def assert_printed(cell, value):
    if isinstance(value, str):
        assert cell == value
    elif cell == "< 0.001":
        assert value < 0.001
    elif not np.isfinite(value):
        assert cell == ("–" if np.isnan(value) else "∞")
    else:
        digits, _, exponent = cell.replace(",", "").replace("−", "-").partition("×10")
        last_digit = 10.0 ** (int(exponent or 0) - len(digits.partition(".")[2]))
        assert float(digits) * 10.0 ** int(exponent or 0) == pytest.approx(value, abs=0.51 * last_digit)


@pytest.mark.parametrize(
    "settings",
    [
        *map(random_settings, range(8)),
        {"target": "price", "folds": 3, "model": "ridge", "standardize": False, "lambda_": 1.0},
    ],
    ids=str,
)
def test_every_output_shows_the_same_figures(settings, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Charts need a browser, and the tests in `tests/browser` have one.
    for name in ("_player", "_cue", "_plotly_path"):
        monkeypatch.setattr(f"regression_core.dashboard.player.{name}", lambda **given: None)
    # A short table is written out in rounded figures, and only a grid carries all their digits.
    monkeypatch.setattr("regression_core.dashboard.tables.MOST_ROWS_WRITTEN_OUT", 0)
    houses(150).to_csv("houses.csv", index=False)
    language = "zh" if len(settings) % 2 else "en"
    outputs = ["--json", "--report", "r.html", "--report", "r.docx", "--language", language]
    printed = CliRunner().invoke(
        main, ["fit", "houses.csv", *as_options(settings), *outputs], catch_exceptions=False
    )
    summary, t = json.loads(printed.stdout), Translator(language)

    # The CSV files come from a visit of their own, so that they share nothing with the pages.
    desk = Desk()
    desk.open(Origin("houses.csv", (tmp_path / "houses.csv").read_bytes()), Choices().changed(**settings))
    result = rc.analyse(rc.load_table("houses.csv"), **settings).result
    archive = zipfile.ZipFile(io.BytesIO(tables_zip(Findings(result), t)))
    files = {name[:-4]: pd.read_csv(archive.open(name)) for name in archive.namelist()}
    by_title = {title: files[name[:-4]] for name, title, _ in files.pop("contents").to_numpy()}

    on_pages = dict(tables_on_the_pages(Visit(Tab("", desk), language), files))
    assert on_pages.keys() == files.keys() & {name for names in SECTIONS.values() for name in names}
    for name, frame in on_pages.items():
        shown = frame[files[name].columns].reset_index(drop=True)
        pd.testing.assert_frame_equal(shown, files[name], check_dtype=False, rtol=1e-7, obj=name)

    in_html = list(tables_in_html((tmp_path / "r.html").read_text(encoding="utf-8")))
    in_word = [
        [[cell.text for cell in row.cells] for row in table.rows]
        for table in captioned(docx.Document("r.docx"))
    ]
    assert in_word == [rows for _, rows in in_html] and len(in_word) >= 8
    for title, (headings, *rows) in in_html:
        if "Pearson" in title:  # The correlation matrix has no CSV file.
            continue
        if len(rows) < len(by_title[title]):  # A report cuts a long table, and the first rows are kept.
            rows = rows[:5]
        for cells, values in zip(rows, by_title[title][headings].to_numpy(object), strict=False):
            for cell, value in zip(cells, values, strict=True):
                assert_printed(cell, value)

    estimates = [summary["intercept"], *summary["coefficients"].values()][
        not settings.get("intercept", True) :
    ]
    np.testing.assert_allclose(on_pages["coefficients"].sort_index().iloc[:, 1], estimates, rtol=1e-9)
    for key, column in (("mse", 1), ("r_squared", 3)):
        figures = [
            summary[key][rows]
            for rows in (("train", "test", "cv") if summary["rows"]["test"] else ("train", "cv", "test"))
        ]
        np.testing.assert_allclose(files["accuracy"].iloc[:, column], figures, rtol=1e-9)
