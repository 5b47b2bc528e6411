"""A table in parts that Dask visits, on this machine or on a cluster. The rows are never all in memory."""

import re
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import partial, reduce
from hashlib import sha256
from typing import Any

import numpy as np
import pandas as pd

from regression_core.design.cluster import compute, connect
from regression_core.design.columns import joined_rows
from regression_core.design.source import ROWS_IN_HEAD, Job, Source
from regression_core.errors import InputError
from regression_core.locales import Message
from regression_core.notices import Notice
from regression_core.parallel import one_blas_thread
from regression_core.progress import StepProgress, silent
from regression_core.reading import ReadOptions, Table, table_from_frame
from regression_core.reading.encodings import candidates_for
from regression_core.reading.options import DETECT
from regression_core.reading.parts import SettledParts, find_parts, settle_parts

try:
    import dask
except ImportError:
    raise InputError("parts.needs_dask") from None

MOST_BATCHES = 10  # Each batch ends with news of progress, and a wait for its slowest task.
SMALLEST_BATCH = 32
MERGED_AT_ONCE = 8

# A loader turns a partition's number and the columns wanted into a delayed `Table`.
Load = Callable[[int, Sequence[str]], Any]
Found = tuple[Any, dict[str, Notice]]


class Parts(Source):
    def __init__(
        self, name: str, partitions: int, load: Load, columns: list[str], client: Any = None
    ) -> None:
        self.partitions, self.load, self._client = partitions, load, client
        self.notices, self.options, self.known_spans = (), DETECT, dict[str, tuple[float, float]]()
        heads: list[Table] = []
        while len(heads) < partitions and sum(len(head.frame) for head in heads) < ROWS_IN_HEAD:
            heads += compute([dask.delayed(_head_of)(load(len(heads), columns))], client)
        heads = [head for head in heads if len(head.frame)] or heads
        self.head = joined_rows([head.frame for head in heads]).iloc[:ROWS_IN_HEAD].reset_index(drop=True)
        self.table = replace(heads[0], frame=self.head, name=name)

    def map[Outcome](
        self,
        job: Job[Outcome],
        columns: Sequence[str],
        on_share: StepProgress = silent,
        only: int | None = None,
    ) -> Iterator[Outcome]:
        for tasks in self._batches(job, columns, on_share, only):
            yield from self._compute(tasks)

    def reduce[Outcome](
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

    def spans(self, names: Sequence[str]) -> np.ndarray:
        """Those that settling the recipe has found are not looked for again."""
        unknown = [name for name in names if name not in self.known_spans]
        found = dict(zip(unknown, super().spans(unknown), strict=True)) if unknown else {}
        return np.array([self.known_spans.get(name, found.get(name)) for name in names])

    def amended(self, amend: Callable[[pd.DataFrame], pd.DataFrame], needs: Sequence[str]) -> Source:
        other = copy(self)
        other.load, other.head, other._client = (
            partial(_delayed_amended, self.load, amend, needs),
            amend(self.head),
            self._client,
        )
        other.known_spans, other._once = {}, {}  # type: ignore[attr-defined]
        return other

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
            found = compute(tasks, self._client)
        # One notice of each kind is kept, from the first part that raised it.
        notices = {_kind(notice): notice for notice in self.notices}
        for _, more in found:
            notices |= {code: notice for code, notice in more.items() if code not in notices}
        self.notices = tuple(notices.values())
        return [outcome for outcome, _ in found]


def from_dask(frame: Any) -> Parts:
    tables = [dask.delayed(table_from_frame)(partition) for partition in frame.to_delayed()]
    return Parts("", len(tables), partial(_delayed_partition, tables), [])


def open_parts(
    pattern: str, options: ReadOptions = DETECT, scheduler: str | None = None, language: str = "en"
) -> Parts:
    """Files that match a pattern, or all in a folder. A cluster's workers must see them at the same paths."""
    parts, client = find_parts(pattern), connect(scheduler)

    def visit(job: Callable[[Any], Any], items: Sequence[Any]) -> Iterator[Any]:
        for start in range(0, len(items), SMALLEST_BATCH):
            batch = items[start : start + SMALLEST_BATCH]
            yield from compute([dask.delayed(partial(job, item))() for item in batch], client)

    settled, name = (
        settle_parts(parts, options, candidates_for(language), visit),
        re.split(r"[/\\]", pattern.rstrip("/"))[-1],
    )
    source = Parts(
        name, len(settled.parts), partial(_delayed_part, settled), list(settled.recipe.columns), client
    )
    source.notices, source.options = settled.notices, options
    source.known_spans = {
        name: span for name, span in settled.spans.items() if not settled.recipe.columns[name].codes
    }
    return source


def _delayed_partition(tables: list, index: int, columns: Sequence[str]) -> Any:
    return tables[index]


def _delayed_part(settled: SettledParts, index: int, columns: Sequence[str]) -> Any:
    # The task is given its own part alone, since it may be sent to a worker.
    return dask.delayed(partial(replace(settled, parts=[]).read, settled.parts[index], columns))()


def _delayed_amended(
    load: Load, amend: Callable, needs: Sequence[str], index: int, columns: Sequence[str]
) -> Any:
    return dask.delayed(lambda table: replace(table, frame=amend(table.frame)))(
        load(index, [*columns, *needs])
    )


def _head_of(table: Table) -> Table:
    return replace(table, frame=table.frame.iloc[:ROWS_IN_HEAD].copy())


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
