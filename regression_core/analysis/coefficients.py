"""A fit's coefficients on their three scales."""

import numpy as np
import pandas as pd

from regression_core.analysis.study import Study
from regression_core.families.binomial import BinomialTraining
from regression_core.locales import Translator
from regression_core.models.logistic import infinite_terms
from regression_core.models.path import Fit


def coefficients_of(study: Study, fit: Fit, has_intercept: bool, of_training: bool = False) -> pd.DataFrame:
    """The table for a fit on the final rows, or on the training rows."""
    training, terms = (
        (study.training, study.terms) if of_training else (study.final_training, study.final_terms)
    )
    t, estimate = Translator(), estimates(study, fit, of_training)
    per_sd = np.append(np.nan, np.where(np.isinf(estimate[1:]), estimate[1:], fit.per_sd + 0.0))
    columns = {"term": [t("term.intercept"), *terms(t)], "estimate": estimate, "per_sd": per_sd}
    columns["beta"] = per_sd / training.link_deviation
    if study.offers("odds_ratios"):
        with np.errstate(over="ignore"):
            columns |= {"odds_ratio": np.exp(estimate), "odds_ratio_per_sd": np.exp(per_sd)}
    return pd.DataFrame(columns).iloc[0 if has_intercept else 1 :].reset_index(drop=True)


def estimates(study: Study, fit: Fit, of_training: bool = False) -> np.ndarray:
    """The intercept and the coefficients. One that only stands in for an infinite one is given as that."""
    found = np.append(fit.intercept, fit.coef) + 0.0  # Adding 0 turns −0 into 0.
    training = study.training if of_training else study.final_training
    if fit.lambda_ > 0 or not isinstance(training, BinomialTraining):
        return found
    return np.where(infinite_terms(training) & (found != 0), np.copysign(np.inf, found), found)
