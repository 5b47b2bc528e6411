"""The estimators against scikit-learn's, at default options but for those named. Over 1× is faster."""

import warnings
from functools import partial

import numpy as np
from sklearn import linear_model

import regression_core as rc
from benchmarks.measure import best_seconds, heading, row, simulate

SHAPES = [(442, 10), (5000, 100), (200_000, 100), (5000, 1000), (200, 5000)]
PLAIN = {name: (name, {}) for name in ["LinearRegression", "Ridge", "Lasso", "ElasticNet"]}
CROSS_VALIDATED = {name: (name, {}) for name in ["LassoCV", "ElasticNetCV", "RidgeCV"]} | {
    "RidgeCV, 30 alphas": ("RidgeCV", {"alphas": np.geomspace(0.01, 1000, 30)}),
    "RidgeCV, 5 folds": ("RidgeCV", {"cv": 5}),
}


def compare(models):
    heading("rows × columns", *models)
    for shape in SHAPES:
        X, y = simulate(*shape)
        ratios = []
        for name, options in models.values():
            ours, theirs = (
                partial(getattr(library, name)(**options).fit, X, y) for library in (rc, linear_model)
            )
            ours()
            ratios.append(f"{best_seconds(theirs) / best_seconds(ours):.1f}×")
        row("{:,} × {:,}".format(*shape), *ratios)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    compare(PLAIN)
    compare(CROSS_VALIDATED)
