"""A 100-λ logistic path with 10-fold cross-validation, against glmnet, adelie, skglm and scikit-learn.

The method is that of `paths.py`. Arguments pick cases by name.
"""

import secrets
import shutil
import sys
from importlib.util import find_spec

import numpy as np

import regression_core as rc
from benchmarks.measure import SHARED_DATA, simulate
from benchmarks.paths import main, shape_name
from benchmarks.peers import ADELIE_PYTHON
from regression_core.design.rows import collect

TABLES = ("SAheart.csv", "wisc_bc_data.csv", "spam.csv") if SHARED_DATA.is_dir() else ()
SHAPES = [(5000, 100, 0), (100_000, 50, 0), (200, 5000, 0)]
OTHER_SHAPES = [(2000, 200, 0.95), (3000, 500, 0)]
PEERS = {
    "adelie": (ADELIE_PYTHON.exists(), (1, 0.5, 0)),
    "glmnet": (shutil.which("Rscript"), (1, 0.5, 0)),
    "skglm": (find_spec("skglm"), (1, 0.5)),
    "scikit_learn": (find_spec("sklearn"), (1, 0.5, 0)),
}


def simulate_outcomes(rows, columns, correlation=0.0, seed=0):
    """The log-odds have a standard deviation of 2."""
    X, signal = simulate(rows, columns, correlation, seed)
    chances = 1 / (1 + np.exp(-2 * signal / signal.std()))
    return X, (np.random.default_rng(seed + 1).random(rows) < chances) * 1.0


def cases():
    for file in TABLES:
        analysis = rc.analyse(rc.load_table(SHARED_DATA / file), repeats=1)
        rows = analysis.training.preparation.apply(collect(analysis.source, analysis.design).encoded)
        yield f"{file}, {shape_name(len(rows), rows.shape[1] - 1, 0)}", (rows[:, :-1], rows[:, -1].copy())
    for shape in [*SHAPES, *OTHER_SHAPES]:
        yield shape_name(*shape), simulate_outcomes(*shape)
    seed = secrets.randbelow(10**6)
    rng = np.random.default_rng(seed)
    for sizes in ((3.2, 1.5), (2.2, 3.0)):
        shape = *(int(10 ** rng.uniform(size - 0.3, size + 0.3)) for size in sizes), rng.choice([0, 0.5, 0.9])
        yield f"{shape_name(*shape)}, fresh seed {seed}", simulate_outcomes(*shape, seed)


if __name__ == "__main__":
    main(sys.argv[1:], cases, PEERS, "benchmarks.logistic_peers", "binomial", len(TABLES) + len(SHAPES))
