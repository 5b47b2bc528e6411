"""Writing the recipe: every guess about what a table's cells mean is made here, from a survey of them."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import reduce
from operator import add

import numpy as np
import pyarrow.compute as pc

from regression_core.limits import MAX_TERMS
from regression_core.reading.cells import MARKERS, CellKind
from regression_core.reading.dates import clock_of, from_numbers, last_year_for, parse_times
from regression_core.reading.levels import merge_spellings
from regression_core.reading.marks import is_mostly_numbers, settle_new_shares, settle_units
from regression_core.reading.numbers import LARGEST_EXACT, OTHER_MARK, MarkVotes, matches
from regression_core.reading.options import ReadOptions
from regression_core.reading.recipe import PLAIN, ColumnRecipe, Recipe
from regression_core.reading.tally import Tally
from regression_core.reading.version_1 import units_as_version_1

_DATE_NAME = re.compile(r"(?<![A-Za-z])(?<!to.)(?i:date|datum|datetime)(?![a-z])|[a-z]Date|日期")
_CODE_NAME = re.compile(
    r"(?i)(?<![a-z])(id|code|zip|postcode|no|nr|fips|state|county|region|district|province|dept|department"
    r"|branch|store|site|station|group|class|type|category)(?![a-z])|[号码编省市区县类组班]"
)
_COMPACT_DATES, _SERIAL_DATES = (19000101, 21001231), (20_000, 60_000)
MOST_PADDED_LEVELS = 12  # Up to this many values such as 01 and 02 are levels, like the months.

Span = tuple[float, float]
# A column of bare numbers shows only its least and greatest, and one that the format types shows its recipe.
Evidence = Span | Tally | ColumnRecipe


@dataclass(frozen=True)
class Survey:
    """All that settling needs to know of a file, or of several parts together."""

    layout: Recipe  # It has no columns yet.
    votes: MarkVotes  # from the bare numbers
    columns: dict[str, Evidence]

    @property
    def all_votes(self) -> MarkVotes:
        if self.votes.decisive:
            return self.votes
        return reduce(
            add, (seen.votes for seen in self.columns.values() if isinstance(seen, Tally)), self.votes
        )

    @property
    def shows_decimal(self) -> bool:
        """Between commas, a point that no comma contradicts is the decimal mark."""
        votes = self.all_votes
        return votes.decisive or (
            self.layout.separator == "," and votes.ambiguous != "" and "," not in votes.ambiguous
        )

    def is_blank(self, name: str) -> bool:
        seen = self.columns[name]
        return (
            not len(seen.stated) if isinstance(seen, Tally) else isinstance(seen, tuple) and np.isnan(seen[0])
        )


def needs_cells(name: str, lowest: float, highest: float) -> bool:
    """Whether bare numbers in this span could be something else: dates, or digits too many for a float."""
    return (
        LARGEST_EXACT < highest < np.inf
        or _COMPACT_DATES[0] <= lowest <= highest <= _COMPACT_DATES[1]
        or (_SERIAL_DATES[0] < lowest <= highest < _SERIAL_DATES[1] and bool(_DATE_NAME.search(name)))
    )


def settle_decimal(survey: Survey, options: ReadOptions, like: Recipe | None = None) -> str | None:
    """The user's mark, or the one that the cells show, or that of the recipe `like`, or the likelier."""
    if options.decimal:
        return options.decimal
    if like and like.decimal and not survey.shows_decimal:
        return like.decimal
    votes = survey.all_votes
    return votes.winner(survey.layout.separator) if votes != MarkVotes() else None


def settle(survey: Survey, options: ReadOptions) -> Recipe:
    decimal = settle_decimal(survey, options)
    columns = {
        name: _settle_column(name, seen, decimal or ".", options) for name, seen in survey.columns.items()
    }
    columns |= _with_date_orders(columns, survey, options)
    return replace(survey.layout, decimal=decimal, missing=options.missing, columns=columns)


def settle_like(survey: Survey, options: ReadOptions, like: Recipe) -> Recipe:
    """The recipe `like`, for those of its columns that a new file has, under the names that they have there.

    Every meaning stays. Only a decimal mark or an order of day and month that the new cells prove is theirs.
    """
    decimal, columns = settle_decimal(survey, options, like), {}
    for name, known in matching_names(survey.columns, like.columns).items():
        column, seen = replace(like.columns[known], remarks=()), survey.columns[name]
        if isinstance(seen, Tally) and column.kind == "number":
            own = seen.votes.winner(None) if seen.votes.decisive and not options.decimal else column.decimal
            column = replace(column, decimal=None if own == (decimal or ".") else own)
            if column.share_sign:
                column = settle_new_shares(column, seen, column.decimal or decimal or ".")
            if column.is_version_1:
                column = units_as_version_1(seen, column, column.decimal or decimal or ".")
        columns[name] = column
    columns |= _with_date_orders(columns, survey, options)
    return replace(survey.layout, decimal=decimal, missing=options.missing, columns=columns)


def matching_names(found: Collection[str], known: Collection[str]) -> dict[str, str]:
    """Each found name that is a known one, or differs from one that is absent only in case, with that one."""
    present = set(found)
    absent = {name.casefold(): name for name in known if name not in present}
    pairs = ((name, name if name in known else absent.pop(name.casefold(), None)) for name in found)
    return {name: match for name, match in pairs if match is not None}


def _settle_column(name: str, seen: Evidence, decimal: str, options: ReadOptions) -> ColumnRecipe:
    if not isinstance(seen, Tally):
        return seen if isinstance(seen, ColumnRecipe) else PLAIN
    if name in options.text_columns:
        return _as_words(seen, options, verbatim=True)
    if name in options.date_columns:
        return ColumnRecipe("date")
    is_forced = name in options.number_columns
    if not is_forced and (date := _as_dates(name, seen, decimal)):
        return date
    if not len(seen.stated):
        # With no number beside them, cells such as "None", or "+" and "-", are words.
        holds_levels = (seen.filled & ~seen.among(MARKERS - set(options.keep_markers))).any()
        return _as_words(seen, options) if holds_levels and not is_forced else PLAIN
    if (is_forced or CellKind.DATE in seen.looks) and seen.mostly(~np.isnan(parse_times(seen.plain)), 0.1):
        clock = clock_of(seen.plain)
        return ColumnRecipe(clock=clock, remarks=(clock,))
    if not is_forced and not seen.looks_numeric:
        return _as_words(seen, options)
    if not is_forced and _is_code(name, seen):
        return replace(_as_words(seen, options), remarks=("code",))
    return _as_numbers(name, seen, decimal, options)


def _as_numbers(name: str, tally: Tally, decimal: str, options: ReadOptions) -> ColumnRecipe:
    own, other = (tally.votes.point, tally.votes.comma)[:: 1 if decimal == "." else -1]
    switched = OTHER_MARK[decimal] if other > 1 and not own and not options.decimal else None
    column = settle_units(name, tally, switched or decimal)
    if name in options.number_columns or is_mostly_numbers(tally, column, switched or decimal):
        remarks = [*column.remarks, "other_decimal"] if switched else list(column.remarks)
        if matches(tally.plain, "^0[0-9]+$").sum() > 1 and name not in options.number_columns:
            remarks.append("padded")
        return replace(column, decimal=switched, remarks=tuple(remarks))
    read, counts = ~np.isnan(tally.numbers(switched or decimal).values), tally.counts[tally.stated]
    is_mixed = read.sum() > 10 and 2 * counts[read].sum() > counts.sum()
    return replace(_as_words(tally, options), remarks=("mixed",) if is_mixed else ())


def _as_dates(name: str, tally: Tally, decimal: str) -> ColumnRecipe | None:
    if CellKind.DATE in tally.looks:
        dates = tally.dates.reading(tally.dates.evidence >= 0)
        read = ~np.isnat(dates)
        if tally.mostly(read, 0.1):
            last_year = last_year_for(tally.dates.short_years)
            usual = dates == tally.dates.reading(tally.dates.evidence >= 0, last_year)
            return ColumnRecipe(
                "date", last_year=last_year, remarks=() if usual[read].all() else ("century",)
            )
    if tally.looks != {CellKind.NUMBER}:
        return None
    # Bare numbers such as 20210304 or a spreadsheet's 44259 are dates only where that is hardly chance.
    values, is_named = tally.numbers(decimal).values, _DATE_NAME.search(name)
    if is_named and _SERIAL_DATES[0] < values.min() <= values.max() < _SERIAL_DATES[1]:
        return ColumnRecipe("date", remarks=("serial_date",))
    is_compact = _COMPACT_DATES[0] <= values.min() <= values.max() <= _COMPACT_DATES[1]
    if (
        is_compact
        and (is_named or len(np.unique(values // 100)) > 3)
        and not np.isnat(from_numbers(values)).any()
    ):
        return ColumnRecipe("date", remarks=("compact_date",))
    return None


def _is_code(name: str, tally: Tally) -> bool:
    """Whether the cells are digits that a number would spoil: padded with zeros, or too many to hold."""
    digits = matches(tally.plain, "^[0-9]+$")
    if not tally.mostly(digits, 0.2):
        return False
    texts = tally.plain.filter(digits)
    padded, lengths = matches(texts, "^0[0-9]"), pc.binary_length(texts).to_numpy()
    if padded.any() and (lengths.min() == lengths.max() or 5 * padded.sum() > len(texts)):
        # Scores such as 00 to 23 fill their range, which postcodes and other labels do not.
        fills_range = lengths.max() <= 3 and 4 * len(texts) > np.ptp(texts.cast("int64").to_numpy())
        return not (fills_range and len(texts) > MOST_PADDED_LEVELS) or bool(_CODE_NAME.search(name))
    long = texts.filter(lengths > 15)[:1000].to_pylist()
    return any(len(text) > 300 or (len(text.rstrip("0")) > 15 and int(text) > LARGEST_EXACT) for text in long)


def _as_words(tally: Tally, options: ReadOptions, verbatim: bool = False) -> ColumnRecipe:
    markers = set() if verbatim else MARKERS - set(options.keep_markers)
    if tally.among(["+"]).any():
        markers -= {"-", "--", "---"}
    present, as_written = (
        tally.filled & ~tally.among({*markers, *options.missing}),
        verbatim or options.keep_spellings,
    )
    # A column with this many different words is nearly always labels, so its spellings are not merged.
    if present.sum() > MAX_TERMS:
        return ColumnRecipe("text", as_written=as_written)
    texts = tally.written.filter(present).to_pylist()
    levels = texts if as_written else merge_spellings(texts, tally.counts[present])
    return ColumnRecipe("text", levels=tuple(sorted(set(levels))), as_written=as_written)


def _with_date_orders(
    columns: dict[str, ColumnRecipe], survey: Survey, options: ReadOptions
) -> dict[str, ColumnRecipe]:
    """Settles whether the day comes first: by the column's own cells, its recipe, the others, or a guess."""
    tallies = {name: survey.columns[name] for name, column in columns.items() if column.kind == "date"}
    dates = {
        name: seen.dates for name, seen in tallies.items() if isinstance(seen, Tally) and seen.dates.has_order
    }
    evidence = sum(found.evidence for found in dates.values())
    guess = evidence > 0 if evidence else not all(found.monthly_if_month_first for found in dates.values())
    settled = {}
    for name, found in dates.items():
        column = columns[name]
        if options.day_first is not None or found.evidence:
            day_first = found.evidence > 0 if options.day_first is None else options.day_first
            is_overruled = options.day_first is None and column.day_first not in (None, day_first)
            remarks = ("other_date_order",) if is_overruled else column.remarks
            settled[name] = replace(column, day_first=day_first, remarks=remarks)
        elif column.day_first is None:
            remark = "day_first" if guess else "month_first"
            settled[name] = replace(column, day_first=guess, remarks=(*column.remarks, remark))
    return settled
