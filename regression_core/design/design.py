"""The second step from a table to numbers: how each feature is encoded. Nothing is learnt yet."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from regression_core.design.blocks import Sparsity
from regression_core.design.columns import add_counts, count_levels
from regression_core.design.dependence import allowing_for_dependence
from regression_core.design.encoding import Encoder
from regression_core.design.planning import plan_split
from regression_core.design.roles import Roles
from regression_core.design.settings import Settings
from regression_core.design.source import Source
from regression_core.design.split import Split
from regression_core.design.terms import Learner, LevelCounts, build_encoder, scarce_levels
from regression_core.errors import InputError
from regression_core.limits import MAX_TERMS
from regression_core.matrix import as_dense

# Up to so many cells, even many dummies are quicker dense.
MOST_CELLS_TALL = 2**19
MOST_CELLS_WIDE = 2**24


@dataclass(frozen=True)
class Design:
    """A design holds no rows, so it is cheap to send to each partition."""

    settings: Settings
    target: str
    split: Split
    learner: Learner

    @property
    def encoder(self) -> Encoder:
        return self.learner.encoder

    @property
    def columns(self) -> list[str]:
        """The table's columns that encoding reads."""
        return list(
            dict.fromkeys([*self.encoder.columns, *self.encoder.mark_columns, *self.split.rule.columns])
        )

    @property
    def width(self) -> int:
        return self.encoder.width + len(self.learner.flagged) + 1

    @cached_property
    def sparsity(self) -> Sparsity | None:
        """A small table with more columns than rows stays dense, so that it can be solved in n × n form."""
        encoder, count = self.encoder, self.split.count
        is_small = count * self.width <= (MOST_CELLS_WIDE if count <= self.width else MOST_CELLS_TALL)
        if encoder.centred_groups is None or is_small:
            return None
        of_values, flagged = np.repeat(encoder.centred_groups, np.diff(encoder.starts)), self.learner.flagged
        entries = float((~encoder.centred_groups).sum())
        return Sparsity(
            np.concatenate([of_values, of_values[flagged], [True]]), count * entries, count * entries**2
        )

    @property
    def cells_per_row(self) -> int:
        """What an encoded row costs. A sparse entry counts as three cells, for its place and its copies."""
        return 3 * (len(self.encoder.groups) + 1) if self.sparsity else self.width

    @property
    def logged(self) -> list[str]:
        """The columns whose logarithm is taken."""
        features = [name for name in self.settings.log if name in self.encoder.columns]
        return [*features, self.target] if self.settings.log_target else features

    def with_blanks_in(self, value_columns: np.ndarray, judged: pd.DataFrame) -> Design:
        flagged = np.union1d(self.learner.flagged, value_columns).astype(int)
        if len(flagged) == 0:
            return self
        typical = pd.DataFrame(as_dense(_values(self.encoder, judged)[:, flagged])).replace(
            [np.inf, -np.inf], np.nan
        )
        stand_in = typical.quantile(0.5, interpolation="lower").fillna(0).to_numpy()
        return replace(self, learner=replace(self.learner, flagged=flagged, stand_in=stand_in))


def build_design(settings: Settings, roles: Roles) -> Design:
    source = roles.source
    if not roles.features:
        raise InputError("design.no_features", name=roles.target)
    complete_in = tuple(roles.features) if settings.drop_incomplete else ()
    split = (
        plan_split(source, settings, roles.target, complete_in, roles.outcome is not None)
        if complete_in
        else roles.split
    )
    split = allowing_for_dependence(split, roles, complete_in)
    categorical = [
        name for name in roles.features if roles.kinds[name] == "text" or name in settings.categories
    ]
    levels = _count_levels(source, split, categorical)
    encoder = build_encoder(roles.features, source.recipe, levels, roles.judged, settings)
    scarce = {name: found.scarce for name, found in levels.items()}
    design = Design(
        settings, roles.target, split, Learner(encoder, settings, np.zeros(0, int), np.zeros(0), scarce)
    )
    # Blanks that only later rows have are found while summarising, which spares clean tables a pass.
    has_blanks = np.isnan(abs(_values(encoder, roles.judged)).sum(axis=0))
    return design.with_blanks_in(np.flatnonzero(has_blanks), roles.judged)


def _values(encoder: Encoder, judged: pd.DataFrame) -> Any:
    return encoder.values(judged.iloc[: 2**24 // encoder.width])


def _count_levels(source: Source, split: Split, names: list[str]) -> dict[str, LevelCounts]:
    def count(frame: pd.DataFrame, partition: int) -> list[tuple[pd.Series, pd.Series, int]]:
        usable, training = split.rule.usable(frame), split.is_training(split.place(frame, partition))
        found, is_all = [], np.array_equal(usable, training)
        for name in names:
            counts = count_levels(frame[name], usable)
            if len(counts) > MAX_TERMS and counts.max() == 1:  # All are too rare to be pooled against.
                raise InputError("design.too_many_levels", name=name, limit=MAX_TERMS)
            found.append(
                (counts, counts if is_all else count_levels(frame[name], training), int(training.sum()))
            )
        return found

    parts, levels = source.map(count, [*names, *split.rule.columns]) if names else [[]], {}
    for name, *found in zip(names, *parts, strict=True):
        everywhere, in_training, rows = zip(*found, strict=True)
        counts, scarce = (
            add_counts(everywhere),
            scarce_levels(add_counts(in_training), sum(rows), split.settings),
        )
        levels[name] = LevelCounts(counts, split.count - int(counts.sum()), scarce)
    return levels
