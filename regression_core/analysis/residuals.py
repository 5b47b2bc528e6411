"""The final model's residuals over all of its rows: tests of its assumptions, and the rows that sway it."""

from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from regression_core.analysis.result import Analysis, Result
from regression_core.analysis.study import MOST_ROWS_SHOWN
from regression_core.design.design import Design
from regression_core.design.preparation import Preparation
from regression_core.design.rows import Rows, encode
from regression_core.families.choice import AnyFamily
from regression_core.limits import LARGEST_DECOMPOSED
from regression_core.locales import Message
from regression_core.matrix import PREDICTORS, centred_product
from regression_core.models.influence import hat_of, hat_root
from regression_core.models.path import Fit
from regression_core.once import once
from regression_core.progress import Progress, checkpoint, silent

MOST_INFLUENTIAL = 20  # These are shown even when the sample misses them.
ROWS_IN_TAIL = 100  # At each end, this many residuals are ranked exactly.
MOST_SCORES_AT_ONCE = 2**23
FULL_LEVERAGE = 1 - 1e-8


@dataclass(frozen=True)
class Check:
    name: str  # durbin_watson, breusch_pagan, shapiro_wilk or jarque_bera
    statistic: float
    p_value: float


@dataclass(frozen=True)
class Residuals:
    """`rows` has row, fitted, residual, standardized_residual, leverage and cook, in the table's order.

    It holds every row or a fixed sample with the most influential added. All else here uses every row.
    """

    rows: pd.DataFrame
    count: int
    parameters: float  # the trace of the hat matrix
    checks: list[Check]
    robust_errors: np.ndarray | None  # the HC3 standard errors, starting with the intercept's
    log_weight: float  # Σ log(weight / mean weight), for the likelihood
    has_leverage: bool  # If not, leverage and cook are NaN, and every leverage is taken to be 0.
    shares_below: np.ndarray  # for each of `rows`, the share of all rows with a lower standardized residual

    @property
    def prominence(self) -> pd.Series:
        """What the rows are ranked by."""
        return self.rows["cook"] if self.has_leverage else self.rows["standardized_residual"].abs()


@dataclass(frozen=True)
class _Pass:
    """All that a partition needs in order to examine its rows."""

    design: Design
    times: np.ndarray
    preparation: Preparation
    fit: Fit
    in_use: np.ndarray
    centre: np.ndarray
    root: np.ndarray
    mean_weight: float
    count: int
    robust: bool
    family: type[AnyFamily]
    base_leverage: float  # the intercept's share, as a multiple of one over the count
    has_leverage: bool


@once
def residuals_of(result: Result, *, progress: Progress = silent) -> Residuals:
    return _examine(result.analysis, result.final, False, progress)


@once
def least_squares_residuals(analysis: Analysis, *, progress: Progress = silent) -> Residuals:
    """Least squares on the final rows, with its robust standard errors."""
    return _examine(analysis, analysis.inference, True, progress)


def _can_find_leverage(analysis: Analysis, fit: Fit) -> bool:
    """Leverage needs a decomposition of the terms in use, which least squares has made anyway."""
    is_quick = analysis.can_decompose or np.count_nonzero(fit.coef) <= LARGEST_DECOMPOSED
    return bool(is_quick or not analysis.has_lambda)


def _examine(analysis: Analysis, fit: Fit, robust: bool, progress: Progress) -> Residuals:
    training, design, count = analysis.final_training, analysis.design, analysis.final_rows
    in_use, has_intercept = training.varies & ((fit.coef != 0) | robust), analysis.settings.intercept
    if has_leverage := robust or _can_find_leverage(analysis, fit):
        centre, root, base = hat_of(training, fit, in_use, fit.lambda_ * (1 - analysis.path.l1_ratio))
    else:
        in_use, centre, root, base = in_use & False, np.zeros(0), np.zeros((0, 0)), 0.0
    times, weight, family = analysis.final_times, training.moments.weight / count, type(analysis.family)
    task = _Pass(
        design,
        times,
        training.preparation,
        fit,
        in_use,
        centre,
        root,
        weight,
        count,
        robust,
        family,
        base,
        has_leverage,
    )
    on_share = partial(progress, Message("diagnose.examining"))
    parts = list(chain(*analysis.source.map(partial(_of_partition, task), design.columns, on_share)))
    totals: dict[str, Any] = {
        name: sum(part[name] for part in parts) for name in parts[0] if name not in ("rows", "ends")
    }

    powers, ends = totals["powers"], np.array([part["ends"] for part in parts])
    residual_df = count - totals["leverage"]
    rows = pd.DataFrame(
        np.vstack([part["rows"] for part in parts]),
        columns=["row", "fitted", "residual", "weighted", "leverage", "sway", "sampled", "scaled"],
    )
    rows["share_below"] = _shares_below(rows["scaled"], rows["sampled"] > 0, totals["ranked"])
    rows = rows[
        (rows["sampled"] > 0) | (rows["sway"].rank(ascending=False, method="first") <= MOST_INFLUENTIAL)
    ]
    with np.errstate(divide="ignore", invalid="ignore"):
        variance = powers[1] / residual_df if residual_df > 0.5 else np.nan
        variance = variance if analysis.offers("dispersion") else 1.0  # A chance settles its own variance.
        room = (1 - rows["leverage"]).where(rows["leverage"] < FULL_LEVERAGE)
        rows = rows.assign(
            row=rows["row"].astype(int),
            standardized_residual=rows["weighted"] / np.sqrt(variance * room),
            cook=rows["sway"] / (variance * totals["leverage"]),
        )
        steps = totals["steps"] + np.square(ends[1:, 0] - ends[:-1, 1]).sum()
        checks = (
            [
                Check("durbin_watson", float(steps / powers[1]), np.nan),
                _breusch_pagan(analysis, in_use, totals["with_squares"], powers, count),
                _normality(rows["weighted"].to_numpy(), powers, count),
            ]
            if analysis.offers("residual_checks")
            else []
        )
    errors = None
    if robust:
        spread = np.vstack([-root @ centre, root.T]) / count
        spread = np.column_stack(
            [np.eye(len(spread), 1) / count if has_intercept else np.zeros(len(spread)), spread]
        )
        errors = np.full(len(in_use) + 1, np.nan)
        errors[np.append(True, in_use)] = np.sqrt(((spread @ totals["meat"]) * spread).sum(axis=1).clip(0))
    is_exact = not powers[1] > 1e-20 * count * training.null_error
    checks = [check for check in checks if np.isfinite(check.statistic) and not is_exact]
    shown = rows[["row", "fitted", "residual", "standardized_residual", "leverage", "cook"]].reset_index(
        drop=True
    )
    if not has_leverage:
        shown = shown.assign(leverage=np.nan, cook=np.nan)
    shares = rows["share_below"].to_numpy()
    return Residuals(
        shown, count, totals["leverage"], checks, errors, totals["log_weight"], has_leverage, shares
    )


def _shares_below(scaled: pd.Series, is_sampled: pd.Series, count: int) -> pd.Series:
    """Where each value stands among all `count`, of which both tails and a sample are given.

    A row of a tail stands for itself, and a sampled row for its part of the rest. Any other stands for none.
    """
    ordered = scaled.dropna().sort_values(kind="stable")
    stands_for, middle = np.ones(len(ordered)), slice(ROWS_IN_TAIL, -ROWS_IN_TAIL)
    sampled = is_sampled[ordered.index].to_numpy()[middle]
    stands_for[middle] = sampled * (count - 2 * ROWS_IN_TAIL) / max(sampled.sum(), 1)
    return pd.Series((stands_for.cumsum() - stands_for / 2) / count, ordered.index)


def _of_partition(task: _Pass, frame: pd.DataFrame, partition: int) -> list[dict]:
    length = MOST_SCORES_AT_ONCE // max(len(task.root), 1)
    return [
        _of_slice(task, rows.of(slice(start, start + length)))
        for rows in encode(task.design, frame, partition, times=task.times)
        for start in range(0, rows.encoded.shape[0], length)
    ]


def _of_slice(task: _Pass, rows: Rows) -> dict:
    checkpoint()
    terms = task.preparation.apply(rows.encoded)[:, PREDICTORS]
    weights = np.ones(terms.shape[0]) if rows.weights is None else rows.weights / task.mean_weight
    links = terms @ task.fit.coef + task.fit.intercept
    fitted, variance = task.family.mean(links), np.maximum(task.family.variance(links), 1e-15)
    residuals = rows.target - fitted
    weighted = residuals * np.sqrt(weights / variance)
    in_use = terms[:, task.in_use]
    scores = centred_product(in_use, task.centre, task.root.T)
    leverage = weights * variance * (task.base_leverage + np.einsum("ij,ij->i", scores, scores)) / task.count
    # A row that alone decides a coefficient has no residual to go by.
    room = np.where(leverage < FULL_LEVERAGE, 1 - leverage, np.nan)
    sway = weighted**2 * (leverage / room**2 if task.has_leverage else 1)
    sampled = task.design.split.in_sample(rows.placement.rank, MOST_ROWS_SHOWN)
    scaled, squares, kept = weighted / np.sqrt(room), weighted**2, sampled.copy()
    for figure, most in ((-sway, MOST_INFLUENTIAL), (scaled, ROWS_IN_TAIL), (-scaled, ROWS_IN_TAIL)):
        kept[np.argpartition(figure, min(most, len(figure) - 1))[:most]] = True  # NaN comes last.
    columns = np.array([rows.placement.number, fitted, residuals, weighted, leverage, sway, sampled, scaled])
    found = {
        "rows": columns.T[kept],
        "ranked": np.isfinite(scaled).sum(),
        "ends": weighted[[0, -1]],
        "steps": np.square(np.diff(weighted)).sum(),
        "powers": np.array([weighted.sum(), squares.sum(), squares @ weighted, squares @ squares]),
        "leverage": leverage.sum(),
        "with_squares": (weights * squares) @ in_use - (weights @ squares) * task.centre,
        "log_weight": np.log(weights).sum(),
    }
    if task.robust:
        pulls = np.column_stack([np.ones(len(scores)), scores])
        pulls *= np.nan_to_num(weights * residuals / room)[:, None]
        found["meat"] = pulls.T @ pulls
    return found


def _breusch_pagan(
    analysis: Analysis, in_use: np.ndarray, with_squares: np.ndarray, powers: np.ndarray, count: int
) -> Check:
    """Koenker's form, as in R: n·R² of the squared residuals on the terms in use."""
    from scipy.special import chdtrc

    if not analysis.settings.intercept or not 0 < in_use.sum() < count - 1:
        return Check("breusch_pagan", np.nan, np.nan)
    root = hat_root(analysis.final_training.linear, in_use, 0.0)
    statistic = float(np.square(root @ with_squares).sum() / (powers[3] - powers[1] ** 2 / count))
    return Check("breusch_pagan", statistic, float(chdtrc(len(root), statistic)))


def _normality(shown: np.ndarray, powers: np.ndarray, count: int) -> Check:
    if len(shown) == count and np.ptp(shown) > 0:
        from scipy.stats import shapiro

        return Check("shapiro_wilk", *map(float, shapiro(shown)))
    mean, second, third, fourth = powers / count
    variance = second - mean**2
    skewness = (third - 3 * mean * second + 2 * mean**3) / variance**1.5
    kurtosis = (fourth - 4 * mean * third + 6 * mean**2 * second - 3 * mean**4) / variance**2
    statistic = float(count / 6 * (skewness**2 + (kurtosis - 3) ** 2 / 4))
    return Check("jarque_bera", statistic, float(np.exp(-statistic / 2)))


def rows_numbered(analysis: Analysis, numbers: np.ndarray, columns: list[str]) -> pd.DataFrame:
    """Those rows of the table, by their ascending numbers from 1."""
    starts = analysis.design.split.row_starts

    def pick(frame: pd.DataFrame, partition: int) -> pd.DataFrame:
        inside = numbers[(numbers > starts[partition]) & (numbers <= starts[partition + 1])]
        return frame[columns].iloc[inside - starts[partition] - 1].set_axis(inside)

    only = int(np.searchsorted(starts, numbers[0]) - 1) if len(numbers) == 1 else None
    return pd.concat(analysis.source.map(pick, columns, only=only))
