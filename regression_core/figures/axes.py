"""Plotly axes that hold still while a scene moves. Titles and names are plain text."""

import re
from collections import Counter
from collections.abc import Sequence
from os.path import commonprefix
from statistics import NormalDist
from typing import Any
from unicodedata import east_asian_width

import numpy as np
from numpy.typing import ArrayLike

from regression_core.figures.theme import safe

LONGEST_TITLE = 44
LONGEST_NAME = 20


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


def text_width(text: str) -> int:
    """The width in Latin letters, of which a Chinese character takes two."""
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text)


def shorten(text: str, width: int = LONGEST_NAME) -> str:
    """Drops the middle, since dummies of one column differ only at their ends."""
    if text_width(text) <= width:
        return text
    kept = min(width - 1, len(text))
    while text_width(short := f"{text[: kept - kept // 2]}…{text[len(text) - kept // 2 :]}") > width:
        kept -= 1
    return short


def shorten_apart(names: Sequence[str], width: int = LONGEST_NAME) -> list[str]:
    """Names that are shown together. Where two would look alike, each keeps what tells it from the other."""
    short = [shorten(name, width) for name in names]
    uses = Counter(dict(zip(names, short, strict=True)).values())
    for index, name in enumerate(names):
        if name != short[index] and uses[short[index]] > 1:
            short[index] = _distinctive(name, [other for other in names if other != name], width)
    # Names that differ in several far-apart places can still meet, and are then numbered.
    for text in set(short):
        alike = [index for index, one in enumerate(short) if one == text]
        for number, index in enumerate(alike if len({names[index] for index in alike}) > 1 else [], 1):
            short[index] = f"{shorten(text, width - 3)} #{number}"
    return short


def _distinctive(name: str, others: list[str], width: int) -> str:
    """A little of the start, then on from the word in which the name leaves its nearest neighbour."""
    parting = max(len(commonprefix([name, other])) for other in others)  # noqa: RUF071
    word = re.search(rf"[A-Za-z0-9]{{0,{width // 3}}}$", name[:parting])
    head, rest = _start_of(name, width // 4), name[word.start() if word else parting :]
    room = width - text_width(head) - 1
    return f"{head}…{rest if text_width(rest) <= room else _start_of(rest, room - 1) + '…'}"


def _start_of(text: str, width: int) -> str:
    text = text[:width]
    while text_width(text) > width:
        text = text[:-1]
    return text
