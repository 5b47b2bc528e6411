"""As `peers.py`, for logistic regression. Each row of coefficients begins with the intercept."""

from functools import partial
from importlib.util import find_spec

import numpy as np

import regression_core as rc
from benchmarks import peers
from benchmarks.folds import by_fold, splits

adelie = partial(peers.adelie, is_logistic=True)
glmnet = partial(peers.glmnet, is_logistic=True)


def lambdascope(X, y, l1_ratio, lambdas, folds, cores):
    path = rc.cross_validate(X, y, l1_ratio, lambdas, folds, family="binomial").path
    return lambdas, np.column_stack([path.intercept, path.coef])


def skglm(X, y, l1_ratio, lambdas, folds, cores):
    from skglm import SparseLogisticRegression

    def path(rows):
        model, columns = (
            SparseLogisticRegression(l1_ratio=l1_ratio, warm_start=True),
            np.asfortranarray(X[rows]),
        )
        fits = (model.set_params(alpha=lambda_).fit(columns, y[rows]) for lambda_ in lambdas)
        return np.array([np.append(fit.intercept_, fit.coef_) for fit in fits])

    return lambdas, by_fold(path, X, y, folds, cores, is_logistic=True)


def scikit_learn(X, y, l1_ratio, lambdas, folds, cores):
    """Its alpha is nλ, and it uses the same for every fold."""
    from sklearn.linear_model import LogisticRegressionCV

    model = LogisticRegressionCV(
        alphas=len(y) * lambdas,
        l1_ratios=[l1_ratio],
        solver={1: "liblinear", 0: "lbfgs"}.get(l1_ratio, "saga"),
        cv=splits(folds),
        scoring="neg_log_loss",
        n_jobs=cores,
    ).fit(X, y)
    return np.ravel(model.alpha_) / len(y), np.append(model.intercept_, model.coef_)


if find_spec("skglm"):  # It compiles on its first fit. Each timed process is forked from this one.
    for _l1_ratio in (1, 0.5):
        skglm(
            np.random.default_rng(0).normal(size=(60, 5)),
            np.arange(60) % 2.0,
            _l1_ratio,
            [0.01] * 2,
            np.arange(60) % 3,
            1,
        )
