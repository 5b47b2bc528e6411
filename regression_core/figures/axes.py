"""Plotly axes that hold still while a scene moves. Titles and names are plain text."""

import re
from collections.abc import Sequence
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from regression_core.figures.names import shorten, shorten_apart
from regression_core.figures.theme import safe

LONGEST_TITLE = 44


def axis(title: str, *values: ArrayLike, pad: float = 0.05, **layout: Any) -> dict[str, Any]:
    """A linear axis that spans all of `values`. Without any, it fits whatever is drawn."""
    described: dict[str, Any] = {"type": "linear", "title": {"text": safe(shorten(title, LONGEST_TITLE))}}
    described |= ({"range": span(*values, pad=pad)} if values else {}) | layout
    if max(map(abs, described.get("range", [1]))) < 1e-2:
        described.setdefault("exponentformat", "e")  # 20k reads well, but 20μ does not
    return described


def log_axis(title: str, values: ArrayLike, pad: float = 0.0, **layout: Any) -> dict[str, Any]:
    """A logarithmic axis with plain tick labels."""
    low, high = span(np.log10(values), pad=pad)
    # Plotly labels only whole powers of ten once ticks are more than 0.7 of one apart.
    ticks = int(np.clip((high - low) / 0.72, 4, 7))
    labels = {"tickformat": "~s" if high > 5 and low > 0 else ",~g", "nticks": ticks, "tickangle": 0}
    return axis(title, type="log", range=[low, high]) | labels | layout


def date_axis(title: str, dates: np.ndarray) -> tuple[np.ndarray, dict[str, Any]]:
    """The dates in years, since the player draws numbers, and an axis that labels them as dates."""

    def in_years(times: np.ndarray) -> np.ndarray:
        return 1970 + (times.astype("M8[s]") - np.datetime64(0, "s")) / np.timedelta64(1, "D") / 365.2425

    known = dates[~np.isnat(dates)]
    ticks = known
    # The coarsest unit that gives three ticks is taken.
    for unit in "YMDhm" if len(known) else ():
        first, last = (end.astype(f"M8[{unit}]") for end in (known.min(), known.max()))
        count = int((last - first).astype(int))
        ticks = first + np.arange(count > 0, count + 1, count // 4 + 1).astype(f"m8[{unit}]")
        if count >= 3:
            break
    labels = [re.sub(r"T(\d\d)$", r"T\1:00", str(tick)).replace("T", "<br>") for tick in ticks]
    years = in_years(dates)
    return years, axis(title, years, tickvals=in_years(ticks).tolist(), ticktext=labels)


def names_axis(names: Sequence[str], **layout: Any) -> dict[str, Any]:
    """A vertical axis with `names` at 0, 1, 2… from the top."""
    return {
        "type": "linear",
        "range": [len(names) - 0.4, -0.6],
        "tickvals": list(range(len(names))),
        "ticktext": [safe(name) for name in shorten_apart(names)],
        "tickfont": {"color": "ink"},
        "showgrid": False,
        "fixedrange": True,
    } | layout


def span(*values: ArrayLike, pad: float = 0.05) -> list[float]:
    """The range of all finite values, widened by `pad` of itself at each end."""
    joined = np.concatenate([np.ravel(part) for part in values])
    finite = joined[np.isfinite(joined)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
    room = (high - low) * pad if high > low else abs(high) / 2 or 1.0
    return [low - room, high + room]


def normal_scores(ranks: np.ndarray, count: int) -> np.ndarray:
    """Where a Q–Q plot puts the values of these ranks, from 0, among `count`."""
    return np.array([NormalDist().inv_cdf((rank + 0.5) / count) for rank in ranks.tolist()])
