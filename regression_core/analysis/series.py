"""Columns that are the points of one curve, such as the wavelengths of a spectrum."""

import re
from dataclasses import dataclass

import numpy as np

from regression_core.design.columns import numbers_of
from regression_core.design.roles import Roles
from regression_core.once import once

FEWEST_COLUMNS = 12
SMOOTH = 0.7  # the usual correlation of neighbours. Columns x1, x2, … that are merely numbered have less.
_NUMBERED = re.compile(r"(\D*?)((?<![\w.])-)?(\d+(?:\.\d+)?)(.*)")


@dataclass(frozen=True)
class OrderedColumns:
    names: list[str]  # by ascending position
    positions: np.ndarray
    means: np.ndarray  # over the first training rows
    title: str  # what the names say besides their numbers, such as "NIR (nm)"


@once
def ordered_columns(roles: Roles) -> OrderedColumns | None:
    """The longest series among the table's columns, whether or not all of it is in use."""
    if roles.source.table.truth:
        return None  # A simulation's columns are only numbered, however much they are correlated.
    by_form: dict[tuple[str, str], dict[float, str]] = {}
    for name, kind in roles.kinds.items():
        if kind == "number" and name != roles.target and (parts := _NUMBERED.fullmatch(name)):
            by_form.setdefault((parts[1], parts[4]), {})[float((parts[2] or "") + parts[3])] = name
    form, found = max(by_form.items(), key=lambda item: len(item[1]), default=(("", ""), {}))
    if len(found) < FEWEST_COLUMNS:
        return None
    positions = np.array(sorted(found))
    names = [found[position] for position in positions.tolist()]
    values = np.ma.masked_invalid(numbers_of(roles.judged.iloc[:500], names))
    means = values.mean(axis=0).filled(np.nan)
    scores = ((values - means) / values.std(axis=0)).filled(0)
    if np.median((scores[:, 1:] * scores[:, :-1]).mean(axis=0)) < SMOOTH:
        return None
    stem, unit = (text.strip(" ._-()[]") for text in form)
    return OrderedColumns(names, positions, means, f"{stem} ({unit})" if stem and unit else stem or unit)
