"""How a DataFrame from `read_table` remembers its recipe, through the user's own work on it."""

from dataclasses import replace
from hashlib import sha256
from typing import Any

import pandas as pd

from regression_core.reading.options import ReadOptions
from regression_core.reading.recipe import PLAIN, Recipe


class Provenance(str):
    """pandas copies a frame's `attrs` at every step and writes them into Parquet files, as JSON.

    So this is a short text to pandas, is never copied, and takes no cell of the table into any file.
    """

    recipe: Recipe
    file: tuple[bytes, ReadOptions, pd.DataFrame] | None  # the bytes, and how and as what they were read

    def __new__(cls, recipe: Recipe, file: Any = None) -> Provenance:
        columns = {
            name: replace(one, levels=()) if one.levels else one for name, one in recipe.columns.items()
        }
        unusual = {name: one for name, one in columns.items() if one is not PLAIN}
        # Frames whose recipes differ get different texts, so pandas drops both when it joins them.
        digest = sha256(repr((recipe.decimal, recipe.missing, unusual)).encode()).hexdigest()
        self = super().__new__(cls, digest[:16])
        self.recipe, self.file = replace(recipe, columns=columns), file
        return self

    def __deepcopy__(self, memo: dict) -> Provenance:
        return self

    def __reduce__(self) -> tuple:
        return Provenance, (self.recipe,)


def provenance_of(frame: pd.DataFrame) -> Provenance | None:
    found = frame.attrs.get("recipe")
    return found if isinstance(found, Provenance) else None
