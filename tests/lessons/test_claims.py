"""Each lesson's claim, against an answer that does not come from the engine."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from regression_core.errors import InputError
from regression_core.lessons.simulations import collinearity, descent, squares, tradeoff, zeros
from regression_core.lessons.simulations.pairs import correlated_pair, standardised


@pytest.mark.parametrize("sweep", [squares.tilted, squares.shifted])
def test_least_rss_and_greatest_likelihood_are_the_same_line(sweep):
    lines = sweep()
    assert lines.rss.argmin() == lines.likelihood.argmax() == squares.BEST
    assert_allclose(
        [lines.slopes[squares.BEST], lines.intercepts[squares.BEST]], np.polyfit(lines.x, lines.y, 1)
    )
    assert np.ptp(np.log(lines.likelihood) + lines.rss / (2 * squares.NOISE**2)) < 1e-9


def test_the_hat_matrix_drops_y_at_a_right_angle():
    projection = squares.projected()
    lines = projection.lines
    X = np.column_stack([lines.x, np.ones(3)])
    assert_allclose(lines.at(lines.x)[squares.BEST], X @ np.linalg.solve(X.T @ X, X.T @ lines.y))
    assert_allclose(((projection.target - projection.fitted) ** 2).sum(axis=1), lines.rss)
    assert np.flatnonzero(np.isclose(projection.angle, 90)).tolist() == [squares.BEST]


def test_correlation_breaks_least_squares_and_lambda_mends_it():
    found, r, lambda_ = collinearity.correlating(), collinearity.CORRELATIONS, collinearity.LAMBDA
    assert_allclose(found.ols.determinant, 1 - r**2)
    assert_allclose(found.ols.condition, (1 + r) / (1 - r))
    assert_allclose(found.ridge.condition, (1 + r + lambda_) / (1 - r + lambda_))
    X, _ = found.tables[-1]
    for response, penalty in ((found.ols, 0), (found.ridge, len(X) * lambda_)):
        move = np.linalg.solve(X.T @ X + penalty * np.eye(2), X[found.row] * collinearity.NUDGE)
        assert_allclose(response.nudged[-1] - response.coef[-1], move)
    assert found.ols.throw[-1] > 25 * found.ols.throw[0] > 25 * found.ridge.throw.max()


def test_least_squares_is_singular_once_columns_reach_the_rows():
    found, is_wide = collinearity.widening(), collinearity.COLUMN_COUNTS >= collinearity.ROWS
    for broken in (found.ols.determinant == 0, np.isinf(found.ols.condition), np.isnan(found.ols.throw)):
        assert broken.tolist() == is_wide.tolist()
    assert np.nanmin(found.ridge.eigenvalues) == pytest.approx(collinearity.LAMBDA)
    assert np.nanmax(found.ols.throw) > 10 * found.ridge.throw.max()


@pytest.mark.parametrize("degree", [12, 7])
def test_bias_variance_and_noise_add_up_to_the_simulated_test_error(degree):
    found = tradeoff.resample(degree)
    assert_allclose(found.expected_error, found.test_error, rtol=0.04)
    assert (np.diff(found.variance) < 0).all()
    assert found.bias_squared[0] < 0.001 < 0.4 < found.bias_squared[-1]
    assert 0 < found.test_error.argmin() < len(tradeoff.LAMBDAS) - 1


def test_a_drawn_polynomial_is_the_ridge_fit_to_its_sample():
    found, frame = tradeoff.resample(12), 70
    X, y = tradeoff.powers(tradeoff.TRAINING_X, 12), found.samples[3]
    Z, Z_test = standardised(X), (tradeoff.powers(tradeoff.TEST_X, 12) - X.mean(axis=0)) / X.std(axis=0)
    coef = np.linalg.solve(Z.T @ Z + len(y) * tradeoff.LAMBDAS[frame] * np.eye(12), Z.T @ y)
    assert_allclose(found.fits[frame, 3], y.mean() + Z_test @ coef, atol=1e-7)


@pytest.mark.parametrize("model", zeros.L1_RATIOS)
@pytest.mark.parametrize(("correlation", "coef"), [(0.4, (1.7, 0.6)), (-0.8, (-1, 2)), (0.95, (3, -1))])
def test_the_contour_touches_the_region_at_the_solvers_answer(model, correlation, coef):
    X, y = correlated_pair(correlation, coef)
    found = zeros.geometry(X * [1e6, 1e-3] + 5, 1000 * y)
    touch = found.touches[model]

    def error(b):
        return ((standardised(y) - b @ X.T) ** 2).mean(axis=-1)

    def penalty(b):
        return (touch.l1_ratio * np.abs(b) + (1 - touch.l1_ratio) / 2 * b**2).sum(axis=-1)

    answer = touch.coef[:, None]
    assert np.abs(error(touch.contour) - error(answer)).max() < 1e-9
    assert np.abs(penalty(touch.region) - penalty(answer)).max() < 1e-9
    assert (error(touch.region) >= error(answer) - 1e-9).all()
    assert (penalty(touch.contour) >= penalty(answer) - 1e-9).all()
    assert_allclose(zeros.shrink(touch.unpenalised, found.lambdas, touch.l1_ratio), touch.coef, atol=1e-7)


@pytest.mark.parametrize(("correlation", "coef"), [(0.4, (1.7, 0.6)), (0.99, (2, 0.3))])
def test_the_lasso_reaches_zero_and_ridge_never_does(correlation, coef):
    touches = zeros.geometry(*correlated_pair(correlation, coef)).touches
    assert set((touches["lasso"].coef == 0).sum(axis=1)) == {0, 1, 2}
    assert touches["ridge"].coef.all()


def test_identical_features_can_be_drawn_and_unrelated_ones_are_refused():
    for touch in zeros.geometry(*correlated_pair(1.0, (1, 1))).touches.values():
        assert np.isfinite([touch.contour, touch.region]).all()
    with pytest.raises(InputError, match="Choose another"):
        zeros.geometry(*correlated_pair(0.3, (0, 0)))


@pytest.mark.parametrize("correlation", [0.97, 1.0])
def test_gradient_descent_takes_the_steps_that_the_condition_number_predicts(correlation):
    found = descent.descend(correlation)
    assert_allclose(found.smallest, 1 - correlation + descent.LAMBDAS)
    rate = correlation / (1 + descent.LAMBDAS)  # (κ − 1) / (κ + 1)
    assert_allclose(found.steps, np.log(descent.TOLERANCE) / np.log(rate) + 0.5, atol=0.501)
    first, second = np.diff(found.trail[0, :3], axis=0)
    assert first @ second < 0  # it doubles back
    assert_allclose(found.trail[-1, -1], found.solutions[-1])


def test_real_solvers_converge_sooner_as_lambda_grows():
    found = descent.race()
    for solver in descent.SOLVERS:
        assert found.iterations[solver][0] > 4 * found.iterations[solver][-1]
        assert found.errors[solver][-1, -1] < 1e-4 < found.errors[solver][-1, 0]
