"""Deciding whether a column of text holds numbers, dates or words. The work is done on its distinct cells."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression_core.limits import MAX_TERMS
from regression_core.reading.cells import MARKERS, MARKERS_AMONG_NUMBERS, CellKind, kind_of
from regression_core.reading.dates import Dates, from_serials, parse_dates, parse_times
from regression_core.reading.levels import categorical, merge_spellings
from regression_core.reading.numbers import (
    OTHER_MARK,
    MarkVotes,
    mark_votes,
    matches,
    parse_numbers,
    plain_numbers,
    plain_text,
)
from regression_core.reading.options import ReadOptions

LARGEST_EXACT = 2**53
_PROBED = 40
_EXAMPLES = 5
_OPEN_ENDED = r"^[<>≤≥]|\+$|[0-9] ?(?:or|and|more|以|-[0-9])"


@dataclass(frozen=True)
class Typed:
    values: Any
    markers: tuple[str, ...] = ()
    unreadable: tuple[str, ...] = ()  # the first few
    unreadable_count: int = 0
    unit: str = ""
    remark: str = ""  # names a `reading.column_` message
    merged: list[list[str]] = field(default_factory=list)


class TextColumn:
    def __init__(self, name: str, cells: pa.ChunkedArray, options: ReadOptions) -> None:
        self.name, self.options = name, options
        encoded = pc.dictionary_encode(cells).combine_chunks()
        self.written = pa.concat_arrays([encoded.dictionary.cast(pa.string()), pa.array([""])])
        self.codes = encoded.indices.fill_null(len(self.written) - 1).to_numpy()
        self.counts = np.bincount(self.codes, minlength=len(self.written))
        self.trimmed = pc.utf8_trim_whitespace(self.written)
        self.filled = (self.counts > 0) & (pc.binary_length(self.trimmed).to_numpy() > 0)
        self.forced = name in options.number_columns or name in options.date_columns

    def _among(self, texts: pa.Array, wanted: Any) -> np.ndarray:
        return self.filled & pc.is_in(texts, pa.array(list(wanted), pa.string())).to_numpy(
            zero_copy_only=False
        )

    @cached_property
    def _markers(self) -> np.ndarray:
        """The cells that are missing if this is a column of numbers or dates."""
        usual = self._among(pc.utf8_lower(self.trimmed), MARKERS_AMONG_NUMBERS)
        return usual | self._among(self.trimmed, self.options.missing)

    @cached_property
    def _stated(self) -> np.ndarray:
        return np.flatnonzero(self.filled & ~self._markers)

    @cached_property
    def _plain(self) -> pa.Array:
        return plain_text(self.trimmed.take(self._stated))

    @cached_property
    def _kinds(self) -> set[CellKind]:
        """What a spread of the cells look like. It spares parsing columns of words."""
        if self.name in self.options.text_columns:
            return set()
        probed = self._stated[:: len(self._stated) // _PROBED + 1]
        return {kind_of(text) for text in self.trimmed.take(probed).to_pylist()}

    @cached_property
    def _may_be_numbers(self) -> bool:
        return self.forced or bool(self._kinds & {CellKind.NUMBER, CellKind.MEASURE})

    @cached_property
    def votes(self) -> MarkVotes:
        return mark_votes(self._plain[:5000]) if self._may_be_numbers else MarkVotes()

    @cached_property
    def dates(self) -> Dates | None:
        if self.name in self.options.number_columns or not (self.forced or CellKind.DATE in self._kinds):
            return None
        dates = parse_dates(self._plain)
        read = ~np.isnat(dates.reading(dates.evidence >= 0))
        return dates if self.forced or self._mostly(read, 0.1) else None

    def typed(self, decimal: str, day_first: bool) -> Typed:
        if self.name in self.options.text_columns:
            return self._as_words(verbatim=True)
        if self.dates is not None:
            moments = self.dates.reading(day_first)
            if self.forced:
                moments = np.where(
                    np.isnat(moments), from_serials(plain_numbers(self._plain, decimal)), moments
                )
            return self._as_values(moments)
        if not len(self._stated) and not self._holds_levels():
            return self._as_values(np.empty(0))
        if self.forced or CellKind.DATE in self._kinds:
            hours = parse_times(self._plain)
            if self._mostly(~np.isnan(hours), 0.1):
                return replace(self._as_values(hours), remark="time")
        if not self._may_be_numbers:
            return self._as_words()
        if not self.forced and self._is_code():
            return replace(self._as_words(), remark="code")
        return self._as_numbers(decimal)

    def _as_numbers(self, decimal: str) -> Typed:
        own, other = (self.votes.point, self.votes.comma)[:: 1 if decimal == "." else -1]
        switched = other > 1 and not own and not self.options.decimal
        counts = self.counts[self._stated]
        numbers = parse_numbers(self._plain, counts, OTHER_MARK[decimal] if switched else decimal)
        read = ~np.isnan(numbers.values)
        if self.forced or self._are_numbers(read, numbers.unit):
            remark = "other_decimal" if switched else "multiples" if numbers.scaled else ""
            return replace(self._as_values(numbers.values), unit=numbers.unit, remark=remark)
        mixed = read.sum() > 10 and 2 * counts[read].sum() > counts.sum()
        return replace(self._as_words(), remark="mixed" if mixed else "")

    def _mostly(self, read: np.ndarray, share: float) -> bool:
        counts = self.counts[self._stated]
        good, bad = counts[read].sum(), counts[~read].sum()
        return bool(good and (bad <= share * (good + bad) or (bad == 1 and good > 1)))

    def _are_numbers(self, read: np.ndarray, unit: str) -> bool:
        words = self.counts[self._stated][~read]
        repeats = read.sum() <= 10 and words.max(initial=0) > 1
        if repeats and (unit or matches(self._plain.filter(~read), _OPEN_ENDED).any()):
            return False  # a scale such as 0, 1, 2, 3+, or Studio, 1 bed, 2 bed
        # Many numbers beside a few phrases, such as "not measured", however often those come.
        return self._mostly(read, 0.2) or bool(read.sum() > 10 and read.sum() >= 5 * len(words))

    def _holds_levels(self) -> bool:
        """Cells such as "None" or "+" and "-", with no number beside them, are words."""
        usual = self._among(self.trimmed, MARKERS - set(self.options.keep_markers))
        return not self.forced and bool((self.filled & ~usual).any())

    def _is_code(self) -> bool:
        """Digits that a number would spoil: padded with zeros, or too many to hold."""
        digits = matches(self._plain, "^[0-9]+$")
        if not self._mostly(digits, 0.2):
            return False
        texts = self._plain.filter(digits)
        padded, lengths = matches(texts, "^0[0-9]"), pc.binary_length(texts).to_numpy()
        if padded.any() and (lengths.min() == lengths.max() or 5 * padded.sum() > len(texts)):
            return True
        long = texts.filter(lengths > 15)[:1000].to_pylist()
        return any(
            len(text) > 300 or (len(text.rstrip("0")) > 15 and int(text) > LARGEST_EXACT) for text in long
        )

    def _as_values(self, parsed: np.ndarray) -> Typed:
        values = np.full(len(self.written), "NaT" if parsed.dtype.kind == "M" else np.nan, dtype=parsed.dtype)
        values[self._stated] = parsed
        unread = self._stated[np.isnan(parsed)]
        return Typed(
            values[self.codes],
            tuple(self.trimmed.filter(self._markers).to_pylist()),
            tuple(text[:40] for text in self.trimmed.take(unread[:_EXAMPLES]).to_pylist()),
            int(self.counts[unread].sum()),
        )

    def _as_words(self, verbatim: bool = False) -> Typed:
        usual = set() if verbatim else MARKERS - set(self.options.keep_markers)
        if not verbatim and self._among(self.trimmed, ["+"]).any():
            usual -= {"-", "--", "---"}
        missing = self._among(self.trimmed, {*usual, *self.options.missing})
        present = self.filled & ~missing
        as_written = verbatim or self.options.keep_spellings
        levels = (self.written if as_written else self.trimmed).filter(present)
        merged: list[list[str]] = []
        # More levels than a model can have terms are labels, whose spelling changes nothing.
        if not as_written and len(levels) <= MAX_TERMS:
            levels, merged = merge_spellings(self.written.filter(present).to_pylist(), self.counts[present])
        markers = tuple(self.trimmed.filter(missing).to_pylist())
        return Typed(categorical(levels, present, self.codes), markers, merged=merged)
