"""Against exact rational arithmetic, on generated tables. These need neither R nor any public file."""

from fractions import Fraction

import numpy as np
import pytest

import regression_core as rc
from regression_core.models import compensated
from regression_core.reading.samples import load_sample

rational = np.vectorize(Fraction, otypes=[object])


def solve(matrix, vector):
    """Gauss–Jordan elimination. The matrix is positive definite, so no pivot is zero."""
    rows = np.column_stack([matrix, vector])
    for pivot in range(len(rows)):
        rows[pivot] /= rows[pivot, pivot]
        for other in set(range(len(rows))) - {pivot}:
            rows[other] -= rows[other, pivot] * rows[pivot]
    return rows[:, -1]


def exact_least_squares(X, y):
    design = rational(np.column_stack([np.ones(len(y)), X]))
    return solve(design.T @ design, design.T @ rational(np.asarray(y, float))).astype(float)


def noisy_quintic():
    """Huge residuals that are orthogonal to every power, as in Wampler's problems. All coefficients are 1."""
    powers = np.arange(21.0)[:, None] ** np.arange(1, 6)
    sixth_difference = np.convolve(np.random.default_rng(0).integers(-9, 10, 15), [1, -6, 15, -20, 15, -6, 1])
    return powers, 1 + powers.sum(axis=1) + 1e5 * sixth_difference


def tenth_degree():
    x = np.random.default_rng(1).uniform(-9, -3, 82)
    return x[:, None] ** np.arange(1, 11), np.sin(x) + np.random.default_rng(2).normal(0, 0.003, 82)


def far_from_zero():
    X = np.random.default_rng(3).normal(size=(40, 3)) + np.array([1e9, -1e6, 2000])
    return X, X @ [2, -3, 0.5] + np.random.default_rng(4).normal(size=40)


def longley():
    table = load_sample("longley").frame.to_numpy(float)
    return table[:, :-1], table[:, -1]


@pytest.mark.parametrize("problem", [noisy_quintic, tenth_degree, far_from_zero, longley])
def test_least_squares_has_seven_correct_digits_in_any_row_order(problem, monkeypatch):
    monkeypatch.setattr(np, "longdouble", np.float64)  # as it is on Windows and Apple silicon
    X, y = problem()
    expected = exact_least_squares(X, y)
    for seed in range(30):
        order = np.random.default_rng(seed).permutation(len(y))
        fit = rc.fit_ols(X[order], y[order])
        np.testing.assert_allclose([fit.intercept, *fit.coef], expected, rtol=1e-7)


def test_the_longley_sample_gives_nists_certified_coefficients():
    fit = rc.fit_ols(*longley())
    found = [fit.intercept, fit.coef[0], fit.coef[-1]]
    assert found == pytest.approx([-3482258.63459582, 15.0618722713733, 1829.15146461355], rel=1e-11)


@pytest.mark.parametrize("l1_ratio", [1, 0.5, 0])
@pytest.mark.parametrize("shape", [(30, 6), (8, 12)])
def test_a_path_is_the_exact_minimum(shape, l1_ratio):
    """The solver's signs fix a linear system. Its exact solution is then checked to be the minimum."""
    rng = np.random.default_rng(5)
    X = rng.integers(-9, 10, shape) + 3.0 * rng.integers(-9, 10, (shape[0], 1))
    y = X[:, 0] - 2 * X[:, 1] + rng.integers(-9, 10, len(X))
    lambdas = [64, 16, 4, 1, 1 / 4, 1 / 16]
    path = rc.fit_path(X, y, l1_ratio, lambdas, standardize=False)
    columns, target = (part - part.sum(axis=0) / len(y) for part in (rational(X), rational(y)))
    gram, moments = columns.T @ columns / len(y), columns.T @ target / len(y)
    for lambda_, coef in zip(map(Fraction, lambdas), path.coef, strict=True):
        l1, kept, signs = lambda_ * Fraction(l1_ratio), coef != 0, np.sign(coef).astype(int)
        system = gram + (lambda_ - l1) * np.eye(len(coef), dtype=int)
        exact = np.zeros(len(coef), object)
        exact[kept] = solve(system[np.ix_(kept, kept)], (moments - l1 * signs)[kept])
        assert all(exact[kept] * signs[kept] > 0) and all(abs(moments - gram @ exact)[~kept] <= l1)
        np.testing.assert_allclose(coef, exact.astype(float), rtol=1e-6)


def test_a_compensated_product_keeps_twice_the_digits():
    rng = np.random.default_rng(6)
    matrix, vector = rng.normal(size=(5, 37)) * 10.0 ** rng.integers(-8, 9, (5, 37)), rng.normal(size=37)
    high, low = compensated.dot(matrix, vector)
    error = (rational(high) + rational(low) - rational(matrix) @ rational(vector)).astype(float)
    assert np.all(np.abs(error) < 1e-30 * (np.abs(matrix) @ np.abs(vector)))
