"""The estimators against scikit-learn's, all at default options. Over 1× is faster."""

import warnings
from functools import partial

from sklearn import linear_model

import regression_core as rc
from benchmarks.measure import best_seconds, heading, row, simulate

NAMES = ["LinearRegression", "Ridge", "Lasso", "ElasticNet"]

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    heading("rows × columns", *NAMES)
    for shape in [(442, 10), (5000, 100), (200_000, 100), (5000, 1000), (200, 5000)]:
        X, y = simulate(*shape)
        ratios = []
        for name in NAMES:
            ours, theirs = (partial(getattr(library, name)().fit, X, y) for library in (rc, linear_model))
            ours()
            ratios.append(f"{best_seconds(theirs) / best_seconds(ours):.1f}×")
        row("{:,} × {:,}".format(*shape), *ratios)
