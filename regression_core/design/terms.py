"""From settings to an encoder, and from training rows' sums to the terms that they support."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np
import pandas as pd

from regression_core.design.columns import days_of
from regression_core.design.encoding import CALENDAR, Encoder, Factor, Group, Transform
from regression_core.design.preparation import Preparation
from regression_core.design.settings import Settings
from regression_core.errors import InputError
from regression_core.limits import MAX_TERMS
from regression_core.matrix import TARGET
from regression_core.reading.recipe import Recipe

# With no more levels than this, one is pooled only if it also has under `RARE_SHARE` of the rows.
MOST_LEVELS_UNPOOLED = 8
RARE_SHARE = 0.01
# Past this many, levels that are rare in the whole table (and so in every fold) get no column at all.
MOST_LEVELS_ENCODED = 50


@dataclass(frozen=True)
class LevelCounts:
    counts: pd.Series  # by level, sorted
    blanks: int
    scarce: frozenset[str]  # the levels that are pooled in every fold


def scarce_levels(in_training: pd.Series, rows: int, settings: Settings) -> frozenset[str]:
    """This is decided once, since a fold that lost a level of five rows would be judging another model."""
    is_scarce = (in_training > 0) & (in_training < min(settings.pool_below, RARE_SHARE * rows))
    # A category is never pooled away altogether.
    if (in_training[~is_scarce] > 0).sum() < 2 and is_scarce.sum() in (1, (in_training > 0).sum()):
        return frozenset()
    return frozenset(in_training.index[is_scarce])


def build_encoder(
    features: list[str],
    recipe: Recipe,
    levels: dict[str, LevelCounts],
    rows: pd.DataFrame,
    settings: Settings,
) -> Encoder:
    """`levels` covers the categorical features. `rows` are training rows, and give dates their origin."""
    for option, allowed in (
        ("log", "number"),
        ("log1p", "number"),
        ("polynomial", "number date"),
        ("calendar", "date"),
    ):
        for name in getattr(settings, option):
            if recipe.columns[name].kind not in allowed or name in levels:
                raise InputError(f"design.cannot_{option}", name=name)
    forms: dict[str, list[Factor]] = {}  # each feature's own factor, and then its marks'
    groups: list[Group] = []
    for name in features:
        if name in levels:
            main = _categorical(name, levels[name], settings)
        elif recipe.columns[name].kind == "date":
            origin = float(np.floor(np.fmin.reduce(days_of(rows[name]), initial=1e6)))
            main = Factor(name, "days", origin=origin)
        else:
            main = Factor(
                name, "log" if name in settings.log else "log1p" if name in settings.log1p else "number"
            )
        forms[name] = [main]
        for mark in () if name in levels else recipe.columns[name].marks:
            transforms: list[Transform] = ["mark", main.transform] if mark.has_slope else ["mark"]
            forms[name] += [Factor(name, transform, mark=mark) for transform in transforms if mark.column]
        groups += [(factor,) for factor in forms[name]]
        if name in settings.polynomial:
            amounts = [factor for factor in forms[name] if factor.transform != "mark"]
            groups += [(replace(one, power=k),) for k in range(2, settings.degree + 1) for one in amounts]
        if name in settings.calendar:
            groups += [(Factor(name, part, levels=tuple(map(str, CALENDAR[part]))),) for part in CALENDAR]
    pairs = {frozenset(pair): pair for pair in settings.interactions if set(pair) <= forms.keys()}
    groups += [pair for left, right in pairs.values() for pair in product(forms[left], forms[right])]

    encoder = Encoder(tuple(groups))
    if encoder.width > MAX_TERMS:
        widest = groups[int(np.diff(encoder.starts).argmax())]
        names = [factor.column for factor in widest]
        key = "design.too_many_terms_from" if np.diff(encoder.starts).max() > 1 else "design.too_many_terms"
        raise InputError(key, count=encoder.width, limit=MAX_TERMS, names=names)
    return encoder


def _categorical(name: str, found: LevelCounts, settings: Settings) -> Factor:
    counts, reference = found.counts, dict(settings.reference).get(name)
    if reference is not None and reference not in counts.index:
        raise InputError(
            "design.unknown_level", name=name, level=reference, levels=counts.index[:50].tolist()
        )
    pools = len(counts) > MOST_LEVELS_UNPOOLED and counts.max() >= settings.pool_below > 1
    if pools and len(counts) > MOST_LEVELS_ENCODED:
        counts = counts[(counts >= settings.pool_below) | (counts.index == reference)]
    return Factor(
        name,
        "level",
        levels=tuple(counts.index.tolist()),
        has_missing=found.blanks > 0,
        has_other=pools or len(found.scarce) > 1,
    )


@dataclass(frozen=True)
class Learner:
    """Turns the summary of any training rows into their preparation."""

    encoder: Encoder
    settings: Settings
    flagged: np.ndarray  # the value columns that have blanks
    stand_in: np.ndarray  # a typical value of each, so that filling it in later cancels no digits
    scarce: dict[str, frozenset[str]]  # by feature

    def __call__(self, mean: np.ndarray, sums: np.ndarray, count: float) -> Preparation:
        encoder, width = self.encoder, self.encoder.width
        fill = mean[:width].copy()
        observed = 1 - mean[width:TARGET]
        moved = np.divide(
            fill[self.flagged] - self.stand_in, observed, out=observed * 0, where=observed > 1e-12
        )
        fill[self.flagged] = self.stand_in + moved

        goes_to = np.arange(width)
        by_factor: dict[Factor, np.ndarray] = {}
        for index in self._categorical_groups:
            group, start, stop = encoder.groups[index], encoder.starts[index], encoder.starts[index + 1]
            if len(group) == 1:
                # Without an intercept, the first category stands in for it.
                keeps_all = not self.settings.intercept and not by_factor
                by_factor[group[0]] = places = self._level_places(group[0], sums[start:stop], keeps_all)
            else:
                left, right = (by_factor.get(factor, np.zeros(1, int)) for factor in group)
                places = np.where(
                    np.minimum.outer(left, right) < 0, -1, left[:, None] * len(right) + right
                ).ravel()
                numeric = [factor for factor in group if not factor.is_categorical]
                if numeric:
                    fill[start:stop] = fill[encoder.starts[encoder.groups.index((numeric[0],))]]
                else:
                    met = np.bincount(places + 1, sums[start:stop], len(places) + 1)[places + 1] > 0.5
                    places = np.where(met, places, -1)
            goes_to[start:stop] = np.where(places < 0, -1, start + places)

        is_term = np.zeros(width + 1, bool)
        is_term[goes_to] = True
        columns = np.flatnonzero(is_term[:-1])
        if len(columns) == 0:  # This fold has a single level, so a constant term predicts the mean.
            goes_to[0], columns = 0, np.zeros(1, int)
        term_of = np.where(goes_to < 0, -1, np.searchsorted(columns, goes_to))
        return Preparation(term_of, columns, fill, self.flagged, self.stand_in)

    @cached_property
    def _categorical_groups(self) -> list[int]:
        derived = np.flatnonzero(~self.encoder.is_plain).tolist()
        return [i for i in derived if any(factor.is_categorical for factor in self.encoder.groups[i])]

    def _level_places(self, factor: Factor, counts: np.ndarray, keeps_all: bool) -> np.ndarray:
        """The column that each level adds to: its own, the pool's, or −1 for the reference."""
        counts = counts.round()
        places = np.where(counts > 0, np.arange(len(counts)), -1)
        named = counts[: len(factor.levels)]
        chosen = dict(self.settings.reference).get(factor.column)
        reference = int((named if named.any() else counts).argmax())
        if (
            chosen in factor.levels
            and factor.transform == "level"
            and counts[factor.levels.index(chosen)] > 0
        ):
            reference = factor.levels.index(chosen)
        rare = np.zeros(len(counts), bool)
        if scarce := self.scarce[factor.column] if factor.transform == "level" else frozenset():
            rare[: len(named)] = [level in scarce for level in factor.levels]
        has_many = (named > 0).sum() > MOST_LEVELS_UNPOOLED and named.max() >= self.settings.pool_below
        if factor.has_other and (has_many or counts[-1] > 0):
            rare |= counts < self.settings.pool_below
        rare[reference] = False
        if factor.has_other and (counts[-1] > 0 or (counts[rare] > 0).sum() > 1 or len(scarce) > 1):
            places[rare] = places[-1] = len(counts) - 1 if counts[rare].any() or counts[-1] else -1
        elif scarce:
            # A pool of one level would be that level under another name, so it joins the reference.
            places[rare & (counts > 0)] = reference if keeps_all else -1
        if not keeps_all:
            places[reference] = -1
        return places
