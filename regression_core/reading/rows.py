"""Which rows under the header are not data: blanks, notes, repeated headers, totals, a second table."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from regression_core.errors import InputError
from regression_core.reading.body import Body
from regression_core.reading.cells import VALUES, CellKind, filled, is_comment, is_rule, kind_of
from regression_core.reading.numbers import matches

_TOTAL = (
    r"(?:(?:grand|sub)[- ]?)?totals?(?:[ :(].{0,30})?|.{1,30} (?:sub)?total|sum|summe|gesamt|insgesamt|totale"
    r"|.{0,10}[合总小共總][ 　]*[计計]|总和|汇总"
)
_STATISTIC = (
    r"mean|average|avg\.?|median|min|max|minimum|maximum|std\.?(?: ?dev\.?)?|sd|count|all|overall"
    r"|平均[值数]?|均值|中位数|最[大小]值|标准差|全[ 　]*国"
)
_SUMMARY = rf"(?i)^\s*(?:{_TOTAL}|{_STATISTIC})[:：]?\s*$"
_IS_SUMMARY = re.compile(_SUMMARY)
_IS_TOTAL = re.compile(rf"(?i)(?:{_TOTAL})[:：]?")
_FOOTER_ROWS = 40
_COLUMNS_SUMMED = 20
_ROUNDING = 0.005


@dataclass(frozen=True)
class AsideRow:
    reason: str  # "note", "header", "total", "other_table" or "ragged"
    cells: list[str]


@dataclass(frozen=True)
class Selection:
    keep: np.ndarray  # a flag for each row
    aside: list[AsideRow]
    aside_count: int
    padded: list[list[str]]  # the first few rows that were short of cells
    padded_count: int


def select_rows(body: Body, keep_rows: bool) -> Selection:
    keep = np.ones(body.height, dtype=bool)
    if body.rows is None or not body.height:
        return Selection(keep, [], 0, [], 0)
    suspects = _suspects(body)
    rows = dict(zip(suspects, body.rows(suspects), strict=True))
    blank = {row for row, cells in rows.items() if not filled(cells)}
    keep[list(blank)] = False
    judge = _Judge(body, {row: cells for row, cells in rows.items() if row not in blank}, blank)
    reasons = {} if keep_rows else judge.non_data(keep)
    keep[list(reasons)] = False
    if second := [row for row, reason in reasons.items() if reason == "other_table"]:
        below = int(keep[second[0] :].sum())
        keep[second[0] :] = False
    # With spaces between cells, nothing shows which cell of a short row is the blank one.
    shifted = body.too_long + (body.too_short if body.recipe.separator == " " else [])
    ragged = [row for row in shifted if keep[row]]
    if len(ragged) > max(1, 0.1 * keep.sum()):
        cells = body.rows(sorted(ragged)[:1])[0]
        raise InputError(
            "reading.ragged", row=row_text(cells), count=len(cells), width=len(body.layout.header)
        )
    rows.update(zip(sorted(ragged), body.rows(sorted(ragged)), strict=True))
    reasons |= dict.fromkeys(ragged, "ragged")
    keep[ragged] = False
    padded = [row for row in body.too_short if keep[row]]
    aside = [AsideRow(reason, rows[row]) for row, reason in sorted(reasons.items())]
    return Selection(keep, aside, len(aside) + (below if second else 0), body.rows(padded[:3]), len(padded))


def row_text(cells: list[str]) -> str:
    text = " | ".join(filled(cells[:100]))
    return text if len(text) <= 80 else text[:79] + "…"


def _suspects(body: Body) -> list[int]:
    """The few rows worth a look, found without touching each cell from Python."""
    texts = body.texts(body.text_columns)
    valued = [at for at in body.layout.value_columns if at in texts]
    empty = np.arange(body.height)
    for k, values in enumerate(body.numbers):
        empty = empty[np.isnan(values[empty])] if k else np.flatnonzero(np.isnan(values))
        if not len(empty):
            break
    for at in valued:
        empty = empty[~matches(texts[at].take(empty), r"^\PL*\pN")]
    found = [empty, np.array(body.too_long, dtype=np.intp), *(body.odd.get(at, empty) for at in (0, 1))]
    for at in list(texts)[:2]:
        # Most columns have few distinct cells, so the pattern is tried on those.
        distinct = pc.unique(texts[at])
        name = re.escape(body.layout.header[at]) if body.layout.header[at].isalnum() else "#"
        labels = distinct.filter(matches(distinct, rf"{_SUMMARY}|^\s*(?:#|//|% )|^{name}$"))
        if len(labels):
            found.append(np.flatnonzero(pc.is_in(texts[at], labels).to_numpy()))
    tail = np.arange(max(body.height - _FOOTER_ROWS, 0), body.height)
    found.append(tail if len(body.layout.header) < 500 else tail[-2:])
    return np.unique(np.concatenate(found)).tolist()


class _Judge:
    def __init__(self, body: Body, rows: dict[int, list[str]], blank: set[int]) -> None:
        self.body, self.rows, self.blank = body, rows, blank
        self.header = filled(body.layout.header)
        self.width = max(len(self.header), len(body.layout.value_columns))
        self.value_columns = body.layout.value_columns
        self.short = set(body.too_short)

    def non_data(self, written: np.ndarray) -> dict[int, str]:
        reasons = {row: reason for row in self.rows if (reason := self._reason(row))}
        data = written.copy()
        data[list(reasons)] = False
        for row in self._footer(data):
            reasons[row], data[row] = "note", False
        return reasons | dict.fromkeys(self._totals(data), "total")

    def _tally(self, cells: list[str]) -> tuple[int, int]:
        """The values and the words among the row's cells in columns of values."""
        kinds = [kind_of(cells[at]) for at in self.value_columns if at < len(cells)]
        return sum(kind in VALUES for kind in kinds), kinds.count(CellKind.WORD)

    def _reason(self, row: int) -> str:
        cells = self.rows[row]
        written = filled(cells)
        if written == self.header and (self.width > 1 or self.value_columns):
            return "header"
        values, words = self._tally(cells)
        if is_comment(cells) and (
            not values or 0 in self.value_columns or len(cells) != len(self.body.layout.header)
        ):
            return "note"
        if values or self.width < 2:
            return ""
        if is_rule(cells):
            return "note"
        if words > 1 and self._starts_table(row):
            return "other_table"
        lone = len(written) == 1 and (words > 0 or row in self.short) and kind_of(written[0]) is CellKind.WORD
        return "note" if lone or (words and row in self.short) else ""

    def _starts_table(self, row: int) -> bool:
        """Names after a gap, perhaps with a title between, and more values below."""
        titled = row - 2 in self.blank and len(filled(self.rows.get(row - 1, []))) == 1
        follows = row + 1 < self.body.height and row + 1 not in self.blank
        gap = (row - 1 in self.blank or titled) and 4 * len(self.blank) < self.body.height + 8
        return gap and follows and (row + 1 not in self.rows or self._tally(self.rows[row + 1])[0] > 0)

    def _footer(self, data: np.ndarray) -> list[int]:
        notes = []
        remaining = np.flatnonzero(data)
        for row in remaining[:0:-1][:_FOOTER_ROWS].tolist():
            if row not in self.rows or not self._is_footnote(row):
                break
            notes.append(row)
        return notes

    def _is_footnote(self, row: int) -> bool:
        cells = self.rows[row]
        written = filled(cells)
        if kind_of(written[0]) not in (CellKind.WORD, CellKind.MEASURE):
            return False
        values, words = self._tally(cells)
        after_gap = any(row - back in self.blank for back in range(1, 6))
        prose = bool(re.search(r"[:：]|^[*†(（注]|\S+ \S+ \S+|.{20}", written[0]))
        if self.width < 2:
            return after_gap and prose
        if not values:
            lone = len(written) == 1 and (prose or after_gap)
            return lone or (words > 0 and (prose or after_gap or len(written) < self.width))
        labelled = written[0].endswith((":", "：")) or (after_gap and kind_of(written[0]) is CellKind.WORD)
        return labelled and len(written) <= 2 < self.width and not _IS_SUMMARY.match(written[0])

    def _totals(self, data: np.ndarray) -> list[int]:
        """A label such as "Average" can be a level, so it needs the row's place or its numbers to agree."""
        labels = {}
        for row, cells in self.rows.items():
            found = [(at, cell.strip()) for at, cell in enumerate(cells[:3]) if _IS_SUMMARY.match(cell)]
            if found and data[row]:
                labels[row] = found[0]
        plain = data.copy()
        plain[list(labels)] = False
        others = np.flatnonzero(plain)
        if len(others) < 2:
            return []
        numbers = self.body.numbers[:_COLUMNS_SUMMED]
        uses = Counter(label for _, label in labels.values())
        totals, previous = [], -1
        for row, (at, label) in labels.items():
            is_total, once = bool(_IS_TOTAL.fullmatch(label)), uses[label] == 1
            since = others[np.searchsorted(others, previous) : np.searchsorted(others, row)]
            outside = row > others[-1] or row < others[0]
            if (
                at in self.value_columns
                or (
                    is_total
                    and once
                    and outside
                    and " " not in label.strip(" :").lower().removeprefix("grand ")
                )
                or (is_total and _agrees(numbers[:, row], numbers[:, since], np.nansum))
                or (
                    outside
                    and once
                    and (row - 1 in totals or _summarises(numbers[:, row], numbers[:, others]))
                )
            ):
                totals.append(row)
            previous = row
        last = int(others[-1])
        if (
            not totals
            and len(others) > 4
            and last in self.rows
            and self._is_unlabelled_sum(last, others[:-1])
        ):
            totals.append(last)
        return totals

    def _is_unlabelled_sum(self, row: int, others: np.ndarray) -> bool:
        """Every number in the row is its column's sum, in too many columns for chance."""
        summed = [values for values in self.body.numbers[:_COLUMNS_SUMMED] if np.isfinite(values[row])]
        needed = 1 if len(filled(self.rows[row])) < self.width else 3
        for values in summed:
            terms = np.nan_to_num(values[others], copy=False, posinf=0, neginf=0)
            if not np.isclose(values[row], terms.sum(), rtol=1e-9, atol=0):
                return False
            needed -= bool(values[row] != 0 and np.count_nonzero(terms) > 3 and terms.min() >= 0)
        return needed <= 0


def _agrees(
    stated: np.ndarray,
    terms: np.ndarray,
    statistic: Callable[..., np.ndarray],
    share: float = 0.5,
) -> bool:
    usable = (
        np.isfinite(stated) & (stated != 0) & np.isfinite(terms).any(axis=1) & ~np.isinf(terms).any(axis=1)
    )
    if terms.shape[1] < 2 or not usable.any():
        return False
    return bool(np.isclose(stated[usable], statistic(terms[usable], axis=1), rtol=_ROUNDING).mean() >= share)


def _summarises(stated: np.ndarray, terms: np.ndarray) -> bool:
    statistics = (np.nansum, np.nanmean, np.nanmedian, np.nanmin, np.nanmax)
    return terms.shape[1] > 2 and any(
        _agrees(stated, terms, statistic, share=0.6) for statistic in statistics
    )
