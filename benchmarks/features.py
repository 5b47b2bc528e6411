"""Seconds for each feature in Python, on tables from a fresh seed, and at ten times the rows and columns."""

import secrets
import sys

import regression_core as rc
from benchmarks.measure import SHARED_DATA, heading, row, seconds, simulated_table, table_with_levels
from regression_core.analysis.comparison import compare
from regression_core.analysis.findings import Findings, ridge_trace
from regression_core.analysis.residuals import residuals_of
from regression_core.analysis.run import with_model
from regression_core.analysis.stability import bootstrap
from regression_core.analysis.tables.fit import order
from regression_core.export.html import html_report
from regression_core.export.word import word_report
from regression_core.figures.compare import side_by_side_scene
from regression_core.figures.explore import explore_scene
from regression_core.locales import Translator

t = Translator()
FEATURES = {
    "Explore": lambda a, table: (a.notices, explore_scene(a, t), order(Findings(a.result)), a.result.final),
    "compare": lambda a, table: compare(a),
    "side by side": lambda a, table: side_by_side_scene(with_model(a, model="ridge"), a, t),
    "bootstrap": lambda a, table: bootstrap(a),
    "residuals": lambda a, table: residuals_of(a.result),
    "ridge trace": lambda a, table: a.offers("ridge_trace") and a.can_decompose and ridge_trace(a),
    "final model": lambda a, table: a.result.model,
    "predict all rows": lambda a, table: a.result.model.predict(table),
    "suggest": lambda a, table: rc.suggest(a),
    "relaxed": lambda a, table: rc.analyse(table, model="relaxed-lasso"),
    "adaptive": lambda a, table: rc.analyse(table, model="adaptive-lasso"),
    # Each report starts from the table, so that it reuses nothing.
    "HTML": lambda a, table: html_report(Findings(rc.analyse(table).result), t),
    "Word": lambda a, table: word_report(Findings(rc.analyse(table).result), t),
}


def tables():
    for shape in [(1000, 50), (100_000, 50), (1_000_000, 50), (200, 2000), (200, 20_000)]:
        yield "{:,} × {:,}".format(*shape), simulated_table(*shape, secrets.randbelow(10**6))
    for rows in (1000, 100_000):
        table = simulated_table(rows, 50, secrets.randbelow(10**6))
        yield f"{rows:,} × 50, yes/no", table.assign(y=table["y"] > table["y"].median())
    yield "100,000 rows, 5,000 levels", table_with_levels(100_000, [5000], secrets.randbelow(10**6))
    for file in ("ames_train.csv", "gasoline.csv", "beijing_listings.csv") if SHARED_DATA.is_dir() else ():
        yield file, rc.read_table(SHARED_DATA / file)


def timings(table):
    found = []
    first = seconds(lambda: found.append(rc.analyse(table)))
    return [first, *(seconds(lambda work=work: work(found[0], table)) for work in FEATURES.values())]


if __name__ == "__main__":
    timings(simulated_table(100, 20))  # loads the libraries
    heading("table", "analyse", *FEATURES)
    for name, table in tables():
        if any(word in name for word in sys.argv[1:] or [""]):
            row(name, *(f"{taken:.2f}" for taken in timings(table)))
