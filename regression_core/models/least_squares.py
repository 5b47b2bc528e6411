"""Least squares and ridge with their classical inference. At λ = 0 the two are the same."""

from dataclasses import dataclass, replace

import numpy as np

from regression_core.models.blocks import Training
from regression_core.models.path import Fit, solve_at

# A term whose share in the null space exceeds this has no unique coefficient.
NULL_SHARE = 1e-9
MOST_CELLS_POLISHED = 50_000


@dataclass(frozen=True)
class Inference(Fit):
    """A fit with its uncertainty. Figures that do not exist, such as a dependent term's, are NaN."""

    std_errors: np.ndarray  # (p,)
    intercept_std_error: float
    vif: np.ndarray  # (p,)
    dependent: np.ndarray  # (p,), whether the term is a combination of others
    rows: int
    model_df: float  # the trace of the hat matrix, the intercept aside
    residual_df: float
    residual_variance: float  # of a row of average weight
    mean_squared_error: float
    r_squared: float
    has_intercept: bool
    centre: np.ndarray  # (p,)
    covariance_root: np.ndarray  # (rank, p): Cov(coef) = residual_variance · rootᵀ·root

    @property
    def t_values(self) -> np.ndarray:
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.coef / self.std_errors

    @property
    def p_values(self) -> np.ndarray:
        return two_sided_p(self.t_values, self.residual_df)

    @property
    def adjusted_r_squared(self) -> float:
        return 1 - (1 - self.r_squared) * (self.rows - self.has_intercept) / self.residual_df

    @property
    def log_likelihood(self) -> float:
        """With weights, half the sum of their logs (their mean being 1) is still to be added."""
        with np.errstate(divide="ignore"):
            return float(-self.rows / 2 * (np.log(2 * np.pi * self.mean_squared_error) + 1))

    @property
    def f_value(self) -> float:
        with np.errstate(divide="ignore", invalid="ignore"):
            return float(np.divide(self.r_squared * self.residual_df, (1 - self.r_squared) * self.model_df))

    @property
    def f_p_value(self) -> float:
        from scipy.special import fdtrc

        return float(fdtrc(self.model_df, self.residual_df, self.f_value))


def two_sided_p(t_values: np.ndarray, df: float) -> np.ndarray:
    from scipy.special import stdtr

    return 2 * stdtr(df, -np.abs(t_values))


def t_quantile(level: float, df: float) -> float:
    """The multiple of a standard error that gives a two-sided interval of this level."""
    from scipy.special import stdtrit

    return float(stdtrit(df, (1 + level) / 2))


def dependent_terms(training: Training) -> np.ndarray:
    """For each term, whether it is a combination of others."""
    varies, vectors = training.problem.varies, training.solver.ridge.spectrum().vectors
    return varies & (len(vectors) < varies.sum()) & (1 - np.square(vectors).sum(axis=0) > NULL_SHARE)


def infer(training: Training, lambda_: float = 0.0) -> Inference:
    """For λ > 0, every term must be standardised and penalised alike."""
    problem = training.problem
    spectrum = training.solver.ridge.spectrum(lambda_)
    fit = solve_at(training, 0.0, lambda_)
    rows, has_intercept = problem.count, problem.objective.fit_intercept
    kept = spectrum.values / (spectrum.values + lambda_)
    residual_df = rows - has_intercept - float((2 * kept - kept**2).sum())
    if residual_df < 1e-9:
        residual_df = np.nan
    error = float(problem.mean_squared_error(fit.standardized))
    if error < 1e-6 * problem.total:
        columns, target = problem.root  # cross-products would leave few digits of so small an error
        error = float(np.square(target - fit.standardized @ columns).sum())
    variance = rows * error / residual_df

    root = spectrum.vectors * (kept / np.sqrt(spectrum.values))[:, None]
    dependent = dependent_terms(training) if lambda_ == 0 else np.zeros(problem.terms, bool)
    vif = np.where(problem.varies, np.where(dependent, np.inf, np.square(root).sum(axis=0)), np.nan)
    root *= problem.inverse_scale / np.sqrt(rows)
    centre = problem.centre[:-1]
    return Inference(
        **vars(fit),
        std_errors=np.sqrt(variance * np.where(dependent, np.nan, vif) / rows) * problem.inverse_scale,
        intercept_std_error=float(np.sqrt(variance * (1 / rows + np.square(root @ centre).sum())))
        if has_intercept
        else np.nan,
        vif=vif,
        dependent=dependent,
        rows=int(rows),
        model_df=float(kept.sum()),
        residual_df=residual_df,
        residual_variance=variance,
        mean_squared_error=error,
        r_squared=1 - error / problem.total if problem.total else np.nan,
        has_intercept=has_intercept,
        centre=centre,
        covariance_root=root,
    )


def polish(fit: Inference, X: np.ndarray, y: np.ndarray) -> Inference:
    """One step of refinement in extended precision, which wins back the digits that centring cost."""
    exact = X.astype(np.longdouble)
    residuals = y.astype(np.longdouble) - fit.intercept - exact @ fit.coef
    root = fit.covariance_root
    step = root.T @ (root @ (residuals @ (exact - fit.centre)))
    lift = residuals.mean() - step @ fit.centre if fit.has_intercept else 0
    return replace(fit, coef=(fit.coef + step).astype(float), intercept=float(fit.intercept + lift))
