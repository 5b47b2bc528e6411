"""A typed table, with what was decided while reading it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256

import numpy as np
import pandas as pd

from regression_core.notices import Notice
from regression_core.reading.recipe import PLAIN, Recipe


@dataclass(frozen=True, eq=False)
class Table:
    """A typed table with what was decided while reading it, as `load_table` gives it.

    Attributes
    ----------
    frame : DataFrame
        It has a RangeIndex, distinct names, and only float64, category and datetime64 columns.
    recipe : Recipe
        All that was decided about the file.
    name : str
    notices : tuple of Notice

    Examples
    --------
    >>> rc.load_table(b"a,b\\n1,x\\n2,y\\n").frame.dtypes.astype(str).tolist()
    ['float64', 'category']
    """

    frame: pd.DataFrame
    name: str = ""
    notices: tuple[Notice, ...] = ()
    recipe: Recipe = field(default_factory=Recipe)
    sheets: tuple[str, ...] = ()
    markers: tuple[str, ...] = ()  # the texts that were taken as missing
    rows_set_aside: tuple[str, ...] = ()  # the first few, shortened
    rows_set_aside_count: int = 0
    strange_units: dict[str, pd.Series] = field(default_factory=dict)  # for each column, by row
    truth: dict[str, float] = field(default_factory=dict)  # of a simulated y: the coefficients that are not 0

    @cached_property
    def digest(self) -> str:
        """A hash that changes with any cell, name or decision, and needs no copy of the file."""
        columns = {
            name: one for name, one in self.recipe.columns.items() if one is not PLAIN and one != PLAIN
        }
        decided = replace(self.recipe, columns=columns), self.notices
        digest = sha256(repr((self.frame.columns.tolist(), len(self.frame), decided)).encode())
        for _, column in self.frame.items():
            if isinstance(column.dtype, pd.CategoricalDtype):
                digest.update(repr(column.cat.categories.tolist()).encode())
                column = column.cat.codes
            digest.update(np.ascontiguousarray(column.to_numpy()).view(np.uint8).data)
        return digest.hexdigest()
