"""Rows that are visited a partition at a time, so that the same code serves memory and a cluster."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, reduce

import numpy as np
import pandas as pd

from regression_core.design.columns import numbers_of
from regression_core.notices import Notice
from regression_core.once import once
from regression_core.parallel import in_parallel
from regression_core.progress import StepProgress, silent
from regression_core.reading import ReadOptions, Table
from regression_core.reading.options import DETECT
from regression_core.reading.recipe import Kind, Recipe

# A job is given a partition's rows, typed as a `Table`'s are, and its number. It may run in another process.
type Job[Outcome] = Callable[[pd.DataFrame, int], Outcome]

CELLS_PER_PARTITION = 2**22
ROWS_IN_HEAD = 5000


class Source(ABC):
    table: Table  # the whole table or, if it is in parts, its first rows
    head: pd.DataFrame  # at least the first `ROWS_IN_HEAD` rows
    partitions: int
    notices: tuple[Notice, ...]
    options: ReadOptions

    @property
    def name(self) -> str:
        return self.table.name

    @property
    def recipe(self) -> Recipe:
        return self.table.recipe

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        """The file's own columns, without those that reading added for marks."""
        return {name: column.kind for name, column in self.recipe.columns.items()}

    def spans(self, names: Sequence[str]) -> np.ndarray:
        """The least and the greatest value of each of these columns of numbers, as (columns, 2)."""
        return self._spans(tuple(names))

    @once
    def _spans(self, names: tuple[str, ...]) -> np.ndarray:
        def of(frame: pd.DataFrame, partition: int) -> np.ndarray:
            values = numbers_of(frame, names)
            return np.array(
                [-np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)]
            )

        return np.max(list(self.map(of, names)), axis=0).T * [-1, 1]

    @abstractmethod
    def amended(self, amend: Callable[[pd.DataFrame], pd.DataFrame], needs: Sequence[str]) -> Source:
        """The same rows, each partition's after `amend`, which is always given the columns it `needs`."""

    @abstractmethod
    def map[Outcome](
        self,
        job: Job[Outcome],
        columns: Sequence[str],
        on_share: StepProgress = silent,
        only: int | None = None,
    ) -> Iterator[Outcome]:
        """Runs `job` on every partition in order, or on `only` one. It is given at least these columns."""

    def reduce[Outcome](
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
        self.table, self.notices, self.options = table, table.notices, options
        frame = table.frame
        self._length = max(CELLS_PER_PARTITION // max(frame.shape[1], 16), 8 * frame.shape[1])
        self.partitions = max(-(-len(frame) // self._length), 1)
        self.head = self._partition(0)

    def map[Outcome](
        self,
        job: Job[Outcome],
        columns: Sequence[str],
        on_share: StepProgress = silent,
        only: int | None = None,
    ) -> Iterator[Outcome]:
        indices = range(self.partitions) if only is None else [only]
        return in_parallel(lambda index: job(self._partition(index), index), indices, on_share=on_share)

    def amended(self, amend: Callable[[pd.DataFrame], pd.DataFrame], needs: Sequence[str]) -> Source:
        return InMemory(replace(self.table, frame=amend(self.table.frame)), self.options)

    def digest(self) -> str:
        return self.table.digest

    def _partition(self, index: int) -> pd.DataFrame:
        frame = self.table.frame
        return (
            frame if self.partitions == 1 else frame.iloc[index * self._length : (index + 1) * self._length]
        )
