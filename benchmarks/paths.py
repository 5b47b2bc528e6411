"""A 100-λ path with 10-fold cross-validation, against glmnet, scikit-learn, celer and adelie.

Each peer is tried on one core and on all, and keeps its better time. Arguments pick cases by name.
"""

import multiprocessing
import os
import secrets
import shutil
import signal
import sys
import warnings
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from statistics import geometric_mean

import numpy as np
from scipy import sparse

import regression_core as rc
from benchmarks.measure import SHARED_DATA, best_seconds, heading, megabytes, reset_peak, row, simulate
from benchmarks.peers import ADELIE_PYTHON
from regression_core.parallel import CORES
from tests.optimality import optimality_miss

MODELS = {"lasso": 1.0, "elastic net": 0.5, "ridge": 0.0}
SHAPES = [
    (442, 10, 0),
    (5000, 100, 0),
    (2000, 200, 0.95),
    (200_000, 100, 0),
    (5000, 1000, 0),
    (200, 5000, 0),
    (100, 700, 0.995),
]
LARGE_BOTH_WAYS = (1000, 3000, 0.5)
TABLES = {"winequality-red.csv": "quality", "ames_train.csv": "SalePrice", "gasoline.csv": "octane"}
# What each needs, and the models that it fits.
PEERS = {
    "glmnet": (shutil.which("Rscript"), (1, 0.5, 0)),
    "scikit_learn": (find_spec("sklearn"), (1, 0.5, 0)),
    "lars": (find_spec("sklearn"), (1,)),
    "celer": (find_spec("celer"), (1, 0.5)),
    "adelie": (ADELIE_PYTHON.exists(), (1, 0.5, 0)),
}
LONGEST_SECONDS = 60
# These run as programs of their own, and time themselves.
SECONDS_TO_START = {"glmnet": 2, "adelie": 4}


def cases():
    for rows, columns, correlation in [*SHAPES, LARGE_BOTH_WAYS]:
        yield shape_name(rows, columns, correlation), simulate(rows, columns, correlation)
    for file, target in TABLES.items() if SHARED_DATA.is_dir() else ():
        rows = rc.analyse(
            rc.load_table(SHARED_DATA / file), target=target, test_size=0, log_target="ames" in file
        ).shown
        yield file, (rows.terms[:, np.ptp(rows.terms, axis=0) > 0], rows.target)
    seed = secrets.randbelow(10**6)
    rng = np.random.default_rng(seed)
    for rows, columns in ((2.8, 1.8), (4.3, 1.9), (2.1, 3.2)):
        shape = (
            *(int(10 ** rng.uniform(size - 0.3, size + 0.3)) for size in (rows, columns)),
            rng.choice([0, 0.5, 0.9]),
        )
        yield f"{shape_name(*shape)}, fresh seed {seed}", simulate(*shape, seed)


def shape_name(rows, columns, correlation):
    return f"{rows:,} × {columns:,}" + (f", correlated {correlation}" if correlation else "")


def standardised(X):
    """A sparse X is only scaled."""
    if sparse.issparse(X):
        return sparse.csr_array(X / np.sqrt(X.power(2).mean(axis=0) - X.mean(axis=0) ** 2))
    return np.ascontiguousarray((X - X.mean(axis=0)) / X.std(axis=0))


def _child(pipe, module, tool, problem, cores):
    os.setsid()
    assert len(os.sched_getaffinity(0)) >= CORES
    warnings.simplefilter("ignore")
    X, y, l1_ratio, lambdas, _ = problem
    fit, found = getattr(import_module(module), tool), []
    if tool not in SECONDS_TO_START:
        some = np.linspace(0, len(y) - 1, 60).astype(int)
        # This loads the libraries. A small X would be made dense, and so would not load all of ours.
        warming = (X, y, l1_ratio, lambdas[:1], problem[-1] % 2) if sparse.issparse(X) else None
        fit(*warming or (X[some, :5], y[some], l1_ratio, lambdas[:3], np.arange(60) % 3), cores)
    pipe.send("ready")
    if tool in SECONDS_TO_START:
        lambdas, coef, seconds, peak = fit(*problem, cores)
    else:
        before = reset_peak()
        seconds = best_seconds(lambda: found.__setitem__(slice(None), fit(*problem, cores)))
        (lambdas, coef), peak = found, megabytes("VmHWM") - before
    pipe.send("timed")
    coef, intercepts = np.atleast_2d(coef), None
    if coef.shape[1] > X.shape[1]:  # A logistic fit gives its intercept first.
        intercepts, coef = coef[:, 0], coef[:, 1:]
    lambdas = np.array(lambdas)[: len(coef)]
    pipe.send((seconds, peak, optimality_miss(X, y, coef, lambdas, l1_ratio, logistic_intercepts=intercepts)))


def measure(module, tool, problem, cores, patience):
    """Seconds, peak megabytes and optimality miss, from a process of its own; or why there are none."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([module, "sklearn.linear_model", "celer", "numba"])
    ours, theirs = context.Pipe()
    child = context.Process(target=_child, args=(theirs, module, tool, problem, cores))
    child.start()
    theirs.close()
    try:
        ours.recv()
        if not ours.poll(patience):
            return f"> {patience:.2g}"
        ours.recv()
        return ours.recv()
    except EOFError:
        return "failed"
    finally:
        with suppress(ProcessLookupError):  # Even a peer that has finished would wait for its idle workers.
            os.killpg(child.pid, signal.SIGKILL)
        child.join()


def _cell(outcome):
    if isinstance(outcome, str):
        return outcome
    seconds, peak, miss = outcome
    return f"{seconds:.3g} ({'–' if np.isnan(peak) else round(peak)} MB, {miss:.1g})"


def main(
    wanted,
    cases=cases,
    tools=PEERS,
    module="benchmarks.peers",
    family="gaussian",
    first=None,
    longest=LONGEST_SECONDS,
):
    first = first or len(SHAPES)
    os.environ["OMP_PROC_BIND"] = "false"  # or importing adelie pins it to one core
    print(
        "Seconds (peak memory, worst optimality miss as a share of λ). A peer is stopped once it cannot win."
    )
    heading("case", "model", "ratio", "Lambdascope", *tools)
    ratios = {model: [] for model in MODELS}
    for name, (X, y) in cases():
        if wanted and not any(word in name for word in wanted):
            continue
        X = standardised(X)
        folds = np.random.default_rng(0).permutation(len(y)) % 10
        for model, l1_ratio in MODELS.items():
            problem = X, y, l1_ratio, rc.fit_path(X, y, l1_ratio, family=family).lambdas, folds
            ours, fastest, cells = (
                measure(module, "lambdascope", problem, CORES, longest),
                longest,
                [],
            )
            assert ours[2] < 1e-6, f"{name} is not exact"
            for tool, (is_present, l1_ratios) in tools.items():
                outcome = "absent" if not is_present else "–"
                for cores in (
                    {"lars": [1]}.get(tool, [CORES, 1]) if is_present and l1_ratio in l1_ratios else []
                ):
                    # Room for repeated runs, and for another program to start.
                    found = measure(
                        module,
                        tool,
                        problem,
                        cores,
                        min(1.1 * fastest + 1 + SECONDS_TO_START.get(tool, 0), longest),
                    )
                    if isinstance(outcome, str) or (not isinstance(found, str) and found[0] < outcome[0]):
                        outcome = found
                    if isinstance(found, str) and X.size > 10**6:
                        break  # a large problem is no quicker on one core
                    fastest = fastest if isinstance(found, str) else min(fastest, found[0])
                cells.append(_cell(outcome))
            ratios[model].append(fastest / ours[0])
            row(name, model, f"**{ratios[model][-1]:.1f}×**", _cell(ours), *cells)
    heading("model", "lowest ratio", "geometric mean", f"that of the first {first} cases")
    for model, found in ratios.items() if all(ratios.values()) else ():
        figures = min(found), geometric_mean(found), geometric_mean(found[:first])
        row(model, *(f"{figure:.1f}×" for figure in figures))


if __name__ == "__main__":
    main(sys.argv[1:])
