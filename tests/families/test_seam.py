"""A second loss, written here in plain NumPy, needs nothing but the seam to be cross-validated."""

import numpy as np
from sklearn.linear_model import PoissonRegressor

from regression_core.families.family import Moments, Solutions
from regression_core.models.method import Method
from regression_core.models.validation import make_folds, validate


def poisson_loss(X, y, solutions):
    link = solutions.coef @ X.T + solutions.intercept[:, None]
    return (np.exp(link) - y * link).mean(axis=1)


class PoissonTraining:
    family_name, negligible_error = "poisson", 0

    def __init__(self, X, y):
        self.X, self.y, self.varies = X, y, np.ones(X.shape[1], bool)
        self.moments = Moments(len(y), len(y), X.mean(axis=0), X.std(axis=0), y.mean(), y.std())
        self.null_error = y.mean() * (1 - np.log(y.mean()))

    def fit(self, lambdas, l1_ratio, start=None):
        rows, found = np.column_stack([np.ones(len(self.y)), self.X]), []
        for lambda_ in lambdas:
            b, penalty = np.zeros(rows.shape[1]), len(rows) * lambda_ * np.diag(np.arange(rows.shape[1]) > 0)
            for _ in range(30):
                mean = np.exp(rows @ b)
                b += np.linalg.solve(rows.T * mean @ rows + penalty, (self.y - mean) @ rows - penalty @ b)
            found.append(b)
        return Solutions(lambdas, np.array(found)[:, 1:], np.array(found)[:, 0], np.ones(len(lambdas), bool))

    def error(self, solutions):
        return poisson_loss(self.X, self.y, solutions)

    def grid(self, l1_ratio):
        return np.geomspace(100, 1e-3, 11)


class Poisson:
    threads = 1

    def __init__(self, X, y, blocks):
        self.X, self.y, self.blocks, self.block_weights = X, y, blocks, np.bincount(blocks)

    def solve_ahead(self, *news):
        pass

    def train(self, times):
        return PoissonTraining(self.X[times[self.blocks] > 0], self.y[times[self.blocks] > 0])

    def score(self, training, block, solutions):
        X, y, mean = self.X[self.blocks == block], self.y[self.blocks == block], training.y.mean()
        return poisson_loss(X, y, solutions), mean - y.mean() * np.log(mean)


def test_another_loss_gets_a_validated_path_that_solves_any_lambda():
    rng = np.random.default_rng(0)
    X, blocks = rng.normal(size=(120, 4)), np.arange(120) % 3
    y = rng.poisson(np.exp(0.5 * X[:, 0])).astype(float)
    family = Poisson(X, y, blocks)
    found = validate(family.train(np.ones(3)), make_folds(family, np.ones(3)), Method(0.0))

    def reference(lambda_, rows):
        return PoissonRegressor(alpha=lambda_, solver="newton-cholesky", tol=1e-12).fit(X[rows], y[rows])

    means = np.empty(len(y))
    for block in range(3):
        means[blocks == block] = reference(found.lambda_min, blocks != block).predict(X[blocks == block])
    np.testing.assert_allclose(found.mean_error.min(), (means - y * np.log(means)).mean(), rtol=1e-8)
    np.testing.assert_allclose(found.path.at(0.123).coef, reference(0.123, blocks >= 0).coef_, rtol=1e-6)
    assert found.beats_the_mean
