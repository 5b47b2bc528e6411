"""Against R itself, on generated tables, so that no public file is needed."""

import shutil
import subprocess

import numpy as np
import pytest

import regression_core as rc

pytestmark = pytest.mark.skipif(not shutil.which("Rscript"), reason="R is absent")

# glmnet divides the L2 term by the target's standard deviation, so each fold gets its own λ and alpha.
SCRIPT = """
suppressMessages(library(glmnet))
cells <- as.matrix(read.table("table.txt")); x <- cells[, -1]; y <- cells[, 1]
lambdas <- scan("lambdas.txt")
keep <- function(name, values) writeLines(sprintf("%.17g", as.matrix(values)), name)
fitted_on <- function(rows, mix) {
  l2 <- (1 - mix) * sqrt(mean(scale(y[rows], scale = FALSE)^2))
  both <- mix + l2
  glmnet(x[rows, ], y[rows], alpha = mix / both, lambda = lambdas * both, thresh = 1e-24, maxit = 1e8)
}
for (mix in c(1, 0.5, 0)) {
  keep(paste0("coef_", mix), coef(fitted_on(seq_along(y), mix)))
  folds <- split(seq_along(y), (seq_along(y) - 1) %% 5)
  errors <- sapply(folds, function(out) colMeans((predict(fitted_on(-out, mix), x[out, ]) - y[out])^2))
  keep(paste0("errors_", mix), cbind(rowMeans(errors), apply(errors, 1, sd) / sqrt(5)))
}
if (nrow(x) > ncol(x)) {
  whole <- summary(lm(y ~ x))
  keep("least_squares", whole$coefficients)
  keep("figures", c(whole$r.squared, whole$adj.r.squared, whole$fstatistic[1], diag(solve(cor(x)))))
}
"""
LAMBDAS = [2, 1, 0.3, 0.1, 0.03]


def answered_by_r(rows, columns, folder):
    rng = np.random.default_rng(rows)
    plain = rng.normal(size=(rows, columns)) + rng.normal(size=(rows, 1))
    X = (plain + 5) * 10.0 ** rng.integers(-3, 4, columns)
    y = plain[:, :4] @ [3, -2, 1, 0.5] + rng.normal(size=rows) + 100
    np.savetxt(folder / "table.txt", np.column_stack([y, X]), fmt="%.17g")
    np.savetxt(folder / "lambdas.txt", LAMBDAS)
    subprocess.run(["Rscript", "-e", SCRIPT], cwd=folder, check=True, capture_output=True)
    return X, y, lambda name: np.loadtxt(folder / name)


@pytest.mark.parametrize("shape", [(200, 12), (40, 70)], ids=["tall", "wide"])
def test_paths_and_errors_match_glmnet(shape, tmp_path):
    X, y, answer = answered_by_r(*shape, tmp_path)
    for mix in (1, 0.5, 0):
        cv = rc.cross_validate(X, y, mix, LAMBDAS, np.arange(len(y)) % 5)
        expected = answer(f"coef_{mix}").reshape(len(LAMBDAS), -1)
        np.testing.assert_allclose(cv.path.intercept, expected[:, 0], rtol=1e-6)
        np.testing.assert_allclose(cv.path.coef * X.std(axis=0), expected[:, 1:] * X.std(axis=0), atol=1e-6)
        np.testing.assert_allclose(np.r_[cv.mean_error, cv.std_error], answer(f"errors_{mix}"), rtol=1e-6)


def test_least_squares_matches_lm(tmp_path):
    X, y, answer = answered_by_r(60, 8, tmp_path)
    fit, (coef, errors, _, p_values) = rc.fit_ols(X, y), answer("least_squares").reshape(4, -1)
    np.testing.assert_allclose([fit.intercept, *fit.coef], coef, rtol=1e-8)
    np.testing.assert_allclose([fit.intercept_std_error, *fit.std_errors], errors, rtol=1e-8)
    np.testing.assert_allclose(fit.p_values, p_values[1:], rtol=1e-6)
    figures = [fit.r_squared, fit.adjusted_r_squared, fit.f_value, *fit.vif]
    np.testing.assert_allclose(figures, answer("figures"), rtol=1e-8)
