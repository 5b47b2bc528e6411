"""Each tool's cross-validated path, on standardised columns, the given λs and folds, and so many cores.

A tool returns the λs and coefficients that it reports for all rows: a path, or only the one that it chose.
"""

import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from scipy import sparse

import regression_core as rc
from benchmarks.folds import by_fold, splits

ROOT = Path(__file__).parents[1]
ADELIE_PYTHON = ROOT / ".venv-adelie" / "bin" / "python"


def lambdascope(X, y, l1_ratio, lambdas, folds, cores):
    return lambdas, rc.cross_validate(X, y, l1_ratio, lambdas, folds).path.coef


def scikit_learn(X, y, l1_ratio, lambdas, folds, cores):
    from sklearn.linear_model import ElasticNetCV, Ridge

    if l1_ratio > 0:
        model = ElasticNetCV(l1_ratio=l1_ratio, alphas=lambdas, cv=splits(folds), n_jobs=cores).fit(X, y)
        return [model.alpha_], model.coef_

    # RidgeCV refits for each λ when given folds. A copy of the target for each λ shares one SVD.
    def path(rows):
        return Ridge(len(rows) * lambdas, solver="svd").fit(X[rows], np.tile(y[rows, None], len(lambdas)))

    def error(split):
        return np.square(path(split[0]).predict(X[split[1]]) - y[split[1], None]).sum(axis=0)

    with ThreadPoolExecutor(cores) as pool:
        list(pool.map(error, splits(folds)))
    return lambdas, path(np.arange(len(y))).coef_


def lars(X, y, l1_ratio, lambdas, folds, cores):
    """It follows the knots, and cannot be given λs."""
    from sklearn.linear_model import LassoLarsCV

    model = LassoLarsCV(cv=splits(folds), max_iter=10 * X.shape[1]).fit(X, y)
    return [model.alpha_], model.coef_


def celer(X, y, l1_ratio, lambdas, folds, cores):
    from celer import celer_path

    def path(rows):
        mean, centre = X[rows].mean(axis=0), y[rows].mean()
        coef = celer_path(
            np.asfortranarray(X[rows] - mean),
            y[rows] - centre,
            "lasso",
            alphas=lambdas,
            l1_ratio=l1_ratio,
            tol=1e-4,
            prune=True,
        )[1].T
        return np.column_stack([centre - coef @ mean, coef])

    return lambdas, by_fold(path, X, y, folds, cores)


def adelie(X, y, l1_ratio, lambdas, folds, cores, is_logistic=False):
    """It times itself, as R does."""
    with tempfile.TemporaryDirectory() as folder:
        np.savez(
            exchange := Path(folder) / "exchange.npz", X, y, l1_ratio, lambdas, folds, cores, is_logistic
        )
        command = [ADELIE_PYTHON, "-m", "benchmarks.adelie_path", exchange]
        subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
        coef, seconds, peak = np.load(exchange).values()
    return lambdas, coef, float(seconds), float(peak)


def glmnet(X, y, l1_ratio, lambdas, folds, cores, is_logistic=False):
    """R times itself, so this also returns its seconds and its peak megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        exchange = Path(folder) / "exchange"
        about = [*X.shape, len(lambdas), l1_ratio, cores, is_logistic, X.nnz if sparse.issparse(X) else 0]
        cells = [(X := X.tocsc()).indptr, X.indices, X.data] if sparse.issparse(X) else [X.ravel("F")]
        np.concatenate([about, *cells, y, folds + 1, lambdas]).tofile(exchange)
        subprocess.run(
            ["Rscript", Path(__file__).with_name("glmnet.R"), exchange], check=True, capture_output=True
        )
        seconds, peak, *coef = np.fromfile(exchange)
    coef = np.reshape(coef, (-1, 1 + X.shape[1]))
    return lambdas[: len(coef)], coef if is_logistic else coef[:, 1:], seconds, peak
