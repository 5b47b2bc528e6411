"""Each lesson's claim, against an answer that does not come from the engine."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.linear_model import Lasso

from regression_core.errors import InputError
from regression_core.lessons.simulations import (
    collinearity,
    descent,
    priors,
    scaling,
    squares,
    tradeoff,
    validation,
    zeros,
)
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


def ridge_curve(x, y, lambda_, at):
    X, X_at = tradeoff.powers(x, validation.DEGREE), tradeoff.powers(at, validation.DEGREE)
    Z, Z_at = standardised(X), (X_at - X.mean(axis=0)) / X.std(axis=0)
    return y.mean() + Z_at @ np.linalg.solve(Z.T @ Z + len(y) * lambda_ * np.eye(Z.shape[1]), Z.T @ y)


def held_out_misses(y, is_held, lambda_):
    x = validation.ROWS_X
    return y[is_held] - ridge_curve(x[~is_held], y[~is_held], lambda_, x[is_held])


def test_a_splits_score_and_the_true_error_are_those_of_ridge_by_hand():
    found, x = validation.reshuffle(), np.tile(tradeoff.TEST_X, 500)
    y, fresh = found.sample.y, tradeoff.truth(x) + np.random.default_rng(0).normal(0, tradeoff.NOISE, len(x))
    for shuffle, place in [(0, 10), (7, 30), (29, 50)]:
        lambda_ = validation.LAMBDAS[place]
        misses = held_out_misses(y, found.held_out[shuffle], lambda_)
        assert found.split_error[shuffle, place] == pytest.approx(np.mean(misses**2), rel=1e-5)
        on_new_rows = np.mean((fresh - ridge_curve(validation.ROWS_X, y, lambda_, x)) ** 2)
        assert found.sample.true_error[place] == pytest.approx(on_new_rows, rel=0.04)


@pytest.mark.parametrize("seed", [validation.SEED, 0, 1, 2, 3])
def test_one_split_is_more_erratic_than_cross_validation_and_flatters_more(seed):
    found = validation.reshuffle(seed)
    split, cv = found.split_error, found.cv_error
    assert np.log(split.min(axis=1)).std() > 2 * np.log(cv.min(axis=1)).std()
    assert split.argmin(axis=1).std() > cv.argmin(axis=1).std()
    assert split.min(axis=1).mean() < cv.min(axis=1).mean()


def test_each_row_is_scored_once_by_a_fit_that_never_saw_it():
    found = validation.take_turns()
    y, cv = found.sample.y, found.deal.running_error[-1]
    for fold in range(validation.FOLDS_IN_TURN):
        is_held = found.deal.fold_of_row == fold
        misses = held_out_misses(y, is_held, validation.LAMBDAS[cv.argmin()])
        assert_allclose((y - found.predicted)[is_held], misses, atol=1e-8)
    assert cv.min() == pytest.approx(np.mean((y - found.predicted) ** 2))


def test_units_change_ridge_unless_the_columns_are_standardised():
    found, (X, y) = scaling.rescale("ridge"), scaling.children()
    R, z = np.corrcoef(X.T), standardised(X).T @ y / len(y)
    by_hand = [np.linalg.solve(R + np.diag(scaling.LAMBDA / sd**2), z) for sd in found.deviations]
    assert_allclose(found.raw.per_sd, by_hand, rtol=1e-6)
    assert np.abs(found.standardised.per_sd - np.linalg.solve(R + scaling.LAMBDA * np.eye(2), z)).max() < 1e-9
    assert found.raw.per_sd[-1, 0] > 50 * found.raw.per_sd[0, 0]


def test_in_metres_the_lasso_drops_the_stronger_feature():
    found, (X, y) = scaling.rescale("lasso"), scaling.children()
    for per_sd, sd in zip(found.raw.per_sd, found.deviations, strict=True):
        rival = Lasso(scaling.LAMBDA, tol=1e-12).fit(standardised(X) * sd, y)
        assert_allclose(per_sd, rival.coef_ * sd, atol=1e-6)
    height, age = found.standardised.per_sd.T
    assert found.raw.per_sd[0, 0] == 0 and height.min() > age.max() and np.ptp(height) < 1e-9


@pytest.mark.parametrize("model", ["lasso", "ridge"])
def test_the_stretched_region_lies_outside_the_contour_and_reaches_it(model):
    found, (X, y) = scaling.rescale(model), scaling.children()

    def error(per_sd):
        return ((y - y.mean() - per_sd @ standardised(X).T) ** 2).mean(axis=-1)

    for answers in (found.raw, found.standardised):
        at_answer = error(answers.per_sd)[:, None]
        assert np.abs(error(answers.contour) - at_answer).max() < 1e-9
        assert (error(answers.region) >= at_answer - 1e-9).all()
    assert_allclose(error(found.raw.region[:40]).min(axis=1), error(found.raw.per_sd[:40]), rtol=0.02)


@pytest.mark.parametrize("weigh", [priors.narrowing, priors.gathering])
@pytest.mark.parametrize(("model", "prior"), [("ridge", stats.norm), ("lasso", stats.laplace)])
def test_the_posterior_peaks_at_the_solvers_answer(weigh, model, prior):
    found = weigh()
    belief = found.beliefs[model]

    def cost(slopes, frame):
        x, y = (values[: found.counts[frame]] for values in (found.x, found.y))
        misses = y - y.mean() - slopes[:, None] * (x - x.mean())
        likelihood = stats.norm.logpdf(misses, scale=squares.NOISE).sum(axis=1)
        return -likelihood - prior.logpdf(slopes, scale=belief.width[frame])

    fine = np.arange(-1000, 4000) / 4000
    for frame in range(0, len(found.counts), 4):
        assert belief.peak[frame] == pytest.approx(fine[cost(fine, frame).argmin()], abs=2e-4)
        assert np.ptp(cost(priors.SLOPES, frame) - found.cost[frame] - belief.cost[frame]) < 1e-6
    assert (belief.peak == 0).any() == (model == "lasso")


def test_the_priors_lesson_starts_from_the_first_lessons_likelihood():
    found, lines = priors.narrowing(), squares.tilted()
    drawn = np.interp(lines.slopes, priors.SLOPES, np.exp(-found.cost[0]))
    assert_allclose(drawn, lines.likelihood / lines.likelihood.max(), atol=0.005)


def test_cross_validation_picks_the_better_lambda_on_the_lessons_sample():
    found = validation.reshuffle()
    split, cv = (
        found.sample.true_error[error.argmin(axis=1)] for error in (found.split_error, found.cv_error)
    )
    assert cv.mean() < 0.95 * split.mean() and (cv < split).mean() > 0.5
