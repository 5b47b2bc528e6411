import numpy as np
import pytest
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import regression_core as rc

NAMES = ["LinearRegression", "Ridge", "Lasso", "ElasticNet"]


def data(rows=80, columns=12, shared=0.5):
    rng = np.random.default_rng(0)
    X = (rng.normal(size=(rows, columns)) + shared * rng.normal(size=(rows, 1))) * rng.uniform(
        0.5, 4, columns
    ) + 2
    return X, X[:, :4] @ [3, -2, 1, -0.5] + rng.normal(size=rows), rng.uniform(0.2, 3, rows)


def tight(name, **options):
    exact = {"tol": 1e-14, "max_iter": 10**6} if name in ("Lasso", "ElasticNet") else {}
    return getattr(linear_model, name)(**options, **exact)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("name", NAMES)
def test_scikit_learns_own_checks_pass(name):
    results = check_estimator(getattr(rc, name)())
    assert sum(result["status"] == "passed" for result in results) > 40


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("shape", [(80, 12), (20, 40)])
@pytest.mark.parametrize("options", [{}, {"fit_intercept": False}])
@pytest.mark.parametrize("weighted", [False, True])
def test_they_agree_with_scikit_learn(name, shape, options, weighted):
    X, y, weights = data(*shape)
    ours, theirs = (
        model.fit(X, y, weights if weighted else None)
        for model in (getattr(rc, name)(**options), tight(name, **options))
    )
    np.testing.assert_allclose([ours.intercept_, *ours.coef_], [theirs.intercept_, *theirs.coef_], atol=1e-7)


@pytest.mark.parametrize("name", ["Ridge", "Lasso", "ElasticNet"])
def test_normalize_divides_centred_columns_by_their_norm(name):
    X, y, _ = data()
    norm = np.linalg.norm(X - X.mean(axis=0), axis=0)
    ours = getattr(rc, name)(0.05, normalize=True).fit(X, y)
    np.testing.assert_allclose(ours.coef_, tight(name, alpha=0.05).fit(X / norm, y).coef_ / norm, atol=1e-8)
    ignored, plain = (
        getattr(rc, name)(normalize=flag, fit_intercept=False).fit(X, y).coef_ for flag in (True, False)
    )
    np.testing.assert_array_equal(ignored, plain)


@pytest.mark.parametrize("solver", ["auto", "svd", "cholesky", "lsqr", "sparse_cg", "sag"])
def test_every_ridge_solver_reaches_the_same_answer_with_an_alpha_for_each_target(solver):
    X, y, weights = data()
    Y, alphas = np.column_stack([y, X[:, 5] - y]), [0.5, 40]
    ours = rc.Ridge(alphas, solver=solver, tol=1e-12, max_iter=10**5, random_state=0).fit(X, Y, weights)
    np.testing.assert_allclose(
        ours.coef_, linear_model.Ridge(np.array(alphas)).fit(X, Y, weights).coef_, atol=1e-7
    )


@pytest.mark.parametrize(
    "model", [*(rc.Ridge(solver=name) for name in ("lsqr", "sparse_cg", "sag")), rc.Lasso(0.01)], ids=str
)
def test_stopping_short_warns(model):
    X, y, _ = data()
    with pytest.warns(ConvergenceWarning):
        short = model.set_params(max_iter=1).fit(X, y).coef_
    assert np.ravel(model.n_iter_)[0] == 1
    assert not np.allclose(short, model.set_params(max_iter=5000).fit(X, y).coef_, atol=1e-3)


def test_the_descent_options_do_what_they_say():
    X, y, _ = data(shared=0)
    exact = rc.Lasso(0.1, warm_start=True).fit(X, y)
    assert exact.n_iter_ > rc.Lasso(0.1, tol=0.3).fit(X, y).n_iter_
    assert exact.fit(X, y).n_iter_ == 1
    centred = X - X.mean(axis=0)
    for options in (
        {"precompute": True},
        {"precompute": False},
        {"precompute": centred.T @ centred},
        {"selection": "random"},
    ):
        np.testing.assert_allclose(rc.Lasso(0.1, **options).fit(X, y).coef_, exact.coef_, atol=1e-9)
    with pytest.raises(ValueError, match="Gram"):
        rc.Lasso(precompute=X.T @ X).fit(X, y)
    with pytest.warns(ConvergenceWarning):
        first, again, other = (
            rc.Lasso(0.1, selection="random", random_state=seed, max_iter=1).fit(X, y).coef_
            for seed in (0, 0, 1)
        )
    assert (first == again).all() and (first != other).any()
    np.testing.assert_allclose(
        rc.Lasso(0.1, positive=True).fit(X, y).coef_,
        tight("Lasso", alpha=0.1, positive=True).fit(X, y).coef_,
        atol=1e-8,
    )


def test_a_grid_search_over_a_pipeline_chooses_as_scikit_learn_does():
    X, y, _ = data()
    ours, theirs = (
        GridSearchCV(make_pipeline(StandardScaler(), model), {"lasso__alpha": [0.01, 0.1, 1]}).fit(X, y)
        for model in (rc.Lasso(), tight("Lasso"))
    )
    np.testing.assert_allclose(ours.cv_results_["mean_test_score"], theirs.cv_results_["mean_test_score"])


@pytest.mark.parametrize("name", ["Lasso", "ElasticNet"])
@pytest.mark.parametrize("alpha", [1.5, 4, 1000])
def test_columns_that_are_screened_out_would_not_have_entered(name, alpha):
    X, y, weights = data(3000, 200, shared=0)
    X[:, 5], X[:, 6] = X[:, 5] + 1e6, X[:, 0] - X[:, 6]
    ours, theirs = getattr(rc, name)(alpha).fit(X, y, weights), tight(name, alpha=alpha).fit(X, y, weights)
    np.testing.assert_allclose(ours.coef_, theirs.coef_, atol=1e-7)
