"""Dates and times of day, in the spellings of spreadsheets and statistics offices."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from regression_core.reading.numbers import matches

_MONTHS = (
    "jan(?:uary|uar)?", "feb(?:ruary|ruar)?", "mar(?:ch)?|märz?|mrz", "apr(?:il)?", "ma[yi]", "jun[ei]?",
    "jul[yi]?", "aug(?:ust)?", "sep(?:t|tember)?", "o[ck]t(?:ober)?", "nov(?:ember)?", "de[cz](?:ember)?",
)  # fmt: skip
_MONTH = "(?P<month>" + "|".join(_MONTHS) + r")\.?"
_DAY = "(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?"
_YEAR = "(?P<year>[12][0-9]{3})"
_SHORT_YEAR = "(?P<year>[12][0-9]{3}|[0-9]{2})"
_CLOCK = (
    r"(?P<noon>[上下]午|) ?(?P<hour>[0-9]{1,3})[:时点](?P<minute>[0-5][0-9])分?"
    r"(?::?(?P<second>[0-5][0-9](?:[.,][0-9]+)?)秒?)? ?(?P<half>[ap]\.?m\.?|)"
)
_ZONE = r" ?(?P<utc>z|utc|gmt)?(?:(?P<east>[-+])(?P<zone>[0-9]{2}):?(?P<zone_minute>[0-9]{2})?)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_EITHER_ORDER = rf"(?P<day>[0-9]{{1,2}})(?:[-/]|\. ?)(?P<month>[0-9]{{1,2}})(?:[-/]|\. ?){_SHORT_YEAR}"
_DAYS = (
    rf"{_YEAR} ?[-/.年] ?(?P<month>[0-9]{{1,2}}) ?[-/.月] ?(?P<day>[0-9]{{1,2}}) ?[日号]?",
    _EITHER_ORDER,
    rf"{_DAY}\.?[-/ ]?{_MONTH}[-/, ]*{_SHORT_YEAR}",
    rf"{_MONTH}[-/ ]{_DAY}[-/, ]+{_SHORT_YEAR}",
    rf"{_YEAR}[-/ ]{_MONTH}[-/ ]{_DAY}",
    rf"{_YEAR}(?P<month>[01][0-9])(?P<day>[0-3][0-9])",
)
_PERIODS = (
    rf"{_YEAR}(?:[-/年]|-?m)(?P<month>[0-9]{{1,2}})月?份?",
    rf"(?P<month>[0-9]{{1,2}})[-/]{_YEAR}",
    rf"{_MONTH}[-/, ]+{_SHORT_YEAR}",
    rf"{_YEAR}[-/ ]{_MONTH}",
    rf"{_YEAR}(?:[- ]?q|年第?)(?P<quarter>[1-4一二三四])(?:季度)?",
    rf"q(?P<quarter>[1-4])[-/ ]?{_YEAR}",
)
# For lower-case text. Both Python and Arrow (RE2) compile these.
DATES = (
    *(rf"^{_WEEKDAY}{day}(?: ?(?:星期|周).)?(?:(?:t|,? +){_CLOCK}{_ZONE})?$" for day in _DAYS),
    *(f"^{period}$" for period in _PERIODS),
)
TIME = f"^{_CLOCK}$"
_DOTTED_TIME = r"^([0-2]?[0-9])\.([0-5][0-9])\.([0-5][0-9])$"
_LAST_YEAR = 2068  # As in POSIX, 69 is 1969 unless the column says otherwise.


@dataclass(frozen=True)
class Dates:
    """Both readings of a column's cells. They differ only where the day and month could swap."""

    day_first: np.ndarray
    month_first: np.ndarray
    has_order: bool
    is_short: np.ndarray  # whether the year has two digits. It is then in the 2000s here.
    offset: np.ndarray  # of the cell's time zone from UTC

    def reading(self, day_first: bool, last_year: int = _LAST_YEAR, zone: str | None = None) -> np.ndarray:
        """Times keep the clock that they were written by, or are moved to `zone` if they have an offset."""
        moments = self.day_first if day_first else self.month_first
        if self.is_short.any():
            months = moments.astype("datetime64[M]")
            too_late = self.is_short & (months.astype(int) // 12 + 1970 > last_year)
            moments = np.where(too_late, months - np.timedelta64(100, "Y") + (moments - months), moments)
        if zone is None or np.isnat(self.offset).all():
            return moments
        moved = pd.DatetimeIndex(moments - self.offset, tz="UTC").tz_convert(zone).tz_localize(None)
        return np.where(np.isnat(self.offset), moments, moved.to_numpy("datetime64[us]"))

    @property
    def short_years(self) -> np.ndarray:
        moments = np.fmax(self.day_first, self.month_first)[self.is_short]
        return np.unique((moments[~np.isnat(moments)].astype("datetime64[Y]").astype(int) + 1970) % 100)

    @property
    def evidence(self) -> int:
        """Positive if more cells are dates with the day first, negative if with the month first."""
        return int(np.isnat(self.month_first).sum() - np.isnat(self.day_first).sum())

    @property
    def monthly_if_month_first(self) -> bool:
        return len(self.month_first) > 1 and bool(
            (self.month_first == self.month_first.astype("datetime64[M]")).all()
        )


def parse_dates(texts: pa.Array) -> Dates:
    """A cell that is no date becomes NaT."""
    is_short, offset = np.zeros(len(texts), bool), np.full(len(texts), "NaT", "timedelta64[us]")
    try:
        texts[:10].cast(pa.timestamp("us"))  # Arrow is slow to fail on a whole column.
        moments = texts.cast(pa.timestamp("us")).to_numpy(zero_copy_only=False)
        return Dates(moments, moments, False, is_short, offset)
    except pa.ArrowInvalid:
        texts = pc.utf8_lower(texts)
    day_first = np.full(len(texts), "NaT", "datetime64[us]")
    month_first, has_order = day_first.copy(), False
    rest = np.arange(len(texts))
    for pattern in DATES:
        found = matches(texts.take(rest), pattern)
        if found.any():
            parts = pc.extract_regex(texts.take(rest[found]), pattern)
            swaps = _EITHER_ORDER in pattern
            has_order |= swaps
            day_first[rest[found]], month_first[rest[found]] = _moments(parts, swaps)
            is_short[rest[found]], offset[rest[found]] = _field(parts, "year") < 100, _offsets(parts)
            rest = rest[~found]
        if not len(rest):
            break
    return Dates(day_first, month_first, has_order, is_short, offset)


def last_year_for(short_years: np.ndarray) -> int:
    """Keeps two-digit years in one unbroken run, as late as it can be without lying in the future."""
    if not len(short_years):
        return _LAST_YEAR
    gaps, today = np.diff(short_years, append=short_years[0] + 100), date.today().year
    widest, start = int(gaps.max()), int(short_years[(gaps.argmax() + 1) % len(gaps)])
    # A run may reach some way ahead, as due dates do, but it must have begun.
    first = today + 1 - (today + 1 - start) % 100
    last = first + 100 - widest - (100 if first + 100 - widest > today + 30 else 0)
    return min(max(last + widest // 2, 1999), 2099)


def parse_times(texts: pa.Array, clock: str = "hours") -> np.ndarray:
    """Times in hours, and NaN for other cells. `clock` says what the first number of 59:22 counts."""
    parts = _time_parts(texts)
    hours, found = np.full(len(texts), np.nan), parts.drop_null()
    is_minutes = (pc.binary_length(found.field("second")).to_numpy() == 0) & (clock == "minutes")
    hours[parts.is_valid().to_numpy(zero_copy_only=False)] = _seconds(found) / np.where(
        is_minutes, 60 * 3600, 3600
    )
    return hours


def clock_of(texts: pa.Array) -> Literal["hours", "minutes"]:
    """Beside 1:00:37, the likes of 59:22 are minutes and seconds if as hours they would be far longer."""
    parts = _time_parts(texts).drop_null()
    has_seconds, first = pc.binary_length(parts.field("second")).to_numpy() > 0, _field(parts, "hour")
    if has_seconds.all() or not has_seconds.any() or matches(parts.field("half"), ".").any():
        return "hours"
    longest, short = first[has_seconds].max(), first[~has_seconds]
    is_minutes = short.max() < 60 and (short.max() > max(24, 2 * longest) or longest < min(short.min(), 3))
    return "minutes" if is_minutes else "hours"


def from_numbers(numbers: np.ndarray) -> np.ndarray:
    """Dates that are written as 20210304, or as a spreadsheet's count of days from the end of 1899."""
    seconds = np.where((numbers > 0) & (numbers < 1e5), np.round(numbers * 86400), np.nan)
    is_compact = (numbers > 1e7) & (numbers < 1e8) & (np.floor(numbers) == numbers)
    digits = np.where(is_compact, numbers, 0)
    compact = _calendar(digits // 10_000, digits // 100 % 100, digits % 100)
    return np.where(is_compact, compact, np.datetime64("1899-12-30", "us") + seconds.astype("timedelta64[s]"))


def _time_parts(texts: pa.Array) -> pa.StructArray:
    return pc.extract_regex(pc.replace_substring_regex(pc.utf8_lower(texts), _DOTTED_TIME, r"\1:\2:\3"), TIME)


def _field(parts: pa.StructArray, name: str, absent: float = 0) -> np.ndarray:
    if parts.type.get_field_index(name) < 0:
        return np.full(len(parts), absent, dtype=float)
    texts = parts.field(name)
    words = {"month": _MONTHS, "quarter": "一二三四"}.get(name, ())
    if words and not pc.all(pc.ascii_is_decimal(texts)).as_py():
        for number, word in enumerate(words, 1):
            texts = pc.replace_substring_regex(texts, f"^(?:{word})$", str(number))
    return pc.utf8_lpad(pc.replace_substring(texts, ",", "."), 1, "0").cast(pa.float64()).to_numpy()


def _is(parts: pa.StructArray, name: str, start: str) -> np.ndarray:
    if parts.type.get_field_index(name) < 0:
        return np.zeros(len(parts), dtype=bool)
    return pc.starts_with(parts.field(name), start).to_numpy(zero_copy_only=False)


def _seconds(parts: pa.StructArray) -> np.ndarray:
    hour = _field(parts, "hour")
    afternoon = _is(parts, "half", "p") | _is(parts, "noon", "下")
    morning = _is(parts, "half", "a") | _is(parts, "noon", "上")
    hour = np.where(afternoon | morning, hour % 12 + np.where(afternoon, 12, 0), hour)
    return (hour * 60 + _field(parts, "minute")) * 60 + _field(parts, "second")


def _offsets(parts: pa.StructArray) -> np.ndarray:
    """NaT where a cell names no time zone."""
    minutes = (_field(parts, "zone") * 60 + _field(parts, "zone_minute")) * np.where(
        _is(parts, "east", "-"), -1, 1
    )
    has_zone = np.any(
        [_is(parts, name, start) for name, starts in (("east", "+-"), ("utc", "zug")) for start in starts],
        axis=0,
    )
    return np.where(has_zone, minutes, np.nan).astype("timedelta64[m]")


def _moments(parts: pa.StructArray, swaps: bool) -> tuple[np.ndarray, np.ndarray]:
    year = _field(parts, "year")
    year = np.where(year < 100, year + 2000, year)
    month = _field(parts, "month", 1) + 3 * (_field(parts, "quarter", 1) - 1)
    day = _field(parts, "day", 1)
    clock = np.round(_seconds(parts) * 1e6).astype("timedelta64[us]")
    as_written = _calendar(year, month, day) + clock
    return as_written, _calendar(year, day, month) + clock if swaps else as_written


def _calendar(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    months = ((year - 1970) * 12 + month - 1).astype(np.int64).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
    real = (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months)
    return np.where(real, days, np.array("NaT", days.dtype))
