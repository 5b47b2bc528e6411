"""Rows that are visited a partition at a time, so that the same code serves memory and a cluster."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import reduce

import pandas as pd

from regression_core.design.blocks import Outcome
from regression_core.notices import Notice
from regression_core.parallel import in_parallel
from regression_core.progress import StepProgress, silent
from regression_core.reading import Detected, ReadOptions, Table
from regression_core.reading.options import DETECT

# A job is given a partition's rows, typed as a `Table`'s are, and its number. It may run in another process.
Job = Callable[[pd.DataFrame, int], Outcome]

CELLS_PER_PARTITION = 2**22


class Source(ABC):
    name: str
    head: pd.DataFrame  # the first partition
    partitions: int
    notices: tuple[Notice, ...]
    options: ReadOptions
    detected: Detected

    @abstractmethod
    def map(
        self,
        job: Job[Outcome],
        columns: Sequence[str],
        on_share: StepProgress = silent,
        only: int | None = None,
    ) -> Iterator[Outcome]:
        """Runs `job` on every partition in order, or on `only` one. It is given at least these columns."""

    def reduce(
        self,
        job: Job[Outcome],
        combine: Callable[[Outcome, Outcome], Outcome],
        columns: Sequence[str],
        on_share: StepProgress = silent,
    ) -> Outcome:
        return reduce(combine, self.map(job, columns, on_share))

    @abstractmethod
    def digest(self) -> str: ...


class InMemory(Source):
    def __init__(self, table: Table, options: ReadOptions = DETECT) -> None:
        self.table, self.name, self.notices = table, table.name, table.notices
        self.options, self.detected = options, table.detected
        frame = table.frame
        self._length = max(CELLS_PER_PARTITION // max(frame.shape[1], 16), 8 * frame.shape[1])
        self.partitions = max(-(-len(frame) // self._length), 1)
        self.head = self._partition(0)

    def map(
        self,
        job: Job[Outcome],
        columns: Sequence[str],
        on_share: StepProgress = silent,
        only: int | None = None,
    ) -> Iterator[Outcome]:
        indices = range(self.partitions) if only is None else [only]
        return in_parallel(lambda index: job(self._partition(index), index), indices, on_share=on_share)

    def digest(self) -> str:
        return self.table.digest

    def _partition(self, index: int) -> pd.DataFrame:
        frame = self.table.frame
        return (
            frame if self.partitions == 1 else frame.iloc[index * self._length : (index + 1) * self._length]
        )
