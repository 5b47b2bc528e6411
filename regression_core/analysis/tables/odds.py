"""The tables that only a yes/no target has: odds ratios without a penalty, and the confusion table."""

import numpy as np
import pandas as pd

from regression_core.analysis.chances import chances_of, confusion
from regression_core.analysis.coefficients import coefficients_of
from regression_core.analysis.findings import Findings
from regression_core.analysis.links import links_of
from regression_core.analysis.result import Result
from regression_core.analysis.separation import require_estimates
from regression_core.analysis.tables.table import P_VALUE, ResultTable, rests_on
from regression_core.locales import Message
from regression_core.models.logistic import WALD_REACH, LogisticInference
from regression_core.once import once


def odds_ratios(found: Findings) -> ResultTable:
    from scipy.special import ndtr

    analysis, fit = found.analysis, _unpenalised(found)
    estimates = coefficients_of(analysis, fit, True)
    estimate, errors = estimates["estimate"], fit.std_errors
    with np.errstate(over="ignore"):
        frame = estimates[["term", "estimate"]].assign(
            std_error=errors,
            z=estimate / errors,
            p=2 * ndtr(-np.abs(estimate / errors)),
            odds_ratio=estimates["odds_ratio"],
            lower=np.exp(estimate - WALD_REACH * errors),
            upper=np.exp(estimate + WALD_REACH * errors),
            odds_ratio_per_sd=estimates["odds_ratio_per_sd"],
            vif=np.append(np.nan, fit.vif),
        )
    notes = [
        rests_on(fit.rows),
        Message("chance.wald_note"),
        Message("chance.infinite_note") if fit.infinite.any() else None,
        Message("table.dependent_note") if fit.dependent.any() else None,
        Message("chance.weights_note") if analysis.settings.weights else None,
    ]
    frame = frame if fit.has_intercept else frame.iloc[1:]
    return ResultTable("odds_ratios", frame, notes, analysis.final_terms).largest_first(
        "z", fit.has_intercept
    )


def odds_summary(found: Findings) -> ResultTable:
    from scipy.special import chdtrc

    fit = _unpenalised(found)
    gain, terms = max(fit.null_deviance - fit.deviance, 0.0), fit.parameters - fit.has_intercept
    figures = {
        "total_deviance": fit.deviance,
        "null_deviance": fit.null_deviance,
        "chi_squared": gain,
        "df": terms,
    }
    figures |= {P_VALUE: float(chdtrc(terms, gain)), "mcfadden": gain / fit.null_deviance}
    figures |= {
        "aic": fit.deviance + 2 * fit.parameters,
        "bic": fit.deviance + np.log(fit.rows) * fit.parameters,
    }
    return ResultTable(
        "odds_summary", pd.DataFrame([figures]), [rests_on(fit.rows), Message("chance.summary_note")]
    )


def confusion_table(found: Findings) -> ResultTable:
    outcome = found.analysis.roles.outcome
    assert outcome is not None
    chances, target, weights = unseen_rows(found.result)
    (counts,) = confusion(chances, target, weights, np.array([found.threshold]))
    whole = counts.round().astype(int)
    other = (
        outcome.others[0] if len(outcome.others) == 1 else Message("chance.not_event", event=outcome.event)
    )
    frame = pd.DataFrame({"observed": pd.Series([outcome.event, other], dtype=object)})
    with np.errstate(invalid="ignore"):
        right = counts.diagonal() / counts.sum(axis=1)
    frame = frame.assign(called_yes=whole[::-1, 1], called_no=whole[::-1, 0], share_right=right[::-1])
    note = Message("chance.confusion_note", count=len(target), event=outcome.event)
    return ResultTable(
        "confusion", frame, [note], title=Message("chance.confusion_at", value=found.threshold)
    )


@once
def unseen_rows(result: Result) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Chances from fits that had not seen their rows, with the outcomes, and weights with a mean of 1."""
    analysis = result.analysis
    found = links_of(analysis, np.array([result.lambda_]), 1)
    links = np.where(
        found.blocks[0] == analysis.design.split.test_block, found.fitted[0], found.held_out[0, 0]
    )
    known = ~np.isnan(links)
    return chances_of(links[known]), found.target[known], found.weights[known] / found.weights[known].mean()


def _unpenalised(found: Findings) -> LogisticInference:
    require_estimates(found.analysis.design, found.analysis.final_training)
    fit = found.analysis.unpenalised
    assert isinstance(fit, LogisticInference)
    return fit
