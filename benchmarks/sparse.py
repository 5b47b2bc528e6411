"""Many levels and sparse X: cross-validated paths against sparse glmnet, `Lasso`, and the whole command.

The method for paths is that of `paths.py`. Arguments pick cases by name.
"""

import secrets
import shutil
import subprocess
import sys
import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn import linear_model

import regression_core as rc
from benchmarks.limits import REPORTING
from benchmarks.measure import SHARED_DATA, heading, row, seconds, table_with_levels, write_csv
from benchmarks.paths import main
from regression_core.design.rows import collect

PEERS = {"glmnet": (shutil.which("Rscript"), (1, 0.5, 0))}
LEVELS = [(20_000, [1200], 0), (100_000, [1600], 0), (100_000, [5000], 0), (1_000_000, [20_000], 0)]
HARDER = [(100_000, [2500, 2500], 0), (100_000, [5000], 400)]


def tables(shapes, with_others=True):
    for rows, levels, cities in shapes:
        name = f"{rows:,} rows, {' + '.join(f'{count:,}' for count in levels)} levels"
        yield name + (f" in {cities} cities" if cities else ""), table_with_levels(rows, levels, 0, cities)
    if with_others:
        rng = np.random.default_rng(seed := secrets.randbelow(10**6))
        rows, levels = int(10 ** rng.uniform(4.3, 5.3)), (10 ** rng.uniform(1, 3.3, 3)).astype(int).tolist()
        yield (
            f"{rows:,} rows, levels {[*levels, 500]}, fresh seed {seed}",
            table_with_levels(rows, [*levels, 500], seed),
        )
    if with_others and SHARED_DATA.is_dir():
        yield "beijing_listings.csv", rc.read_table(SHARED_DATA / "beijing_listings.csv")


def terms_of(table):
    analysis = rc.analyse(table, model="lasso", folds=2)
    rows = collect(analysis.source, analysis.design)
    return analysis.training.preparation.apply(rows.encoded)[:, :-1], rows.target


def scattered(rows, columns, density):
    rng = np.random.default_rng(0)
    X = sparse.random_array((rows, columns), density=density, rng=rng, format="csr")
    return X, X[:, : columns // 100] @ rng.normal(0, 3, columns // 100) + rng.normal(size=rows)


def cases():
    for name, table in tables([*LEVELS, *HARDER]):
        yield name, terms_of(table)
    yield "50,000 × 5,000 at 0.2%", scattered(50_000, 5000, 0.002)
    yield "20,000 × 50,000 at 0.1%", scattered(20_000, 50_000, 0.001)


def outcomes():
    for name, table in tables([*LEVELS[:3], HARDER[1]], with_others=False):
        X, y = terms_of(table)
        yield f"yes/no, {name}", (X, (y > 0) * 1.0)


def lasso():
    heading("`Lasso` at 20,000 × 50,000, 0.1%", "terms", "ratio", "Lambdascope", "scikit-learn")
    X, y = scattered(20_000, 50_000, 0.001)
    largest = np.abs((y - y.mean()) @ X).max() / len(y)
    rc.Lasso(largest).fit(X, y)
    for share in (0.3, 0.1, 0.03, 0.01):
        models, times, cells = [kind(share * largest) for kind in (rc.Lasso, linear_model.Lasso)], [], []
        for model in models:
            times.append(seconds(lambda model=model: model.fit(X, y)))
            tracemalloc.start()
            model.fit(X, y)
            cells.append(f"{times[-1]:.3g} ({tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB)")
            tracemalloc.stop()
        terms = f"{np.count_nonzero(models[0].coef_):,}"
        row(f"{share} of the largest alpha", terms, f"**{times[1] / times[0]:.1f}×**", *cells)


def command():
    heading("`lambdascope fit`", "seconds", "peak MB of the process")
    with tempfile.TemporaryDirectory() as folder:
        for name, table in tables(LEVELS):
            file, printed = write_csv(table, Path(folder) / "table.csv"), []
            words = [sys.executable, "-c", REPORTING, "fit", file, "--json"]
            taken = seconds(lambda words=words, out=printed: out.append(subprocess.check_output(words)))
            row(name, taken, round(float(printed[0].splitlines()[-1])))


if __name__ == "__main__":
    wanted = sys.argv[1:]
    if set(wanted) - {"Lasso", "command", "yes/no"} or not wanted:
        main(wanted, cases, PEERS, first=len(LEVELS), longest=300)
    if "yes/no" in wanted or not wanted:
        main([], outcomes, PEERS, "benchmarks.logistic_peers", "binomial", 3, longest=300)
    for name, part in (("Lasso", lasso), ("command", command)):
        if name in wanted or not wanted:
            part()
