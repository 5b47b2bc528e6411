"""Values beyond a clear gap: codes that stand for "missing", such as −999, and other far values.

A code becomes a tagged NaN, as it would in Stata or R: it is blank to everything, yet remembers which code
it was. That lets it be put back where it proves real, however the table has been cut or sorted meanwhile.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

_SURVEY_CODES = [10**digits - less for digits in range(2, 10) for less in (1, 2, 3, 4, 5)]  # 99, 98, 999, …
_REPEATED_DIGITS = [int(digit * times) for digit in "678" for times in range(2, 7)]  # 66, 77, 888, …
_NINES = (99, 99.9, 99.99, 999, 999.9, 999.99, 9999, 9999.9, 9999.99, 99999, 999999, 9999999)
_EITHER_SIGN = np.array([*_SURVEY_CODES, *_REPEATED_DIGITS, *_NINES, 32767])
CODES = np.unique([*_EITHER_SIGN, *-_EITHER_SIGN, -7, -8, -9, -9.9, -9.99, -200, -999.25, -32768, 65535])
_FEWEST_OTHERS = 5
_KEPT_AT_EACH_END = 12
LONGEST_SCALE = 12
_QUIET_NAN = np.float64(np.nan).view(np.int64)


class Gap(NamedTuple):
    """The stretch between some values at one end of a column and all the others."""

    values: np.ndarray  # those beyond it, the nearest first
    rows: int  # how many rows have them
    others: np.ndarray  # the nearest first

    @property
    def edge(self) -> float:
        return float(self.others[0])

    @property
    def spread(self) -> float:
        return float(np.ptp(self.others))

    @property
    def tail(self) -> float:
        """The range of the nearest few others, which is wide at the end of a long tail."""
        return float(np.ptp(self.others[:4]))

    @property
    def width(self) -> float:
        return abs(float(self.values[0]) - self.edge)

    @property
    def is_clear(self) -> bool:
        # A long tail's last value comes once, so a value that repeats needs less of a gap to stand out.
        spreads, tails = (1, 3) if self.rows > 2 else (1.5, 8)
        return self.width > spreads * self.spread and self.width > tails * self.tail


def ends_of(values: np.ndarray) -> pd.Series:
    """How many rows have each of the few lowest and highest values."""
    levels, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    return add_ends([pd.Series(counts, levels)])


def add_ends(parts: Sequence[pd.Series]) -> pd.Series:
    """The ends of all the parts' rows together."""
    counts = parts[0] if len(parts) == 1 else pd.concat(parts).groupby(level=0).sum()
    return (
        counts.iloc[np.r_[:_KEPT_AT_EACH_END, -_KEPT_AT_EACH_END:0]]
        if len(counts) > 2 * _KEPT_AT_EACH_END
        else counts
    )


def gaps_at(ends: pd.Series, most_beyond: int) -> Iterator[Gap]:
    """The gaps after the first few values of `ends`, from the innermost outwards."""
    levels, counts = ends.index.to_numpy(), ends.to_numpy()
    for beyond in range(most_beyond, 0, -1):
        if counts[beyond:].sum() >= _FEWEST_OTHERS:
            yield Gap(levels[:beyond][::-1], int(counts[:beyond].sum()), levels[beyond:])


def find_codes(ends: pd.Series) -> tuple[float, ...]:
    """A column's codes are judged from its own ends alone."""
    found: list[float] = []
    for side in (ends, ends[::-1]):
        leading, trailing = (
            int(np.isin(order.index[:6], CODES).cumprod().sum()) for order in (side, side[::-1])
        )
        # A code at the other end would make the ordinary values seem widely spread.
        ordinary = side.iloc[: len(side) - trailing] if len(side) - trailing > leading + 1 else side
        gaps = filter(_is_code, gaps_at(ordinary, leading))
        found += next((gap.values.tolist() for gap in gaps), [])
    return tuple(sorted(found))


def _is_code(gap: Gap) -> bool:
    code = gap.values[0]
    is_usual = -code in _NINES
    if gap.spread == 0:
        return is_usual
    if code < 0 <= gap.edge:
        # A lone negative value among amounts stands out by its sign, even where they range widely.
        if code > -66:
            return gap.width > min(gap.spread, max(0.4 * gap.spread, 3 * gap.tail))
        return is_usual or gap.width > max(0.05 * gap.spread, 0.6 * gap.tail)
    if code in (66, 77, 88) and gap.edge > LONGEST_SCALE:
        return False
    # Beside 199 and 249, or 9.99 and 19.99, a 999 is one more price.
    is_price_list = gap.edge > 9 and np.mean([f"{value:g}".endswith("9") for value in gap.others]) > 0.7
    return gap.is_clear and not (is_price_list and code > 0)


def tag_codes(values: np.ndarray, codes: Sequence[float]) -> int:
    """Turns these codes into tagged NaNs in place, and counts them."""
    count = 0
    for code in codes:
        coded = values == code
        tag = np.searchsorted(CODES, code) + 1 if code in CODES else 0
        values[coded], count = (_QUIET_NAN + tag).view(np.float64), count + int(coded.sum())
    return count


def codes_behind(values: np.ndarray) -> np.ndarray:
    """The code that each tagged NaN stands for, and NaN for every other value."""
    tags = np.ascontiguousarray(values).view(np.int64) - _QUIET_NAN
    return np.append(np.nan, CODES)[np.where((tags > 0) & (tags <= len(CODES)), tags, 0)]
