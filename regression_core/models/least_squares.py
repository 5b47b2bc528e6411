"""Least squares and ridge with their classical inference. At λ = 0 the two are the same."""

from dataclasses import dataclass, replace

import numpy as np

from regression_core.families.gaussian import Gaussian, GaussianTraining
from regression_core.matrix import PREDICTORS, TARGET
from regression_core.models import compensated
from regression_core.models.method import Method
from regression_core.models.path import Fit, solve_at
from regression_core.progress import silent

# A term whose share in the null space exceeds this has no unique coefficient.
NULL_SHARE = 1e-9
MOST_CELLS_POLISHED = 50_000


@dataclass(frozen=True, eq=False)
class Inference(Fit):
    """A `Fit` with its uncertainty. Figures that do not exist, such as a dependent term's, are NaN.

    Attributes
    ----------
    std_errors, t_values, p_values : ndarray of shape (p,)
    intercept_std_error : float
    vif : ndarray of shape (p,)
        The variance inflation factors of the centred columns, with or without an intercept.
    dependent : ndarray of shape (p,)
        Whether each column is a combination of others.
    r_squared, adjusted_r_squared, f_value, f_p_value : float
        Without an intercept, these measure the target from zero, as R does.
    rows : int
    model_df, residual_df : float
        The degrees of freedom. The intercept is not counted in the first.
    residual_variance, mean_squared_error : float
        The RSS over `residual_df` and over `rows`, for weights with a mean of 1.

    Examples
    --------
    >>> rc.fit_ols([[1], [2], [3], [4], [5]], [2, 4, 5, 4, 5]).p_values.round(3)
    array([0.124])
    """

    std_errors: np.ndarray
    intercept_std_error: float
    vif: np.ndarray
    dependent: np.ndarray
    rows: int
    model_df: float
    residual_df: float
    residual_variance: float
    mean_squared_error: float
    r_squared: float
    has_intercept: bool
    centre: np.ndarray  # (p,): the columns' means, or zeros without an intercept
    covariance_root: np.ndarray  # (rank, p): Cov(coef) = residual_variance · rootᵀ·root

    @property
    def t_values(self) -> np.ndarray:
        """Each coefficient over its standard error."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.coef / self.std_errors

    @property
    def p_values(self) -> np.ndarray:
        """The two-sided p-value of each coefficient."""
        return two_sided_p(self.t_values, self.residual_df)

    @property
    def adjusted_r_squared(self) -> float:
        """R², adjusted for the number of terms."""
        return 1 - (1 - self.r_squared) * (self.rows - self.has_intercept) / self.residual_df

    @property
    def f_value(self) -> float:
        """The F statistic of all terms together."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return float(np.divide(self.r_squared * self.residual_df, (1 - self.r_squared) * self.model_df))

    @property
    def f_p_value(self) -> float:
        """The p-value of `f_value`."""
        from scipy.special import fdtrc

        return float(fdtrc(self.model_df, self.residual_df, self.f_value))


def two_sided_p(t_values: np.ndarray, df: float) -> np.ndarray:
    from scipy.special import stdtr

    return 2 * stdtr(df, -np.abs(t_values))


def t_quantile(level: float, df: float) -> float:
    """The multiple of a standard error that gives a two-sided interval of this level."""
    from scipy.special import stdtrit

    return float(stdtrit(df, (1 + level) / 2))


def dependent_terms(training: GaussianTraining) -> np.ndarray:
    """For each term, whether it is a combination of others."""
    varies, vectors = training.problem.varies, training.solver.ridge.spectrum().vectors
    return varies & (len(vectors) < varies.sum()) & (1 - np.square(vectors).sum(axis=0) > NULL_SHARE)


def infer(training: GaussianTraining, lambda_: float = 0.0) -> Inference:
    """Ridge's inference at this λ. Above 0, every term must be standardised and penalised alike."""
    problem = training.problem
    spectrum = training.solver.ridge.spectrum(lambda_)
    fit = solve_at(training, Method(0.0), lambda_)
    rows, has_intercept = problem.count, problem.objective.fit_intercept
    kept = spectrum.values / (spectrum.values + lambda_)
    residual_df = rows - has_intercept - float((2 * kept - kept**2).sum())
    if residual_df < 1e-9:
        residual_df = np.nan
    solution = fit.coef * problem.scale
    error = float(problem.mean_squared_error(solution))
    if error < 1e-6 * problem.total and problem.has_root:
        columns, target = problem.root  # Cross-products would leave few digits of so small an error.
        error = float(np.square(target - solution @ columns).sum())
    variance = rows * error / residual_df

    root = spectrum.vectors * (kept / np.sqrt(spectrum.values))[:, None]
    dependent = dependent_terms(training) if lambda_ == 0 else np.zeros(problem.terms, bool)
    vif = np.where(problem.varies, np.where(dependent, np.inf, np.square(root).sum(axis=0)), np.nan)
    root *= problem.inverse_scale / np.sqrt(rows)
    intercept_variance = variance * (1 / rows + np.square(root @ problem.centre).sum())
    return Inference(
        **vars(fit),
        std_errors=np.sqrt(variance * np.where(dependent, np.nan, vif) / rows) * problem.inverse_scale,
        intercept_std_error=float(np.sqrt(intercept_variance)) if has_intercept else np.nan,
        vif=vif,
        dependent=dependent,
        rows=int(rows),
        model_df=float(kept.sum()),
        residual_df=residual_df,
        residual_variance=variance,
        mean_squared_error=error,
        r_squared=1 - error / problem.total if problem.total else np.nan,
        has_intercept=has_intercept,
        centre=problem.centre,
        covariance_root=root,
    )


def least_squares(family: Gaussian, training: GaussianTraining, times: np.ndarray) -> Inference:
    """Least squares without sign limits. `training` is the family's, on the blocks that `times` counts."""
    if np.any(family.objective.positive):
        training = replace(family, objective=replace(family.objective, positive=False)).train(times)
    fit = infer(training)
    if not fit.has_intercept:
        fit = replace(fit, vif=infer(family.textbook().train(times)).vif)
    count, width, _ = family.rows.shape
    if count * width > MOST_CELLS_POLISHED or fit.dependent.any():
        return fit
    encoded, weights, blocks = family.rows.whole(silent)
    rows = training.preparation.apply(encoded[times[blocks] > 0])
    return _polish(fit, rows[:, PREDICTORS], rows[:, TARGET]) if weights is None else fit


def _polish(fit: Inference, X: np.ndarray, y: np.ndarray) -> Inference:
    """One step of refinement with twice the digits, which wins back the digits that centring cost."""
    design = np.column_stack([X, np.ones(len(y))])
    residuals, rest = compensated.dot(np.column_stack([design, y]), np.r_[-fit.coef, -fit.intercept, 1])
    products = compensated.dot(design.T, residuals)[0] + rest @ design
    root, total = fit.covariance_root, products[-1]
    step = root.T @ (root @ (products[:-1] - total * fit.centre))
    lift = total / len(y) - step @ fit.centre if fit.has_intercept else 0
    return replace(fit, coef=fit.coef + step, intercept=float(fit.intercept + lift))
