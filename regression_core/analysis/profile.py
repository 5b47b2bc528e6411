"""A first look at each column. Blanks are counted in every row; the rest comes from training rows."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from regression_core.design.columns import correlations, days_of, levels_of
from regression_core.design.roles import Roles
from regression_core.design.source import Source

BINS = 12
MOST_CORRELATED = 24


def describe_columns(source: Source, roles: Roles, names: Sequence[str]) -> pd.DataFrame:
    """A row for each column, with its `blanks`, `distribution` (counts) and `correlation` with the target.

    For text that is the correlation ratio: how well the levels' own means follow the target, beyond chance.
    """
    blanks = source.reduce(lambda frame, _: frame[list(names)].isna().to_numpy().sum(axis=0), np.add, names)
    target = roles.judged[roles.target].to_numpy()
    looks = [_look(roles.judged[name], target) for name in names]
    return pd.DataFrame(looks, list(names), ["distribution", "correlation"]).assign(blanks=blanks)


def count_incomplete(source: Source, roles: Roles) -> int:
    """The usable rows that have a blank in some feature."""
    rule, features = roles.split.rule, roles.features

    def count(frame: pd.DataFrame, partition: int) -> int:
        return int((frame[features].isna().to_numpy().any(axis=1) & rule.usable(frame)).sum())

    return sum(source.map(count, [*features, *rule.columns]))


def correlation_matrix(roles: Roles) -> pd.DataFrame:
    """The correlations among the target and the numeric features that follow it most closely."""
    names = [name for name in roles.features if roles.kinds[name] == "number"]
    values, target = roles.judged[names].to_numpy(), roles.judged[roles.target].to_numpy()
    strength = np.nan_to_num(np.abs(correlations(values, target)))
    chosen = np.sort(np.argsort(-strength, kind="stable")[:MOST_CORRELATED])
    return roles.judged[[*(names[j] for j in chosen), roles.target]].corr()


def _look(column: pd.Series, target: np.ndarray) -> tuple[list[int], float]:
    if column.dtype.kind in "fM":
        values = days_of(column) if column.dtype.kind == "M" else column.to_numpy()
        finite = values[np.abs(values) < 1e150]
        counts = np.histogram(finite - finite[:1], BINS)[0] if len(finite) else np.zeros(0, int)
    else:
        codes = np.unique(levels_of(column)[0], return_inverse=True)[1]
        counts = np.bincount(codes)
        # With a level for almost every row, the levels' means would be the target itself.
        ratio = np.nan if 2 * len(counts) > len(codes) else _correlation_ratio(codes, counts, target)
        return np.sort(counts)[::-1][:BINS].tolist(), ratio
    return counts.tolist(), float(correlations(values[:, None], target)[0])


def _correlation_ratio(codes: np.ndarray, counts: np.ndarray, target: np.ndarray) -> float:
    """The root of the R² of the levels' means. It is adjusted, since many levels would fit even noise."""
    means = np.bincount(codes, target) / counts
    explained = correlations(means[codes, None], target)[0] ** 2
    return float(np.sqrt(np.maximum(1 - (1 - explained) * (len(codes) - 1) / (len(codes) - len(counts)), 0)))
