"""Changes to the terms that have been tried on the same folds, and have clearly helped."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
from scipy.special import ndtr, stdtrit

from regression_core.analysis.links import links_of
from regression_core.analysis.result import Analysis
from regression_core.analysis.run import analyse
from regression_core.errors import InputError
from regression_core.locales import Message
from regression_core.locales.numbers import percentage
from regression_core.once import once
from regression_core.progress import Progress, silent

MOST_REPEATS = 5
STRONGEST = 4  # features whose squares and products are tried
MOST_LEVELS_MULTIPLIED = 6
SKEWED = 0.75
MOST_VALUES_OF_A_CODE = 5  # A column of so few numbers, such as 1, 2 and 3, is no amount to take a log of.
# A change must win this share of the repeats, gain this share of the error, and gain so many standard errors.
NEARLY_EVERY = 0.8
LEAST_GAIN = 0.01
CLEAR_GAIN = 3.0

Candidate = tuple[Message, dict[str, Any]]


@dataclass(frozen=True)
class Suggestion:
    """A change of settings that lowered the error on held-out rows.

    Attributes
    ----------
    description : Message
        `str` gives it in English.
    changes : dict
        The fields of `Settings` that make the change.
    before, after : float
        The mean absolute error in the target's own units or, for a yes/no target, the mean deviance.
    gain : float
        The share of the error that it removes.
    wins, trials : int
        In how many of how many repeats it helped. With fewer than three repeats, folds are counted.
    helps : bool
        Whether the gain is clear. It is for all that `suggest` lists.

    Examples
    --------
    >>> x = np.random.default_rng(0).normal(size=200)
    >>> analysis = rc.analyse(pd.DataFrame({"x": x, "y": x + x**2 + np.sin(99 * x)}))
    >>> rc.suggest(analysis)[0].changes
    {'polynomial': ('x',)}
    """

    description: Message
    changes: dict[str, Any]
    before: float
    after: float
    wins: int
    trials: int
    helps: bool

    @property
    def gain(self) -> float:
        """The share of the error that it removes."""
        return 1 - self.after / self.before if self.before else 0.0

    @property
    def gain_in_words(self) -> Message:
        """The gain as a sentence."""
        counts = {"wins": self.wins, "trials": self.trials}
        key = "gain" if self.helps else "gain_unclear" if self.gain > 0 else "no_gain"
        errors = {"before": self.before, "after": self.after}
        return Message(f"compare.{key}", gain=percentage(abs(self.gain)), **errors, **counts)


def suggest(analysis: Analysis, *, progress: Progress = silent) -> list[Suggestion]:
    """Try logs, squares and products on the same folds, and list those that help in nearly every repeat.

    Parameters
    ----------
    analysis : Analysis
    progress : callable, optional
        As for `analyse`.

    Returns
    -------
    list of Suggestion
        The greatest gain comes first. Each was tried alone, at its own best λ.

    Examples
    --------
    >>> x = np.random.default_rng(0).normal(size=200)
    >>> rc.suggest(rc.analyse(pd.DataFrame({"x": x, "y": 2 * x + np.sin(99 * x)})))
    []
    """
    return [one for one in trials_of(analysis, progress=progress) if one.helps]


@once
def trials_of(analysis: Analysis, *, progress: Progress = silent) -> list[Suggestion]:
    """Every change that could be fitted, whether or not it helps, the greatest gain first."""
    candidates, found = list(candidates_for(analysis)), []
    settings = replace(analysis.settings, repeats=min(analysis.repeats, MOST_REPEATS), lambda_="min")

    def tried(done: int, changes: dict[str, Any]) -> _Trial:
        def on_share(_: Message, share: float) -> None:
            progress(Message("compare.trying"), (done + share / 2) / (len(candidates) + 1))

        return _trial(analyse(analysis.source, settings, roles=analysis.roles, progress=on_share, **changes))

    before = tried(0, {})
    for done, (description, changes) in enumerate(candidates, 1):
        try:
            after = tried(done, changes)
        except InputError:
            continue
        gains = (before.losses - after.losses) * before.weights
        by_trial = gains.sum(axis=1) if len(gains) >= 3 else np.bincount(before.blocks, gains[0])
        wins, trials = int((by_trial > 0).sum()), int(np.count_nonzero(by_trial))
        # Of two models that both know nothing, one is always the luckier.
        over_constant = (after.constant_losses - after.losses) * after.weights
        helps = (
            wins >= NEARLY_EVERY * trials > 0
            and after.error < (1 - LEAST_GAIN) * before.error
            and all(_is_clear(one.mean(axis=0), before.units) for one in (gains, over_constant))
        )
        found.append(Suggestion(description, changes, before.error, after.error, wins, trials, helps))
    return sorted(found, key=lambda suggestion: -suggestion.gain)


def _is_clear(gains: np.ndarray, units: np.ndarray) -> bool:
    """Repeats share their rows, and so their luck. Only the rows' own spread shows how sure a gain is.

    The most extreme 1% of the rows count as less extreme, so that a few cannot make a gain or hide one.
    """
    limit = np.quantile(np.abs(gains), 0.99, method="lower")
    totals = np.bincount(np.unique(units, return_inverse=True)[1], gains.clip(-limit, limit))
    freedom = max(len(totals) - 1, 1)
    return bool(totals.mean() > stdtrit(freedom, ndtr(CLEAR_GAIN)) * totals.std() / np.sqrt(freedom))


@dataclass(frozen=True)
class _Trial:
    """Each held-out row's loss in each repeat, and its loss if every row were given the mean prediction."""

    losses: np.ndarray
    constant_losses: np.ndarray
    weights: np.ndarray
    blocks: np.ndarray  # each row's fold in the first repeat
    units: np.ndarray  # Rows that share their luck, as a group or a stretch of time does, share a unit.

    @property
    def error(self) -> float:
        return float(np.average(self.losses.mean(axis=0), weights=self.weights))


def _trial(analysis: Analysis) -> _Trial:
    found = links_of(analysis, np.array([analysis.result.lambda_]), analysis.repeats)
    held_out = ~np.isnan(found.held_out[0, 0])
    links, target = found.held_out[:, 0, held_out], found.target[held_out]
    weights = found.weights[held_out]
    constant = np.full_like(links, np.average(links.mean(axis=0), weights=weights))
    if analysis.settings.log_target:
        links, constant, target = (np.exp(one.clip(max=300)) for one in (links, constant, target))
    losses, constant_losses = (analysis.family.row_losses(one, target) for one in (links, constant))
    blocks = found.blocks[0, held_out]
    units = blocks if analysis.design.split.kind == "time" else found.units[held_out]
    return _Trial(losses, constant_losses, weights, blocks, units)


def candidates_for(analysis: Analysis) -> Iterator[Candidate]:
    settings, target = analysis.settings, analysis.target
    amounts = [
        name
        for name in analysis.features
        if analysis.roles.kinds[name] == "number" and name not in settings.categories
    ]
    can_log = (
        analysis.offers("log_target")
        and not settings.log_target
        and analysis.source.spans([target])[0, 0] > 0
    )
    if can_log:
        yield Message("compare.try_log_target", name=target), {"log_target": True}
    logs, shifted = _skewed(
        analysis, [name for name in amounts if name not in (*settings.log, *settings.log1p)]
    )
    if names := [*logs, *shifted]:
        changes = {"log": (*settings.log, *logs), "log1p": (*settings.log1p, *shifted)}
        yield Message("compare.try_logs", count=len(names), names=names), changes
        if can_log:
            yield (
                Message("compare.try_all_logs", name=target, count=len(names), names=names),
                changes | {"log_target": True},
            )
    strongest = _strongest(analysis, amounts)
    for name in strongest:
        if name in amounts and name not in settings.polynomial and analysis.roles.judged[name].nunique() > 2:
            yield (
                Message("compare.try_square" if settings.degree == 2 else "compare.try_powers", name=name),
                {"polynomial": (*settings.polynomial, name)},
            )
    for pair in combinations(strongest, 2):
        if pair not in settings.interactions and pair[::-1] not in settings.interactions:
            yield (
                Message("compare.try_product", first=pair[0], second=pair[1]),
                {"interactions": (*settings.interactions, pair)},
            )


def _skewed(analysis: Analysis, names: list[str]) -> tuple[list[str], list[str]]:
    """Those with a long upper tail that are above zero, and those that also hold zeros."""
    skewness = analysis.roles.judged[names].skew()
    values = analysis.roles.judged[skewness.index[skewness > SKEWED]].nunique()
    names = list(values.index[values > MOST_VALUES_OF_A_CODE])
    lowest = analysis.source.spans(names)[:, 0] if names else np.zeros(0)
    return np.array(names, object)[lowest > 0].tolist(), np.array(names, object)[lowest == 0].tolist()


def _strongest(analysis: Analysis, amounts: list[str]) -> list[str]:
    encoder, found = analysis.design.encoder, dict[str, None]()
    ranked = analysis.training.preparation.named_after[np.argsort(-analysis.fitted_strength)]
    for group in encoder.group_of(ranked):
        factor = encoder.groups[group][0]
        if factor.column in amounts or 0 < len(factor.levels) <= MOST_LEVELS_MULTIPLIED:
            found[factor.column] = None
        if len(found) == STRONGEST:
            break
    return list(found)
