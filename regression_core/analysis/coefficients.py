"""A fit's coefficients on their three scales."""

import numpy as np
import pandas as pd

from regression_core.analysis.study import Study
from regression_core.locales import Translator
from regression_core.models.path import Fit


def coefficients_of(study: Study, fit: Fit, has_intercept: bool, of_training: bool = False) -> pd.DataFrame:
    """The table for a fit on the final rows, or on the training rows."""
    training, terms = (
        (study.training, study.terms) if of_training else (study.final_training, study.final_terms)
    )
    t, per_sd = Translator(), np.append(np.nan, fit.per_sd) + 0.0  # Adding 0 turns −0 into 0.
    columns = {
        "term": [t("term.intercept"), *terms(t)],
        "estimate": np.append(fit.intercept, fit.coef) + 0.0,
        "per_sd": per_sd,
        "beta": per_sd / training.moments.target_deviation,
    }
    return pd.DataFrame(columns).iloc[0 if has_intercept else 1 :].reset_index(drop=True)
