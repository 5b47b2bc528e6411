"""How the final model's terms stand to each other, and to the levels that have no term."""

import numpy as np
import pandas as pd

from regression_core.analysis.result import Analysis, Result
from regression_core.locales import Translator
from regression_core.models.correlations import correlations_among


def term_correlations(result: Result, most: int, t: Translator) -> pd.DataFrame:
    """Of the target and, in column order, the model's strongest terms and then those closest to it."""
    analysis, training = result.analysis, result.analysis.textbook_training
    ranked = np.lexsort([-np.abs(np.nan_to_num(training.correlations)), -np.abs(result.final.per_sd)])
    terms = np.sort(ranked[training.varies[ranked]][:most])
    names = [analysis.target_label(t), *(analysis.final_terms(t)[term] for term in terms)]
    return pd.DataFrame(correlations_among(training, terms), names, names)


def reference_levels(analysis: Analysis, t: Translator) -> dict[int, list[str]]:
    """By group of the encoder, the levels that its dummies are measured from, named as terms are.

    There is more than one where a rare level has joined the reference. The commonest comes first.
    """
    encoder, preparation, levels = analysis.design.encoder, analysis.final_training.preparation, {}
    for index, group in enumerate(encoder.groups):
        if len(group) == 1 and group[0].is_categorical:
            columns = np.arange(*encoder.starts[index : index + 2])
            # What would fill a dummy's blanks is its mean, which is its level's share of the rows.
            shares, has_term = preparation.fill[columns], preparation.term_of[columns] >= 0
            places = np.flatnonzero(~has_term & (shares > 1e-12))
            if len(places) and has_term.any():
                levels[index] = encoder.labels(columns[places[np.argsort(-shares[places])]], t)
    return levels
