"""What moves one row's prediction away from that of the average row."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from regression_core.analysis.model import Model
from regression_core.design.encoding import Factor
from regression_core.locales import Translator


class Contributions(NamedTuple):
    names: list[str]
    amounts: np.ndarray
    strengths: np.ndarray  # how much each tends to matter, over all rows


def contributions_of(model: Model, row: pd.DataFrame, t: Translator) -> Contributions:
    """A category's dummies count as one, under the row's own level, since the row has none of the others."""
    groups, frame = model.encoder.groups, model.conformed(row)
    group_of_term = model.encoder.group_of(model.named_after)

    def label(factor: Factor) -> str:
        place = int(factor.places(frame)[0]) if factor.is_categorical else 0
        return factor.label(place, t) if place >= 0 else factor.column

    return Contributions(
        [" × ".join(map(label, group)) for group in groups],
        np.bincount(group_of_term, model.contributions(row)[0], len(groups)),
        np.sqrt(np.bincount(group_of_term, model.strengths**2, len(groups))),
    )
