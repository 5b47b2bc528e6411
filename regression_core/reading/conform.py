"""Reading more rows as an earlier table was read: a few rows cannot show a column's type by themselves."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from regression_core.reading.cells import MARKERS
from regression_core.reading.options import ReadOptions
from regression_core.reading.table import Table

_DTYPE_KINDS = {"text": "O", "number": "f", "date": "M"}


def read_like(
    read: Callable[[ReadOptions], Table],
    options: ReadOptions,
    kinds: Mapping[str, str],
    levels: Collection[str],
    day_first: bool | None,
) -> tuple[Table, ReadOptions]:
    """The table with these `kinds` of column, and the options that gave it. `levels` are never markers.

    Spellings are left apart, for the caller to match with the earlier table's.
    """
    options = replace(options, keep_spellings=True)
    table = read(options)
    wanted = {name.casefold(): kind for name, kind in kinds.items()} | dict(kinds)
    imposed: dict[str, list[str]] = {kind: [] for kind in _DTYPE_KINDS}
    for name, dtype in zip(table.frame.columns.tolist(), table.frame.dtypes.tolist(), strict=True):
        kind = wanted.get(name) or wanted.get(name.casefold())
        if kind is not None and dtype.kind != _DTYPE_KINDS[kind]:
            imposed[kind].append(name)
    is_ambiguous = any(notice.code in ("day_first", "month_first") for notice in table.notices)
    typed = replace(
        options,
        text_columns=(*options.text_columns, *imposed["text"]),
        number_columns=(*options.number_columns, *imposed["number"]),
        date_columns=(*options.date_columns, *imposed["date"]),
        # Imposed text is read as written, markers and all.
        missing=(*options.missing, *sorted(MARKERS.difference(levels) if imposed["text"] else ())),
        day_first=day_first if is_ambiguous else options.day_first,
    )
    return table if typed == options else read(typed), typed
