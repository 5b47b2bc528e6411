"""The rows under the header, as every format hands them on."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa

from regression_core.notices import Notice
from regression_core.reading.layout import Layout
from regression_core.reading.numbers import MarkVotes
from regression_core.reading.recipe import Recipe


@dataclass(frozen=True)
class Body:
    """Columns of plain numbers are already parsed. Text is fetched only for the cells that need it.

    Columns are known by their position in `layout.header`.
    """

    layout: Layout
    recipe: Recipe  # what is known of it so far, with the decimal mark by which `numbers` were parsed
    numbers: np.ndarray  # (len(number_columns), rows); later stages edit it in place
    number_columns: list[int]
    odd: dict[int, np.ndarray]  # the rows of a number column whose cell is neither a number nor blank
    texts: Callable[[list[int]], dict[int, pa.ChunkedArray]]
    cells: Callable[[list[int]], dict[int, Any]]  # whole columns, as the file has them
    rows: Callable[[list[int]], list[list[str]]] | None  # None if every row is known to be data
    ready: dict[int, Any] = field(default_factory=dict)  # other columns that the format itself types
    votes: MarkVotes = field(default_factory=MarkVotes)
    markers: frozenset[str] = frozenset()  # already taken as missing in `numbers`
    too_long: list[int] = field(default_factory=list)  # rows with more cells than there are columns
    too_short: list[int] = field(default_factory=list)
    notices: tuple[Notice, ...] = ()
    sheets: tuple[str, ...] = ()

    @property
    def height(self) -> int:
        return self.numbers.shape[1]

    @property
    def text_columns(self) -> list[int]:
        return sorted(set(range(len(self.layout.header))) - set(self.number_columns) - set(self.ready))
