"""A table in parts that Dask visits, on this machine or on a cluster. The rows are never all in memory."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial, reduce
from hashlib import sha256
from typing import Any

import pandas as pd

from regression_core.design.blocks import Outcome
from regression_core.design.columns import add_counts, count_levels, kinds_of
from regression_core.design.part_files import Habits, Part, find_parts, read_part
from regression_core.design.source import Job, Source
from regression_core.errors import InputError
from regression_core.locales import Message
from regression_core.notices import Notice
from regression_core.parallel import one_blas_thread
from regression_core.progress import StepProgress, silent
from regression_core.reading import ReadOptions, Table, table_from_frame
from regression_core.reading.levels import merge_spellings
from regression_core.reading.options import DETECT

try:
    import dask
except ImportError:
    raise InputError("parts.needs_dask") from None

ROWS_IN_HEAD = 5000
MOST_BATCHES = 10  # Each batch ends with news of progress, and a wait for its slowest task.
SMALLEST_BATCH = 32
MERGED_AT_ONCE = 8
SECONDS_TO_CONNECT = 10

# A loader turns a partition's number and the columns wanted into a delayed `Table`.
Load = Callable[[int, Sequence[str]], Any]
Found = tuple[Any, dict[str, Notice]]


class Parts(Source):
    def __init__(
        self,
        name: str,
        first: Table,
        partitions: int,
        load: Load,
        options: ReadOptions = DETECT,
        client: Any = None,
    ) -> None:
        self.name, self.partitions, self.options, self.detected = name, partitions, options, first.detected
        self.head = first.frame.iloc[:ROWS_IN_HEAD].copy()
        self.notices: tuple[Notice, ...] = ()
        self.load, self._client = load, client

    def map(
        self,
        job: Job[Outcome],
        columns: Sequence[str],
        on_share: StepProgress = silent,
        only: int | None = None,
    ) -> Iterator[Outcome]:
        for tasks in self._batches(job, columns, on_share, only):
            yield from self._compute(tasks)

    def reduce(
        self,
        job: Job[Outcome],
        combine: Callable[[Outcome, Outcome], Outcome],
        columns: Sequence[str],
        on_share: StepProgress = silent,
    ) -> Outcome:
        """The outcomes are merged on the workers, as a tree, so that little travels back."""
        totals = []
        for tasks in self._batches(job, columns, on_share):
            while len(tasks) > 1:
                starts = range(0, len(tasks), MERGED_AT_ONCE)
                tasks = [dask.delayed(_merged)(combine, *tasks[at : at + MERGED_AT_ONCE]) for at in starts]
            totals += self._compute(tasks)
        return reduce(combine, totals)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_client": None}  # A connection cannot be pickled, so a copy runs locally.

    def digest(self) -> str:
        digests = self.map(lambda frame, _: Table(frame).digest, list(self.head.columns))
        return sha256("".join(digests).encode()).hexdigest()

    def _batches(
        self, job: Job, columns: Sequence[str], on_share: StepProgress, only: int | None = None
    ) -> Iterator[list]:
        indices = range(self.partitions) if only is None else [only]
        size, columns = max(-(-len(indices) // MOST_BATCHES), SMALLEST_BATCH), list(dict.fromkeys(columns))
        for start in range(0, len(indices), size):
            on_share(start / len(indices))
            sent_once = dask.delayed(partial(_run, job))
            yield [
                dask.delayed(_call)(sent_once, self.load(index, columns), index)
                for index in indices[start : start + size]
            ]

    def _compute(self, tasks: list) -> list:
        with one_blas_thread():
            found = dask.compute(*tasks, scheduler=self._client)
        # One notice of each kind is kept, from the first part that raised it.
        notices = {_kind(notice): notice for notice in self.notices}
        for _, more in found:
            notices |= {code: notice for code, notice in more.items() if code not in notices}
        self.notices = tuple(notices.values())
        return [outcome for outcome, _ in found]


def from_dask(frame: Any) -> Parts:
    tables = [dask.delayed(table_from_frame)(partition) for partition in frame.to_delayed()]
    heads = (dask.delayed(_head_of)(table).compute() for table in tables)
    first = next((head for head in heads if len(head.frame)), None) or table_from_frame(frame._meta)
    return Parts("", first, len(tables), partial(_delayed_partition, tables))


def open_parts(pattern: str, options: ReadOptions = DETECT, scheduler: str | None = None) -> Parts:
    """Files that match a pattern, or all in a folder. A cluster's workers must see them at the same paths."""
    parts = find_parts(pattern)
    first = read_part(parts[0], options)
    habits = Habits.of(first, options)
    source = Parts(
        pattern.replace("\\", "/").rsplit("/", 1)[-1],
        first,
        len(parts),
        partial(_delayed_part, parts, habits),
        options,
        _connect(scheduler),
    )
    del first
    text = [
        name
        for name, kind in kinds_of(source.head).items()
        if kind == "text" and 2 * source.head[name].nunique() <= len(source.head)
    ]
    if text and not options.keep_spellings:
        spellings = _spellings(source, text)
        source.load = partial(_delayed_part, parts, replace(habits, spellings=spellings))
        if spellings:
            message = Message("parts.spellings_merged", names=list(spellings))
            source.notices = (*source.notices, Notice(message))
    return source


def _delayed_partition(tables: list, index: int, columns: Sequence[str]) -> Any:
    return tables[index]


def _delayed_part(parts: list[Part], habits: Habits, index: int, columns: Sequence[str]) -> Any:
    return dask.delayed(partial(habits.read, parts[index], columns))()


def _spellings(source: Parts, names: list[str]) -> dict[str, dict[str, str]]:
    """Which spelling of a level wins is settled over all parts, as it would be in one file."""

    def count(frame: pd.DataFrame, partition: int) -> list[pd.Series]:
        return [count_levels(frame[name], slice(None)) for name in names]

    spellings = {}
    for name, *found in zip(names, *source.map(count, names), strict=True):
        counts = add_counts(found)
        levels, _ = merge_spellings(counts.index.tolist(), counts.to_numpy())
        if changed := {old: new for old, new in zip(counts.index, levels, strict=True) if old != new}:
            spellings[name] = changed
    return spellings


def _connect(address: str | None) -> Any:
    if address is None:
        return None
    from distributed import Client

    try:
        return Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError):
        raise InputError("parts.no_scheduler", address=address) from None


def _head_of(table: Table) -> Table:
    return replace(table, frame=table.frame.iloc[:ROWS_IN_HEAD])


def _call(function: Callable[..., Found], *arguments: Any) -> Found:
    return function(*arguments)


def _run(job: Job, table: Table, partition: int) -> Found:
    notices = {
        notice.code: replace(notice, message=Message("parts.in_part", name=table.name, notice=notice.message))
        for notice in table.notices
    }
    return job(table.frame, partition), notices


def _merged(combine: Callable[[Any, Any], Any], *found: Found) -> Found:
    notices = {code: notice for _, more in reversed(found) for code, notice in more.items()}
    return reduce(combine, (outcome for outcome, _ in found)), notices


def _kind(notice: Notice) -> str:
    return notice.message.values.get("notice", notice.message).key.split(".", 1)[1]
