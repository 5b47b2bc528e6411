"""Dates and times of day, in the spellings of spreadsheets and statistics offices."""

from dataclasses import dataclass

import numpy as np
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
_ZONE = r" ?(?:z|utc|gmt)?(?:(?P<east>[-+])(?P<zone>[0-9]{2}):?(?P<zone_minute>[0-9]{2})?)?"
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
_LAST_SHORT_YEAR = 68  # as in POSIX: 69 is 1969


@dataclass(frozen=True)
class Dates:
    """Both readings of a column's cells. They differ only where the day and month could swap."""

    day_first: np.ndarray
    month_first: np.ndarray
    has_order: bool = False

    def reading(self, day_first: bool) -> np.ndarray:
        return self.day_first if day_first else self.month_first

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
    """NaT for a cell that is no date. Times with an offset become UTC."""
    try:
        texts[:10].cast(pa.timestamp("us"))  # Arrow is slow to fail on a whole column
        moments = texts.cast(pa.timestamp("us")).to_numpy(zero_copy_only=False)
        return Dates(moments, moments)
    except pa.ArrowInvalid:
        texts = pc.utf8_lower(texts)
    day_first = np.full(len(texts), np.datetime64("NaT"), "datetime64[us]")
    month_first, has_order = day_first.copy(), False
    rest = np.arange(len(texts))
    for pattern in DATES:
        found = matches(texts.take(rest), pattern)
        if found.any():
            parts = pc.extract_regex(texts.take(rest[found]), pattern)
            swaps = _EITHER_ORDER in pattern
            has_order |= swaps
            day_first[rest[found]], month_first[rest[found]] = _moments(parts, swaps)
            rest = rest[~found]
        if not len(rest):
            break
    return Dates(day_first, month_first, has_order)


def parse_times(texts: pa.Array) -> np.ndarray:
    """Hours since midnight, and NaN for a cell that is no time."""
    texts = pc.replace_substring_regex(pc.utf8_lower(texts), _DOTTED_TIME, r"\1:\2:\3")
    parts = pc.extract_regex(texts, TIME)
    hours = np.full(len(texts), np.nan)
    hours[parts.is_valid().to_numpy(zero_copy_only=False)] = _seconds(parts.drop_null()) / 3600
    return hours


def from_serials(days: np.ndarray) -> np.ndarray:
    """Spreadsheets count days from the end of 1899."""
    seconds = np.where((days > 0) & (days < 1e5), np.round(days * 86400), np.nan)
    return np.datetime64("1899-12-30", "us") + seconds.astype("timedelta64[s]")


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
    offset = (_field(parts, "zone") * 60 + _field(parts, "zone_minute")) * np.where(
        _is(parts, "east", "-"), -1, 1
    )
    return (hour * 60 + _field(parts, "minute") - offset) * 60 + _field(parts, "second")


def _moments(parts: pa.StructArray, swaps: bool) -> tuple[np.ndarray, np.ndarray]:
    year = _field(parts, "year")
    year = year + np.select([year <= _LAST_SHORT_YEAR, year < 100], [2000, 1900], 0)
    month = _field(parts, "month", 1) + 3 * (_field(parts, "quarter", 1) - 1)
    day = _field(parts, "day", 1)
    clock = np.round(_seconds(parts) * 1e6).astype("timedelta64[us]")
    as_written = _calendar(year, month, day) + clock
    return as_written, _calendar(year, day, month) + clock if swaps else as_written


def _calendar(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    months = ((year - 1970) * 12 + month - 1).astype(np.int64).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
    real = (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months)
    return np.where(real, days, np.datetime64("NaT"))
