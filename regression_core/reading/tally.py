"""A column of text as its distinct cells and how often each occurs.

Every guess about a column is made from its tally. Tallies can be added, so parts give one file's guesses.
"""

from collections.abc import Collection
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression_core.once import once
from regression_core.reading.cells import MARKERS_AMONG_NUMBERS, CellKind, kind_of
from regression_core.reading.dates import Dates, parse_dates
from regression_core.reading.numbers import MarkVotes, Numbers, mark_votes, parse_numbers, plain_text

_PROBED = 40
MOST_CELLS_ADDED = 200_000
_UNKNOWN = np.zeros(0, int)


class Tally:
    """`written` is in order of first appearance. `rows` gives each row's cell, where the rows are known."""

    def __init__(
        self, written: pa.Array, counts: np.ndarray, missing: tuple[str, ...], rows: np.ndarray = _UNKNOWN
    ) -> None:
        self.written, self.counts, self.missing, self.rows = written, counts, missing, rows

    @classmethod
    def of(cls, cells: pa.ChunkedArray, missing: tuple[str, ...]) -> Tally:
        """`missing` are the user's own markers."""
        encoded = pc.dictionary_encode(cells).combine_chunks()
        written = pa.concat_arrays([encoded.dictionary.cast(pa.string()), pa.array([""])])
        rows = encoded.indices.fill_null(len(written) - 1).to_numpy()
        return cls(written, np.bincount(rows, minlength=len(written)), missing, rows)

    def __reduce__(self) -> tuple:
        return Tally, (self.written, self.counts, self.missing)  # A worker sends no rows back.

    def __add__(self, other: Tally) -> Tally:
        encoded = pc.dictionary_encode(pa.concat_arrays([self.written, other.written]))
        counts = np.bincount(encoded.indices.to_numpy(), np.append(self.counts, other.counts)).astype(int)
        if len(counts) > MOST_CELLS_ADDED:
            # To bound memory, the rarer cells are thinned in pairs, and each one left counts for both.
            rarer = np.sort(np.argsort(-counts, kind="stable")[MOST_CELLS_ADDED // 4 :])
            while len(rarer) > MOST_CELLS_ADDED // 2:
                rarer, dropped = rarer[::2], rarer[1::2]
                counts[rarer[: len(dropped)]] += counts[dropped]
                counts[dropped] = 0
        return Tally(encoded.dictionary.filter(counts > 0), counts[counts > 0], self.missing)

    @cached_property
    def trimmed(self) -> pa.Array:
        return pc.utf8_trim_whitespace(self.written)

    @cached_property
    def filled(self) -> np.ndarray:
        return (self.counts > 0) & (pc.binary_length(self.trimmed).to_numpy() > 0)

    def among(self, wanted: Collection[str], texts: pa.Array | None = None) -> np.ndarray:
        """Which cells are one of `wanted`, as they are when trimmed, or as `texts` spells them."""
        found = pc.is_in(self.trimmed if texts is None else texts, pa.array(list(wanted), pa.string()))
        return self.filled & found.to_numpy(zero_copy_only=False)

    @cached_property
    def markers(self) -> np.ndarray:
        """The cells that are missing if this is a column of numbers or dates."""
        return self.among(MARKERS_AMONG_NUMBERS, pc.utf8_lower(self.trimmed)) | self.among(self.missing)

    @cached_property
    def stated(self) -> np.ndarray:
        """The places of the cells that are neither blank nor markers. What follows describes these."""
        return np.flatnonzero(self.filled & ~self.markers)

    @cached_property
    def plain(self) -> pa.Array:
        return plain_text(self.trimmed.take(self.stated))

    @cached_property
    def looks(self) -> set[CellKind]:
        """What a spread of the cells look like, which spares parsing a column of words."""
        probed = self.stated[:: len(self.stated) // _PROBED + 1]
        return {kind_of(text) for text in self.trimmed.take(probed).to_pylist()}

    @property
    def looks_numeric(self) -> bool:
        return bool(self.looks & {CellKind.NUMBER, CellKind.MEASURE})

    @cached_property
    def votes(self) -> MarkVotes:
        return mark_votes(self.plain[:5000]) if self.looks_numeric else MarkVotes()

    @once
    def numbers(self, decimal: str) -> Numbers:
        return parse_numbers(self.plain, decimal)

    @cached_property
    def dates(self) -> Dates:
        return parse_dates(self.plain)

    def mostly(self, read: np.ndarray, share: float) -> bool:
        """Whether all but this share of the stated rows, or all but one, have a cell that was `read`."""
        counts = self.counts[self.stated]
        good, bad = counts[read].sum(), counts[~read].sum()
        return bool(good and (bad <= share * (good + bad) or (bad == 1 and good > 1)))
