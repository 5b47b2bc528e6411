"""One row that was typed in, as cells that a model can score."""

from contextlib import suppress
from typing import Any

import pandas as pd

from regression_core.analysis.model import Model

FIRST_DAY, LAST_DAY = "1700-01-01", "2200-01-01"


def typed_cells(model: Model, typed: dict[str, Any]) -> dict[str, Any]:
    """The typical row, with whatever was typed that this model can take."""
    cells = model.typical_row()
    for name in typed.keys() & cells.keys():
        value = typed[name]
        if isinstance(value, float) and model.levels(name):
            value = f"{value:.15g}"  # A link does not tell the level 2 from the number.
        if isinstance(cells[name], pd.Timestamp):
            with suppress(ValueError):
                cells[name] = pd.Timestamp(value) if FIRST_DAY <= str(value) <= LAST_DAY else cells[name]
        elif value in model.levels(name) or (isinstance(value, float) and not model.levels(name)):
            cells[name] = value
    return cells
