"""A saved model of version 1 holds no units, and found them and codes anew in each file that it predicted.

It must go on giving the same predictions, so this finds them by that version's rules.
"""

from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np

from regression_core.reading.dates import parse_times
from regression_core.reading.marks import settle_units
from regression_core.reading.recipe import ColumnRecipe
from regression_core.reading.tally import Tally
from regression_core.reading.units import SHARES, literal_meaning

_MULTIPLIERS = ("万亿", "亿", "万", "千", "k", "K", "M", "bn")
_NINES = (-99, -99.9, -99.99, -999, -999.9, -999.99, -999.25, -9999, -9999.9, -99999, -999999, -9999999)
_LOW = (*_NINES, -9, -9.9, -9.99, -77, -88, -98, -200, -777, -888, -998, -7777, -8888, -9998, -32767, -32768)
_HIGH = (99, 99.9, 999, 999.9, 9999, 9999.9, 99999, 999999, 9999999, 99999999, 998, 9998, 32767, 65535)


def units_as_version_1(tally: Tally, column: ColumnRecipe, decimal: str) -> ColumnRecipe:
    if tally.mostly(~np.isnan(parse_times(tally.plain)), 0.1):
        return replace(column, clock="hours")
    numbers = tally.numbers(decimal)
    read = ~np.isnan(numbers.values)
    per_affix = np.bincount(numbers.affix_of[read], tally.counts[tally.stated][read], len(numbers.affixes))
    rows = {affix: count for affix, count in zip(numbers.affixes, per_affix, strict=True) if count}
    meanings = [literal_meaning(affix, _MULTIPLIERS) for affix in rows]
    is_lettered = any(unit.isascii() and unit.isalpha() for _, unit, _ in meanings)
    is_scaled = len({factor for factor, _, _ in meanings}) > 1 and not is_lettered
    multipliers, units = (*SHARES, *_MULTIPLIERS) if is_scaled else tuple(SHARES), Counter[str]()
    for affix, count in rows.items():
        units[literal_meaning(affix, multipliers).unit] += count
    # Any unit named the column, however few rows had it, unless it was a stray letter.
    bare_rows, (unit, count) = units.pop("", 0), max(units.items(), key=lambda pair: pair[1], default=("", 0))
    if count < bare_rows and len(unit) == 1 and unit.isascii() and unit.isalpha():
        unit = ""
    bare = settle_units("", tally, decimal).bare
    return replace(column, unit=unit, multipliers=multipliers, bare=min(bare, 1.0))


def codes_as_version_1(columns: dict[str, np.ndarray]) -> dict[str, tuple[float, ...]]:
    found, single = dict[str, tuple[float, ...]](), []
    for (name, values), (sign, codes) in product(columns.items(), ((1, _LOW), (-1, _HIGH))):
        levels, counts = np.unique(sign * values[np.isfinite(values)], return_counts=True)
        for taken in range(int(np.isin(sign * levels[:3], codes).cumprod().sum()), 0, -1):
            code = float(sign * levels[taken - 1])
            if counts[taken:].sum() >= 5 and _is_far(code, levels[taken] - levels[taken - 1], levels[taken:]):
                if counts[:taken].sum() > 1 or (code in _NINES and code <= -999):
                    found[name] = (*found.get(name, ()), *(sign * levels[:taken]).tolist())
                else:
                    single.append((name, code))
                break
    # One cell was a code only if the file used that code elsewhere.
    known = {code for codes in found.values() for code in codes}
    return found | {name: (*found.get(name, ()), code) for name, code in single if code in known}


def _is_far(code: float, gap: float, others: np.ndarray) -> bool:
    spread, is_lone = np.ptp(others), others[0] >= 0
    if len(others) < 2:
        return code in _NINES
    if code > 0:
        return gap > max(3 * spread, code / 2)
    if code > -77:
        return gap > (1 if is_lone else 3) * spread
    stands_out = len(others) > 2 and gap > max(2 * np.median(np.diff(others)), 0.05 * spread)
    return gap > 1.5 * spread or (is_lone and (stands_out or code in _NINES))
