"""A yes/no target: whether a column is one, and which of its values is the event."""

import re
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from regression_core.design.columns import add_counts, count_levels, levels_of
from regression_core.design.settings import Settings
from regression_core.design.source import Source
from regression_core.errors import InputError
from regression_core.locales import Translator

MOST_LEVELS = 50

YES = re.compile(
    r"y(es)?|t(rue)?|1|\+|pos(itive)?|present|ja|oui|s[ií]|是|有|真|对|阳性?|已.+", re.IGNORECASE
)
NO = re.compile(
    r"no?|f(alse)?|0|-|neg(ative)?|absent|none?|nein|(no[nt]?|did not)[ _-].+|否|假|错|阴性?|[无未不非没].*",
    re.IGNORECASE,
)
_LETTERS = ({"y", "n"}, {"t", "f"})  # Beside M, an F is not false.


@dataclass(frozen=True)
class Outcome:
    event: str
    others: tuple[str, ...]

    @property
    def levels(self) -> list[str]:
        return sorted([self.event, *self.others], key=_in_order)

    def other_label(self, t: Translator) -> str:
        return self.others[0] if len(self.others) == 1 else t("chance.not_event", event=self.event)

    def indicator(self, column: pd.Series) -> np.ndarray:
        """1 for the event, and 0 for any other value. Beside only one other, a third value is blank."""
        codes, levels = levels_of(column)
        is_other = levels.isin(self.others) | (len(self.others) > 1)
        return np.append(np.where(levels == self.event, 1, np.where(is_other, 0, np.nan)), np.nan)[codes]


@dataclass(frozen=True)
class AsIndicator:
    target: str
    outcome: Outcome

    def __call__(self, frame: pd.DataFrame) -> pd.DataFrame:
        if self.target in frame:
            frame = frame.copy(deep=False)
            frame[self.target] = self.outcome.indicator(frame[self.target])
        return frame


def find_outcome(source: Source, settings: Settings, target: str) -> Outcome | None:
    """None for a target that is an amount."""
    kind, head = source.kinds[target], source.head[target]
    is_asked = settings.family == "binomial" or settings.event is not None
    if settings.family == "gaussian" and settings.event is not None:
        raise InputError("chance.event_of_amount")
    is_amount = settings.family == "gaussian" or (
        not is_asked and (settings.log_target or head.nunique() > 2)
    )
    if kind == "number" and is_amount:
        return None
    if kind == "date" or settings.family == "gaussian" or (kind == "text" and head.nunique() > MOST_LEVELS):
        raise InputError(
            "design.target_not_numeric", name=target, examples=head.dropna().astype(str)[:3].tolist()
        )
    counts = add_counts(list(source.map(lambda frame, _: count_levels(frame[target], slice(None)), [target])))
    if kind == "number" and not is_asked and len(counts) != 2:
        return None
    if len(counts) < 2:
        raise InputError("fit.constant_target", name=target)
    if len(counts) > MOST_LEVELS:
        raise InputError("chance.too_many_values", name=target, count=len(counts), limit=MOST_LEVELS)
    if settings.log_target:
        raise InputError("chance.no_log", name=target)
    levels = sorted(counts.index, key=_in_order)
    if settings.event is None and len(levels) > 2:
        raise InputError("chance.choose_event", name=target, levels=levels, count=len(levels))
    event = (
        _likely_event(levels, counts) if settings.event is None else _named(settings.event, levels, target)
    )
    return Outcome(event, tuple(level for level in levels if level != event))


def says_yes_or_no(levels: list[str]) -> str | None:
    """Of two values, the one that means yes, if their words tell."""
    is_pair = {level.lower() for level in levels} in _LETTERS
    words = [level for level in levels if is_pair or not re.fullmatch("[A-Za-z]", level)]
    yes, no = ([level for level in words if pattern.fullmatch(level)] for pattern in (YES, NO))
    if len(yes) == 1:
        return yes[0]
    return next(level for level in levels if level not in no) if len(no) == 1 else None


def _likely_event(levels: list[str], counts: pd.Series) -> str:
    earlier, later = levels
    return says_yes_or_no(levels) or (earlier if counts[earlier] < counts[later] else later)


def _named(event: str, levels: list[str], target: str) -> str:
    """The level that the user means, whatever its case, and whether 1 is written 1.0 or True."""
    wanted = _in_order({"true": "1", "false": "0"}.get(event.lower(), event.strip()))
    close = [level for level in levels if _in_order(level)[:2] in (wanted[:2], _in_order(event.strip())[:2])]
    if event not in levels and len(close) != 1:
        raise InputError("design.unknown_level", name=target, level=event, levels=levels)
    return event if event in levels else close[0]


def _in_order(level: str) -> tuple[float, str, str]:
    with suppress(ValueError):
        if np.isfinite(number := float(level)):
            return number, "", level
    return np.inf, level.casefold(), level


def target_label(name: str, is_logged: bool, outcome: Outcome | None, t: Translator) -> str:
    if outcome is not None:
        return f"{name} = {outcome.event}"
    return t("term.reading_log", name=name) if is_logged else name
