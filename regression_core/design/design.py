"""From a table and settings to a design: the target, the features, the split and the encoding."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from regression_core.design.columns import Kind, add_counts, count_levels, kinds_of, require_columns
from regression_core.design.encoding import Encoder
from regression_core.design.roles import Reason, guess_target, reasons_to_exclude
from regression_core.design.settings import Settings
from regression_core.design.source import Source
from regression_core.design.split import NOT_USED, Placement, Split, plan_split
from regression_core.design.terms import Learner, LevelCounts, build_encoder
from regression_core.errors import InputError
from regression_core.limits import MAX_TERMS
from regression_core.parallel import slice_length

MOST_ROWS_JUDGED = 5000


@dataclass(frozen=True)
class Roles:
    """What each column is for. It is settled before anything that could refuse the features."""

    target: str
    kinds: dict[str, Kind]
    features: list[str]
    reasons: dict[str, Reason]  # why a column starts excluded, whether or not it was put back
    split: Split
    judged: pd.DataFrame  # the first training rows, indexed by their number


@dataclass(frozen=True)
class Rows:
    """Encoded rows."""

    encoded: np.ndarray  # (n, q): the value columns, the blank flags, the target
    weights: np.ndarray | None
    placement: Placement

    @property
    def target(self) -> np.ndarray:
        return self.encoded[:, -1]


@dataclass(frozen=True)
class Design:
    """It holds no rows, so it is cheap to send to each partition."""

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
        return list(dict.fromkeys([*self.encoder.columns, *self.split.rule.columns]))

    @property
    def width(self) -> int:
        return self.encoder.width + len(self.learner.flagged) + 1

    def slices(
        self,
        frame: pd.DataFrame,
        partition: int,
        sample_size: int | None = None,
        blocks: np.ndarray | None = None,
    ) -> Iterator[Rows]:
        """The used rows, a slice at a time: all, those of a fixed sample, or those of some blocks."""
        placement = self.split.place(frame, partition)
        wanted = placement.block != NOT_USED
        if sample_size is not None:
            wanted &= self.split.in_sample(placement.rank, sample_size)
        if blocks is not None:
            wanted &= blocks[placement.block] > 0
        if not wanted.all():
            frame, placement = frame.loc[wanted, self.columns], _some(placement, wanted)
        self._require_positive(frame)
        fill, target = self.encoder.filler(frame), self.target_values(frame)
        weights = None if self.settings.weights is None else frame[self.settings.weights].to_numpy()
        values, learner = self.encoder.width, self.learner
        length = slice_length(self.split.test_block + 1, self.width)
        for start in range(0, len(frame), length):
            rows = slice(start, start + length)
            encoded = np.empty((len(target[rows]), self.width), order="F")
            fill(rows, encoded[:, :values])
            if len(learner.flagged):
                blank = np.isnan(encoded[:, learner.flagged])
                encoded[:, learner.flagged] = np.where(blank, learner.stand_in, encoded[:, learner.flagged])
                encoded[:, values:-1] = blank
            encoded[:, -1] = target[rows]
            yield Rows(encoded, None if weights is None else weights[rows], _some(placement, rows))

    def target_values(self, frame: pd.DataFrame) -> np.ndarray:
        values = frame[self.target].to_numpy()
        return np.log(values) if self.settings.log_target else values

    def with_blanks_in(self, value_columns: np.ndarray, judged: pd.DataFrame) -> "Design":
        flagged = np.union1d(self.learner.flagged, value_columns).astype(int)
        if len(flagged) == 0:
            return self
        typical = pd.DataFrame(_values(self.encoder, judged)[:, flagged]).replace([np.inf, -np.inf], np.nan)
        stand_in = typical.quantile(0.5, interpolation="lower").fillna(0).to_numpy()
        return replace(self, learner=replace(self.learner, flagged=flagged, stand_in=stand_in))

    def _require_positive(self, frame: pd.DataFrame) -> None:
        logged = [name for name in self.settings.log if name in self.encoder.columns]
        for name in [*logged, *[self.target] * self.settings.log_target]:
            if (frame[name] <= 0).any():
                raise InputError("design.log_of_non_positive", name=name, value=float(frame[name].min()))


def assign_roles(source: Source, settings: Settings) -> Roles:
    kinds = kinds_of(source.head)
    require_columns(settings.columns_named(), list(kinds))
    target = settings.target or guess_target(source.head.iloc[:MOST_ROWS_JUDGED])
    for name, key in ((target, "design.target_not_numeric"), (settings.weights, "design.bad_weights")):
        if name is not None and kinds[name] != "number":
            raise InputError(key, name=name, examples=source.head[name].dropna().astype(str)[:3].tolist())
    if target in (settings.weights, settings.split_key):
        raise InputError("design.target_used_twice", name=target)
    split = plan_split(source, settings, target)
    judged = _first_training_rows(source, split)
    reasons = reasons_to_exclude(judged, target, int(split.row_starts[-1]))
    if len(judged) == MOST_ROWS_JUDGED:
        for name in _varying(source, split, [name for name in reasons if reasons[name] == "constant"]):
            del reasons[name]

    free = kinds.keys() - {target, settings.weights, settings.split_column, settings.group_column}
    for last_resort in ("adds_up", "row_number", "row_name"):
        if free <= reasons.keys():  # the table itself has nothing else to offer
            reasons = {
                name: why for name, why in reasons.items() if why != last_resort or kinds[name] == "text"
            }
    wanted = free - reasons.keys() if settings.features is None else set(settings.features)
    chosen = (wanted | set(settings.include)) - {target, *settings.exclude}
    return Roles(target, kinds, [name for name in kinds if name in chosen], reasons, split, judged)


def build_design(source: Source, settings: Settings, roles: Roles) -> Design:
    if not roles.features:
        raise InputError("design.no_features", name=roles.target)
    split = roles.split
    if settings.drop_incomplete:
        split = plan_split(source, settings, roles.target, tuple(roles.features))
    categorical = [
        name for name in roles.features if roles.kinds[name] == "text" or name in settings.categories
    ]
    levels = _count_levels(source, split, categorical)
    encoder = build_encoder(roles.features, roles.kinds, levels, roles.judged, settings)
    design = Design(settings, roles.target, split, Learner(encoder, settings, np.zeros(0, int), np.zeros(0)))
    # Blanks that only later rows have are found while summarising, which spares clean tables a pass.
    return design.with_blanks_in(
        np.flatnonzero(np.isnan(_values(encoder, roles.judged)).any(axis=0)), roles.judged
    )


def _values(encoder: Encoder, judged: pd.DataFrame) -> np.ndarray:
    return encoder.values(judged.iloc[: 2**24 // encoder.width])


def _some(placement: Placement, rows: slice | np.ndarray) -> Placement:
    return Placement(*(values[rows] for values in vars(placement).values()))


def _is_training(split: Split, placement: Placement) -> np.ndarray:
    return (placement.block != NOT_USED) & (placement.block != split.test_block)


def _first_training_rows(source: Source, split: Split) -> pd.DataFrame:
    def first(frame: pd.DataFrame, partition: int) -> pd.DataFrame:
        placement = split.place(frame, partition)
        chosen = np.flatnonzero(_is_training(split, placement))[:MOST_ROWS_JUDGED]
        return frame.iloc[chosen].set_axis(placement.number[chosen])

    parts: list[pd.DataFrame] = []
    for partition in range(source.partitions):
        parts += source.map(first, list(source.head.columns), only=partition)
        if sum(map(len, parts)) >= MOST_ROWS_JUDGED:
            break
    if len(parts) == 1:
        return parts[0]
    text = [name for name, kind in kinds_of(source.head).items() if kind == "text"]
    return pd.concat(parts).iloc[:MOST_ROWS_JUDGED].astype(dict.fromkeys(text, "category"))


def _varying(source: Source, split: Split, names: list[str]) -> list[str]:
    """Those of the columns that, though constant at first, vary in later training rows."""

    def few_values(frame: pd.DataFrame, partition: int) -> list[set]:
        rows = frame.loc[_is_training(split, split.place(frame, partition)), names]
        # To text a blank is a level. To a number it is the mean.
        kept = [
            column.astype(object).fillna("") if column.dtype.kind == "O" else column
            for _, column in rows.items()
        ]
        return [set(column.dropna().unique()[:2]) for column in kept]

    parts = source.map(few_values, [*names, *split.rule.columns]) if names else [[]]
    return [name for name, *found in zip(names, *parts, strict=True) if len(set().union(*found)) > 1]


def _count_levels(source: Source, split: Split, names: list[str]) -> dict[str, LevelCounts]:
    def count(frame: pd.DataFrame, partition: int) -> list[pd.Series]:
        usable = split.rule.usable(frame)
        found = [count_levels(frame[name], usable) for name in names]
        for name, counts in zip(names, found, strict=True):
            if len(counts) > MAX_TERMS and counts.max() == 1:  # no level to pool the others against
                raise InputError("design.too_many_levels", name=name, limit=MAX_TERMS)
        return found

    parts = source.map(count, [*names, *split.rule.columns]) if names else [[]]
    totals = {name: add_counts(found) for name, *found in zip(names, *parts, strict=True)}
    return {name: LevelCounts(counts, split.count - int(counts.sum())) for name, counts in totals.items()}
