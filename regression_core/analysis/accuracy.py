"""How well a model did on new rows that came with their target."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from regression_core.analysis.chances import confusion, judge
from regression_core.families.logistic_passes import deviance
from regression_core.locales import Message
from regression_core.locales.numbers import percentage, r_squared_text


@dataclass(frozen=True)
class Accuracy:
    """Figures are in the target's own units, over the rows that have a target."""

    observed: pd.Series  # indexed by the row's place in the file
    rmse: float
    mae: float
    r_squared: float  # against these rows' own mean
    bias: float  # the mean of predicted less observed
    coverage: float  # the share of rows inside their interval
    level: int

    @property
    def in_words(self) -> Message:
        bias = self.bias if abs(self.bias) > 1e-9 * self.rmse else 0.0  # The rest is rounding.
        figures = {"rmse": self.rmse, "mae": self.mae, "bias": bias, "level": self.level}
        shares = {"score": r_squared_text(self.r_squared), "coverage": f"{self.coverage:.1%}"}
        return Message("predict.accuracy", count=len(self.observed), **figures, **shares)


@dataclass(frozen=True)
class ChanceAccuracy:
    """The same for a yes/no target. The last two figures are at the model's threshold."""

    observed: pd.Series  # 1 or 0, indexed by the row's place in the file
    auc: float
    deviance: float
    brier: float
    sensitivity: float
    specificity: float

    @property
    def in_words(self) -> Message:
        shares = {name: percentage(getattr(self, name)) for name in ("sensitivity", "specificity")}
        figures = {"auc": r_squared_text(self.auc), "deviance": self.deviance, "brier": self.brier}
        return Message("chance.accuracy", count=len(self.observed), **figures, **shares)


def chance_accuracy_of(chances: pd.Series, observed: pd.Series, threshold: float) -> ChanceAccuracy | None:
    observed = observed.dropna()
    if observed.empty:
        return None
    predicted, target, weights = (
        chances[observed.index].to_numpy(),
        observed.to_numpy(),
        np.ones(len(observed)),
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        links = (np.log(predicted) - np.log1p(-predicted)).clip(-800, 800)
        (table,) = confusion(predicted, target, weights, np.array([threshold]))
        specificity, sensitivity = (table.diagonal() / table.sum(axis=1)).tolist()
    found, loss = judge(links[None], target, weights), float(deviance(links, target, held_out=True).mean())
    return ChanceAccuracy(
        observed, float(found.auc[0]), loss, float(found.brier[0]), sensitivity, specificity
    )


def accuracy_of(predictions: pd.DataFrame, observed: pd.Series, level: int) -> Accuracy | None:
    observed = observed[np.isfinite(observed)]
    if observed.empty:
        return None
    rows = predictions.loc[observed.index]
    misses, variance = rows["prediction"] - observed, float(observed.var(ddof=0))
    error = float(np.square(misses).mean())
    explained = 1 - error / variance if variance else np.nan
    coverage = float(observed.between(rows["lower"], rows["upper"]).mean())
    return Accuracy(
        observed, error**0.5, float(misses.abs().mean()), explained, float(misses.mean()), coverage, level
    )
