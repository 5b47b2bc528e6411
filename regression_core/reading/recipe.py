"""The recipe: all that was decided about a file, as one value.

Reading has two halves. `settle.py` looks at the cells and writes the recipe; `replay.py` follows it and
guesses nothing. So a table's parts, and the rows that a model predicts, mean what the first file meant.
"""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from regression_core.locales import Translator
from regression_core.reading.units import USUAL_MULTIPLIERS, multiplier_word

Kind = Literal["number", "text", "date"]


# A new share is plausible from a tenth of the least in training to one and a half times the greatest.
SHARES_BELOW, SHARES_ABOVE = 0.1, 1.5
MARKED_ZERO = 1e-300  # In a mark's own column, this stands for a marked 0.


@dataclass(frozen=True)
class Mark:
    """Something written beside enough of a column's numbers to get an offset: `<`, a flag, a second unit."""

    text: str
    column: str | None  # the table's extra column that holds the marked numbers, and 0 elsewhere
    is_unit: bool = False
    has_slope: bool = False
    # Numbers of quite another size (grams among kilograms) are blank in the main column. A fit puts this
    # constant in their place, and the mark's own terms account for them.
    stand_in: float | None = None


@dataclass(frozen=True)
class ColumnRecipe:
    """How one column's cells become values. Each field after `kind` applies to one kind only."""

    kind: Kind = "number"

    decimal: str | None = None  # only where it is not the file's
    unit: str = ""
    multipliers: tuple[str, ...] = USUAL_MULTIPLIERS  # the words that multiply a number here
    scale: float = 1.0  # what a value of 1 stands for: 10,000 in a column that is in 万 throughout
    bare: float = 1.0  # the multiplier of a number that has none written
    # In a column of percentages, these tell whether a new file's 35 lacks its sign.
    share_sign: float = 0.0  # 0.01 for %
    share_range: tuple[float, ...] = ()  # about the least and the greatest size, apart from 0
    marks: tuple[Mark, ...] = ()
    codes: tuple[float, ...] = ()  # numbers that mean missing
    clock: Literal["", "hours", "minutes"] = ""  # for times: what the first number of 59:22 counts

    day_first: bool | None = None  # None where no cell has needed it
    last_year: int = 2068  # Two-digit years fall in the century that ends here.
    zone: str | None = None  # Times in another zone are moved to this one. Without it, they keep their clock.

    levels: tuple[str, ...] = ()
    as_written: bool = False  # whether spellings such as North and north stay apart

    is_version_1: bool = False  # For such a saved model, <5 is blank, and 2 is not the level 02.
    remarks: tuple[str, ...] = field(default=(), compare=False)  # guesses to state, as `reading.column_…`

    @property
    def is_plain(self) -> bool:
        """Whether a cell of bare digits is simply its number, and the column has no others beside it."""
        is_bare = self.bare == self.scale and not self.share_sign
        return self.kind == "number" and is_bare and not (self.decimal or self.marks)

    @property
    def mark_columns(self) -> list[str]:
        return [mark.column for mark in self.marks if mark.column]

    def fits_shares(self, values: np.ndarray) -> np.ndarray:
        least, greatest = self.share_range
        return (np.abs(values) >= least * SHARES_BELOW) & (np.abs(values) <= greatest * SHARES_ABOVE)

    def named(self, name: str, t: Translator) -> str:
        """The column's name, with the unit that reading took off its numbers."""
        unit = f"{multiplier_word(self.scale, t.language == 'zh')} {self.unit}".strip()
        unit = t("reading.unit_of_shares") if self.share_sign else unit
        is_said = re.search(rf"[(（\[_ ]{re.escape(unit)}\b", name, re.IGNORECASE)
        return t("reading.with_unit", name=name, unit=unit) if unit and not is_said else name


PLAIN = ColumnRecipe()


@dataclass(frozen=True)
class Recipe:
    """A field that does not apply to the format is None."""

    # These describe one file, and another that is read by the recipe may have its own.
    format: str = "frame"
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None

    decimal: str | None = None  # None where no cell has one
    missing: tuple[str, ...] = ()  # the user's own markers
    columns: dict[str, ColumnRecipe] = field(default_factory=dict)
    finds_codes: bool = False  # A saved model of version 1 looks for them in each new file.

    @property
    def mark_columns(self) -> list[str]:
        return [name for column in self.columns.values() if column.marks for name in column.mark_columns]

    def with_codes(self, codes: dict[str, tuple[float, ...]]) -> Recipe:
        """Adds to the codes of some columns."""
        columns = self.columns
        changed = {
            name: replace(columns[name], codes=(*columns[name].codes, *more))
            for name, more in codes.items()
            if more
        }
        return replace(self, columns=columns | changed)
