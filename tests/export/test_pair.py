"""The figure for a paper: its values, its look and its files."""

import io
import subprocess
from functools import partial
from importlib import import_module
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import regression_core as rc
from regression_core.analysis.axis import AXES
from regression_core.analysis.findings import Findings
from regression_core.cli import main
from regression_core.export import canvas as canvas_module
from regression_core.export.canvas import Canvas, drawing, drawn
from regression_core.export.figure_files import figure_file
from regression_core.export.figure_style import FigureStyle
from regression_core.export.pair import draw_pair
from regression_core.locales import Translator
from tests.export.hostile import HOSTILE, hostile_table
from tests.figures.test_explore import simulated
from tests.houses import houses

EN, ZH = Translator(), Translator("zh")
GLMNET = """suppressMessages(library(glmnet))
table <- read.csv("table.csv"); x <- as.matrix(table[startsWith(names(table), "x")])
cv <- cv.glmnet(x, table$y, family = commandArgs(TRUE), foldid = table$fold, lambda = scan("lambdas.txt"),
                thresh = 1e-14)
per_sd <- as.matrix(cv$glmnet.fit$beta) * apply(x, 2, function(column) sqrt(mean((column - mean(column))^2)))
write.table(cbind(cv$cvm, cv$cvsd, cv$nzero, cv$lambda.min, cv$lambda.1se, t(per_sd)), "r.txt",
            row.names = FALSE, col.names = FALSE)"""


def panels(analysis, style, width=6.7, axis="lambda"):
    with drawing(analysis.words(EN), width) as canvas:
        draw_pair(Findings(analysis.result, axis=axis), style, canvas)
        canvas.figure.draw_without_rendering()
    return canvas.figure.axes


def svg_texts(content):
    return {node.text for node in ElementTree.fromstring(content).iter("{http://www.w3.org/2000/svg}text")}


@pytest.fixture(scope="module")
def hostile():
    return Findings(rc.analyse(hostile_table(), repeats=1).result)


@pytest.mark.parametrize("family", ["gaussian", "binomial"])
def test_what_is_drawn_agrees_with_glmnet(family, tmp_path):
    table = simulated(120, 6)
    table["y"] = (table.y > 0).astype(int) if family == "binomial" else table.y
    analysis = rc.analyse(table, target="y", folds=5, repeats=1)
    table.assign(fold=np.unique(analysis.shown.block, return_inverse=True)[1] + 1).to_csv(
        tmp_path / "table.csv"
    )
    np.savetxt(tmp_path / "lambdas.txt", analysis.path.lambdas)
    subprocess.run(["Rscript", "-e", GLMNET, family], cwd=tmp_path, check=True, capture_output=True)
    mean, error, counts, best, simplest, *per_sd = np.loadtxt(tmp_path / "r.txt")[::-1].T

    paths, errors = panels(analysis, FigureStyle(), axis="log-lambda")
    for line, expected in zip(paths.lines[:6], per_sd, strict=True):
        np.testing.assert_allclose(line.get_ydata(), expected, atol=1e-4)
    points, _, (bars,) = errors.containers[0]
    np.testing.assert_allclose(points.get_ydata(), mean, rtol=1e-4)
    np.testing.assert_allclose([np.ptp(bar[:, 1]) / 2 for bar in bars.get_segments()], error, rtol=1e-3)
    assert [line.get_xdata()[0] for line in errors.lines[-2:]] == pytest.approx(
        np.log([best[0], simplest[0]])
    )
    for top in (paths.child_axes[0], errors.child_axes[0]):
        expected = np.interp(top.get_xticks(), points.get_xdata().astype(float), counts)
        assert [int(label.get_text()) for label in top.get_xticklabels()] == expected.tolist()


@pytest.mark.parametrize("axis", AXES)
def test_names_stay_apart_and_inside_one_narrow_column(axis):
    table = simulated(40, 60).rename(columns=lambda name: f"A LONG NAME OF MEASUREMENT {name}")
    paths, _ = panels(rc.analyse(table, repeats=1, folds=3), FigureStyle(1, True), 3.35, axis)
    boxes = [text.get_window_extent().padded(-0.5) for text in paths.texts if len(text.get_text()) > 1]
    assert len(boxes) == 15
    assert all(paths.bbox.contains(*box.p0) and paths.bbox.contains(*box.p1) for box in boxes)
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_in_grey_curves_that_end_near_each_other_look_different(hostile):
    paths, _ = panels(hostile.analysis, FigureStyle(is_grey=True))
    lines = sorted(paths.lines[: len(HOSTILE)], key=lambda line: line.get_ydata()[0])
    looks = [(line.get_color(), str(line._dash_pattern)) for line in lines]
    assert all(len(set(looks[first : first + 6])) == 6 for first in range(len(looks) - 5))


def test_svg_and_pdf_keep_their_text(hostile):
    texts = svg_texts(figure_file(hostile, ZH, FigureStyle(), "svg").content)
    assert {*HOSTILE, "A", "B", "交叉验证均方误差"} <= texts
    pdf = figure_file(hostile, ZH, FigureStyle(), "pdf").content
    read = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True)
    assert not read.stderr and all(name in read.stdout.decode() for name in ("面积", "$x^$", "保留变量数"))


def test_a_pdf_in_latin_letters_has_no_type_3_font():
    found = Findings(rc.analyse(houses(), repeats=1).result)
    pdf = figure_file(found, EN, FigureStyle(), "pdf").content
    assert b"/CIDFontType2" in pdf and b"/Type3" not in pdf


@pytest.mark.parametrize(("format_", "columns", "mode"), [("png", 2, "RGB"), ("tiff", 1, "L")])
def test_pictures_have_the_size_that_journals_ask(hostile, format_, columns, mode):
    made = figure_file(hostile, EN, FigureStyle(columns, mode == "L"), format_)
    picture = Image.open(io.BytesIO(made.content))
    assert (picture.format, picture.mode) == (format_.upper(), mode)
    assert float(picture.info["dpi"][0]) == pytest.approx(600, abs=0.1)
    assert picture.width / 600 * 25.4 == pytest.approx(85 * columns, abs=0.1)


def test_a_lambda_of_ones_own_is_marked_too():
    _, errors = panels(rc.analyse(simulated(60, 4), lambda_=0.123, repeats=1), FigureStyle())
    assert errors.get_legend().get_texts()[-1].get_text() == "λ chosen = 0.123"
    assert errors.lines[-1].get_xdata()[0] == 0.123


def test_without_a_font_the_key_to_the_numbers_goes_with_the_figure(hostile, monkeypatch):
    monkeypatch.setattr(canvas_module, "CHINESE_FONTS", ())
    assert "11: 面积" in figure_file(hostile, EN, FigureStyle(), "svg").caption
    assert "11: 面积" in drawn(partial(draw_pair, hostile, FigureStyle()), EN).key


def test_exponents_are_printed_as_powers():
    assert [Canvas.number(value, 3) for value in (8e9, 1e-7, 0.5)] == ["8×10⁹", "10⁻⁷", "0.5"]


@pytest.mark.parametrize(
    ("ends", "log", "expected"),
    [
        ((1e-6, 100), "x", ["10⁻⁶", "10⁻⁴", "10⁻²", "10⁰", "10²"]),
        ((1e-3, 1), "x", ["0.001", "0.01", "0.1", "1"]),
        ((-1e-5, 1e-5), "", ["−10⁻⁵", "−5×10⁻⁶", "0", "5×10⁻⁶", "10⁻⁵"]),
        ((0, 999_000), "", ["0", "200,000", "400,000", "600,000", "800,000"]),
    ],
)
def test_the_ticks_of_an_axis_share_one_notation(ends, log, expected):
    with drawing(EN, 3) as canvas:
        (axes,) = canvas.panels(height=2)
        canvas.label(axes, "", "", log)
        axes.set_xlim(ends)
        shown = [label for label in axes.get_xticklabels() if ends[0] <= label.get_position()[0] <= ends[1]]
    assert [label.get_text() for label in shown] == expected


def test_the_command_writes_figures_and_a_saved_analysis_keeps_its_axis(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    houses().to_csv("houses.csv", index=False)
    for arguments in (
        "houses.csv --axis shrinkage --save all.lambdascope --figure a.TIF --grey --figure-columns 1",
        "all.lambdascope --figure b.svg",
    ):
        assert CliRunner().invoke(main, ["fit", *arguments.split()], catch_exceptions=False).exit_code == 0
    with Image.open("a.TIF") as picture:
        assert picture.mode == "L" and picture.height > picture.width
    assert "Shrinkage factor s" in svg_texts((tmp_path / "b.svg").read_bytes())


@pytest.mark.parametrize(
    ("arguments", "refusal"),
    [
        ("--figure a.jpg", "must end in .svg"),
        ("--figure a.svg --model ols", "no path"),
        ("--figure a.svg --figure a.svg", "both called"),
        ("--figure a.svg --axis knots", "--axis"),
    ],
)
def test_the_command_refuses_before_it_fits(arguments, refusal, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr(import_module("regression_core.cli.fit"), "analyse")
    houses().to_csv("houses.csv", index=False)
    done = CliRunner().invoke(main, ["fit", "houses.csv", *arguments.split()], catch_exceptions=False)
    assert done.exit_code == 2 and refusal in done.output


@pytest.mark.parametrize("axis", AXES)
@pytest.mark.parametrize("lambda_", [1e-9, 1e7])
def test_a_lambda_beyond_the_path_is_in_the_picture(lambda_, axis):
    analysis = rc.analyse(simulated(60, 4), model="ridge", lambda_=lambda_, repeats=1, folds=3)
    _, errors = panels(analysis, FigureStyle(), axis=axis)
    low, high = errors.get_xlim()
    assert low < errors.lines[-1].get_xdata()[0] < high
