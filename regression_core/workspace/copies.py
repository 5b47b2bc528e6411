"""Knowing an edited copy of a table, and which of its forerunner's choices still apply to it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from regression_core.design.source import Source
from regression_core.locales import Message
from regression_core.once import once
from regression_core.reading import ReadOptions
from regression_core.workspace.choices import Choices

WITNESS_ROWS = 20
WITNESS_COLUMNS = 40
SAME_CELLS = 0.7  # A row with this share of its cells unchanged is the same row.
# These describe one file's bytes, and a copy that was saved again may no longer need them.
_LAYOUT = ("sheet", "encoding", "separator", "decimal", "header_row", "transpose")


@dataclass(frozen=True, eq=False)
class Likeness:
    """A table's columns and length, with a few of its rows."""

    columns: frozenset[str]
    length: int
    witnesses: dict[str, np.ndarray]  # for some columns, a hash of each witness's cell
    places: np.ndarray  # of the witnesses, among the first rows
    name: str = ""
    target: str | None = None  # the one in use, even if it was only guessed

    def shared_columns(self, source: Source) -> float:
        return len(self.columns & source.kinds.keys()) / len(self.columns)

    def shared_rows(self, source: Source) -> float:
        return float(self._matches(source).any(axis=1).mean())

    def numbers_rows_alike(self, source: Source) -> bool:
        """Whether no row has been added, removed or moved, as far as the witnesses show."""
        if self.length != len(source.table.frame) or self.places[-1] >= len(source.head):
            return False
        return bool(self._matches(source)[np.arange(len(self.places)), self.places].mean() >= 0.9)

    def _matches(self, source: Source) -> np.ndarray:
        """Whether each witness is each of the table's first rows, as (witnesses, rows)."""
        shared = [name for name in self.witnesses if name in source.kinds]
        same = np.zeros((len(self.places), len(source.head)), np.uint8)
        for name in shared:
            same += self.witnesses[name][:, None] == _hashes(source.head[name])
        return same >= max(SAME_CELLS * len(shared), 1)


@once
def likeness_of(source: Source) -> Likeness:
    places = np.unique(np.linspace(0, len(source.head) - 1, WITNESS_ROWS).astype(int))
    names = list(source.kinds)[:: len(source.kinds) // WITNESS_COLUMNS + 1]
    witnesses = {name: _hashes(source.head[name].iloc[places]) for name in names}
    return Likeness(frozenset(source.kinds), len(source.table.frame), witnesses, places)


def _hashes(column: pd.Series) -> np.ndarray:
    # Single precision forgives the last digits, which a spreadsheet changes when it saves.
    with np.errstate(over="ignore"):
        cells = column.astype("float32") if column.dtype == float else column
    return pd.util.hash_pandas_object(cells, index=False).to_numpy()


def named_alike(first: str, second: str) -> bool:
    """As in data.csv, data (2).csv and data_clean.xlsx. Pasted cells have no file name to go by."""
    shorter, longer = sorted((name.partition(".")[0].casefold() for name in (first, second)), key=len)
    return "." in first and "." in second and bool(re.match(f"{re.escape(shorter)}(?![a-z])", longer))


def inherited(
    choices: Choices, likeness: Likeness, has_like_name: bool, read: Callable[[ReadOptions], Source | None]
) -> tuple[Choices, list[Message]] | None:
    """What applies of a forerunner's choices to the file that `read` reads, and what is lost.

    A copy has half of the columns, and either a like name or half of the rows. Another table gives None.
    """
    plain = read(ReadOptions(sheet=choices.options.sheet)) or read(ReadOptions())
    if not has_like_name and (plain is None or likeness.shared_rows(plain) < 0.5):
        return None
    without_layout = replace(choices.options, **{name: getattr(ReadOptions(), name) for name in _LAYOUT})
    readings = list(filter(None, map(read, (without_layout, choices.options)))) or list(filter(None, [plain]))
    if not readings:
        return None
    source = max(readings, key=lambda one: likeness.shared_columns(one) + likeness.shared_rows(one))
    if likeness.shared_columns(source) < 0.5:
        return None
    if likeness.target not in source.kinds:  # Pinning a guessed target makes its loss show.
        choices = choices.changed(target=likeness.target)
    rest = replace(choices, options=source.options).limited_to(source.kinds)
    rest = rest if likeness.numbers_rows_alike(source) else rest.changed(leave_out=())
    return rest, choices.lost_in(rest)
