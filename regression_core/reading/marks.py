"""Settling a column of numbers that have something written beside them: its unit, and its other marks."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from regression_core.reading.numbers import Numbers, matches
from regression_core.reading.recipe import ColumnRecipe, Mark
from regression_core.reading.tally import Tally
from regression_core.reading.units import (
    SHARES,
    Affix,
    is_flag,
    literal_meaning,
    meaning_of,
    multipliers_for,
    unit_key,
)

FEWEST_FOR_OFFSET = 5
FEWEST_FOR_SLOPE = 10
MOST_OTHER_UNITS = 8  # With more than this, the words after the numbers are names, such as streets.
MOST_STEPS_OF_A_SCALE = 10
_LABEL = r"^[0-9]{1,2}([A-Za-z]|st|nd|rd|th)$"  # such as class 3B, or 2nd


def read_numbers(
    tally: Tally, column: ColumnRecipe, decimal: str
) -> tuple[np.ndarray, list[str], np.ndarray, np.ndarray]:
    """The stated cells' numbers in the column's scale; the marks; each cell's mark; and whether it is a unit.

    The first mark is the empty one, which the cells in the column's own unit have.
    """
    numbers, marks, found = tally.numbers(decimal), {"": 0}, []
    meaning, key = (literal_meaning, str) if column.is_version_1 else (meaning_of, unit_key)
    spellings = {key(mark.text): mark.text for mark in column.marks}
    for affix in numbers.affixes:
        factor, unit, sign = meaning(affix, column.multipliers, column.unit)
        is_other_unit = unit != "" and key(unit) != key(column.unit)
        text = spellings.setdefault(key(sign + unit), sign + unit) if is_other_unit else sign
        mark = marks.setdefault(text, len(marks))
        found.append(((factor or column.bare) / column.scale, mark, is_other_unit))
    factors, mark_of, is_unit = (np.array(part)[numbers.affix_of] for part in zip(*found, strict=True))
    # Dividing by 100 gives 0.07 for 7%, where multiplying by 0.01 would be off in the last digit.
    values = np.where(factors < 1, numbers.values / (1 / factors).round(9), numbers.values * factors)
    return values, list(marks), mark_of, is_unit


def settle_units(name: str, tally: Tally, decimal: str) -> ColumnRecipe:
    numbers, counts = tally.numbers(decimal), tally.counts[tally.stated]
    read = ~np.isnan(numbers.values)
    per_affix = np.bincount(numbers.affix_of[read], counts[read], len(numbers.affixes))
    rows = {affix: count for affix, count in zip(numbers.affixes, per_affix, strict=True) if count}
    column = ColumnRecipe(multipliers=multipliers_for(rows))
    column = replace(column, unit=_commonest_unit(rows, column))
    factors = {meaning_of(affix, column.multipliers, column.unit).factor for affix in rows}
    if shares := factors & set(SHARES.values()):
        # Beside 12%, a bare 15 lacks its sign, but a bare 0.15 is already a share.
        lacks_sign = (np.abs(numbers.values[read & (numbers.affix_of == 0)]) > 1).any()
        sign = max(filter(None, shares))
        column = replace(column, bare=sign if lacks_sign else 1.0, remarks=("shares",))
        sizes = np.abs(read_numbers(tally, column, decimal)[0])
        if len(sizes := sizes[np.isfinite(sizes) & (sizes > 0)]):
            ends = tuple(float(f"{end:.2g}") for end in (sizes.min(), sizes.max()))
            column = replace(column, share_sign=sign, share_range=ends)
    elif len(factors) == 1 and (only := factors.pop()):
        column = replace(column, scale=only, bare=only)  # One multiplier throughout is the column's own unit.
    elif (
        len(factors) == 2
        and None in factors
        and _lack_multiplier(numbers, counts, factor := max(filter(None, factors)))
    ):
        column = replace(column, scale=factor, bare=factor, remarks=("bare",))
    elif len(factors) > 1:
        column = replace(column, remarks=("multiples",))
    return replace(column, marks=tuple(_frequent_marks(name, tally, column, decimal)))


def settle_new_shares(column: ColumnRecipe, tally: Tally, decimal: str) -> ColumnRecipe:
    """A new file may write 35% as 35 or as 0.35. Training's way holds, unless the other fits more rows."""
    numbers = tally.numbers(decimal)
    is_bare = np.isfinite(numbers.values) & (numbers.affix_of == 0) & (numbers.values != 0)
    is_bare &= ~np.isin(numbers.values, column.codes)
    values, counts = numbers.values[is_bare], tally.counts[tally.stated][is_bare]
    if not len(values):
        return column
    other = column.share_sign if column.bare == 1 else 1.0
    fitting, fitting_other = (counts[column.fits_shares(values * by)].sum() for by in (column.bare, other))
    # A few odd cells must not rescale all the rest.
    bare = other if fitting_other - fitting >= 0.1 * counts.sum() else column.bare
    return replace(column, bare=bare, remarks=("unsigned_shares" if bare == 1 else "unsigned_percentages",))


def _lack_multiplier(numbers: Numbers, counts: np.ndarray, factor: float) -> bool:
    """Whether a few bare numbers are like the others before multiplying, as 450 is among 430万 and 470万."""
    read = np.isfinite(numbers.values)
    is_bare = read & (numbers.affix_of == 0)
    bare, others = np.abs(numbers.values[is_bare]), np.abs(numbers.values[read & ~is_bare])
    if not bare.any() or counts[is_bare].sum() > counts[read & ~is_bare].sum():
        return False
    return bool(bare.max() <= min(2 * others.max(), 0.1 * factor * others.min()))


def is_mostly_numbers(tally: Tally, column: ColumnRecipe, decimal: str) -> bool:
    values, marks, mark_of, is_unit = read_numbers(tally, column, decimal)
    counts, is_number = tally.counts[tally.stated], ~np.isnan(values)
    is_ordinary = is_number & (mark_of == 0)
    is_open_ended = matches(tally.plain.filter(~is_number), r"[0-9] ?(?:or|and|more|[-,][0-9])").any()
    has_steps = column.unit or (is_number & ~is_ordinary).any() or is_open_ended
    if is_number.sum() <= MOST_STEPS_OF_A_SCALE and has_steps and counts[~is_ordinary].max(initial=0) > 1:
        return False  # It is a scale such as 0, 1, 2, 3+, or Studio, 1 bed, 2 bed.
    if sum(mark.is_unit for mark in column.marks) > MOST_OTHER_UNITS:
        return False
    if is_unit.any() and (values[is_number] % 1 == 0).all() and matches(tally.plain, _LABEL).mean() > 0.9:
        return False
    frequent = np.isin(marks, [mark.text for mark in column.marks])
    read = is_number & (frequent[mark_of] | ~is_unit)
    # Many numbers stay numbers beside a few phrases, such as "not measured", however often those come.
    return tally.mostly(read, 0.2) or bool(read.sum() > 10 and read.sum() >= 5 * (~read).sum())


def _commonest_unit(rows: dict[Affix, int], column: ColumnRecipe) -> str:
    """The unit of most rows, as most of them spell it. It is empty where bare numbers are commoner."""
    by_key: dict[str, Counter[str]] = {}
    for affix, count in rows.items():
        # Letters that could be a flag are a unit only if nearly every row has them.
        is_only_a_flag = is_flag(affix.suffix) and count < 0.9 * sum(rows.values())
        unit = "" if is_only_a_flag else meaning_of(affix, column.multipliers, column_unit="any").unit
        by_key.setdefault(unit_key(unit), Counter())[unit] += count
    commonest = max(by_key, key=lambda key: (by_key[key].total(), key), default="")
    return by_key[commonest].most_common(1)[0][0] if commonest else ""


def _frequent_marks(name: str, tally: Tally, column: ColumnRecipe, decimal: str) -> Iterator[Mark]:
    values, marks, mark_of, is_unit = read_numbers(tally, column, decimal)
    counts = np.where(np.isfinite(values), tally.counts[tally.stated], 0)
    own, rows = (counts > 0) & ~is_unit, np.bincount(mark_of, counts, len(marks))
    for place in sorted(np.flatnonzero(rows[1:] >= FEWEST_FOR_OFFSET) + 1, key=marks.__getitem__):
        marked, stand_in = (counts > 0) & (mark_of == place), None
        middle = np.average(values[marked], weights=counts[marked])
        if is_unit[marked][0] and own.any() and not values[own].min() <= middle <= values[own].max():
            stand_in = float(f"{np.average(values[own], weights=counts[own]):.6g}")
        has_slope = bool(rows[place] >= FEWEST_FOR_SLOPE and np.ptp(values[marked]) > 0)
        yield Mark(marks[place], f"{name} [{marks[place]}]", bool(is_unit[marked][0]), has_slope, stand_in)
