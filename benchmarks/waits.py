"""What users wait for: the command line on a large file, the first chart, and a refit on the page."""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np

import regression_core
from benchmarks.measure import heading, row, seconds, simulated_table, write_csv
from tests.browser.driver import LAMBDASCOPE, Visitor, chromium, serve, streamlit_run

PEER_SCRIPT = """
import sys, pandas as pd
from sklearn.linear_model import LassoCV
table = pd.read_csv(sys.argv[1])
X = table.drop(columns="y")
print(LassoCV(cv=10).fit((X - X.mean()) / X.std(), table["y"]).coef_)
"""
PEER_APP = """
import plotly.express as px, streamlit as st
st.plotly_chart(px.line(x=range(100), y=range(100)))
"""
# From the click until the screen shows other curves in the first chart, and every chart with its marks.
# A dot is added to that frame, since Chromium tells when an element's first frame was presented.
REPAINT = """target => new Promise((resolve, reject) => {
    const all = (selector, within = document) => [...within.querySelectorAll(selector)];
    const curves = () => all('.ls-chart:first-child :is(.js-line, .xtick)')
        .map(node => node.getAttribute('d') ?? '').join();
    const isDrawn = chart => chart.querySelector('.xtick') && (chart.matches('.ls-moving')
        ? chart.querySelector('canvas').hasAttribute('width')
        : chart.querySelector('.trace path'));
    const dot = Object.assign(document.createElement('div'), { textContent: '.', elementTiming: 'repaint' });
    dot.style = 'position: fixed; top: 0; left: 0; z-index: 9999999';
    const check = () => curves() && curves() !== before && all('.ls-chart').every(isDrawn)
        ? document.body.append(dot)
        : requestAnimationFrame(check);
    new PerformanceObserver((entries, observer) => {
        observer.disconnect();
        dot.remove();
        resolve((entries.getEntries()[0].renderTime - start) / 1000);
    }).observe({ type: 'element' });
    const before = curves(), start = performance.now();
    setTimeout(reject, 45_000, 'nothing was repainted');
    target.click();
    requestAnimationFrame(check);
})"""


def command_line(folder):
    file = write_csv(simulated_table(500_000, 50), folder / "large.csv")
    commands = (
        [sys.executable, "-m", "regression_core.cli", "fit", file],
        [sys.executable, "-c", PEER_SCRIPT, file],
    )
    ours, theirs = (
        min(seconds(lambda c=c: subprocess.run(c, check=True, capture_output=True)) for _ in range(3))
        for c in commands
    )
    row("`lambdascope fit`, 500,000 × 50", ours, theirs, f"{theirs / ours:.1f}× as fast", "2×")


def first_chart(browser, command, **popen):
    start = time.perf_counter()
    with serve(command, **popen) as server, Visitor(browser, server.url) as visitor:
        visitor.page.goto(server.url)
        visitor.page.locator(".scatterlayer .js-line").first.wait_for(state="attached")
        return time.perf_counter() - start


def launch(browser, folder):
    (folder / "peer.py").write_text(PEER_APP)
    theirs = median(first_chart(browser, streamlit_run(folder / "peer.py"), cwd=folder) for _ in range(5))
    ours = median(first_chart(browser, LAMBDASCOPE) for _ in range(5))
    row("Launch to first chart", ours, theirs, f"{ours / theirs:.2f}× as long", "1.5×")
    cold = median(
        first_chart(browser, LAMBDASCOPE, env=os.environ | {"NUMBA_CACHE_DIR": str(folder / f"empty{i}")})
        for i in range(3)
    )
    row("The same, with the kernel not yet compiled", cold, theirs, f"{cold / theirs:.2f}× as long", "3×")


def refits(browser, folder):
    clean, rng = simulated_table(10_000, 50, seed=1), np.random.default_rng(1)
    untidy = clean.mask((rng.random(clean.shape) < 0.05) & (clean.columns != "y"))
    untidy = untidy.assign(
        **{f"x{j}": rng.choice(list("abcde"), len(clean)) for j in range(2, 7)},
        weight=rng.uniform(1, 2, len(clean)),
    )
    for name, table, flags in (
        ("10,000 × 50", clean, []),
        ("with blanks, categories and weights", untidy, ["--weights", "weight"]),
    ):
        with (
            serve([*LAMBDASCOPE, write_csv(table, folder / "refit.csv"), *flags]) as server,
            Visitor(browser, server.url) as visitor,
        ):
            changes(visitor.open(), name)


def changes(visitor, name):
    """Each row is the longest of its waits."""
    page = visitor.page

    def repaint(target):
        page.wait_for_timeout(1500)  # as a person looks at the picture
        wait = target.evaluate(REPAINT)
        visitor.settle()
        return wait

    def model(title):
        return repaint(page.get_by_role("radio", name=title, exact=True))

    def turn_to(title):
        return repaint(page.locator("header").get_by_role("link", name=title))

    def take_out(feature):
        box = page.get_by_role("combobox", name="Take a feature out")
        box.click()
        box.fill(feature)
        return repaint(page.get_by_role("option", name=feature, exact=True))

    page.wait_for_timeout(2500)
    row(f"Another model, {name}", max(map(model, ("Ridge", "Elastic net"))), "", "", "0.3 s")
    row(f"A model already seen, {name}", max(map(model, ("Ridge", "Lasso"))), "", "", "0.15 s")
    row(f"One feature fewer, {name}", take_out("x1"), "", "", "0.3 s")
    turn_to("Diagnose")
    row(f"A page already seen, {name}", max(map(turn_to, ("Explore", "Diagnose"))), "", "", "0.15 s")


if __name__ == "__main__":
    compileall.compile_dir(Path(regression_core.__file__).parent, quiet=1)  # as pip has done for the peers
    heading("wait", "seconds", "the peer's", "ratio", "target")
    with tempfile.TemporaryDirectory() as scratch:
        command_line(Path(scratch))
        with chromium() as running:
            launch(running, Path(scratch))
            refits(running, Path(scratch))
