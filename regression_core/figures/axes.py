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
LEAST_ROOM_FOR_COLUMN = 6
LONGEST_BRIEF_NAME = 13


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
    dummies = _shortened_dummies(names, width)
    short = [dummies.get(name) or shorten(name, width) for name in names]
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


def _shortened_dummies(names: Sequence[str], width: int) -> dict[str, str]:
    """Of `column=level`, the column gives way first, and then whatever all of its levels have in common."""
    by_column: dict[str, list[str]] = {}
    for column, _, level in (name.partition("=") for name in dict.fromkeys(names)):
        if column and level and width > 2 * LEAST_ROOM_FOR_COLUMN:
            by_column.setdefault(column, []).append(level)
    found: dict[str, str] = {}
    for place, (column, levels) in enumerate(by_column.items()):
        room = width - 1 - min(text_width(column), LEAST_ROOM_FOR_COLUMN)
        fits = max(map(text_width, levels)) <= room
        short = shorten_apart(levels if fits else _without_shared_words(levels), room)
        left = max(width - 1 - max(map(text_width, short)), LEAST_ROOM_FOR_COLUMN)
        head = _heads(list(by_column), left)[place]
        found |= {f"{column}={level}": f"{head}={one}" for level, one in zip(levels, short, strict=True)}
    return {name: short for name, short in found.items() if text_width(name) > width}


def _heads(columns: list[str], room: int) -> list[str]:
    """The columns' starts, if those tell them apart."""
    length = min(room - 1, LEAST_ROOM_FOR_COLUMN + 1)
    heads = [one if text_width(one) <= room else f"{_start_of(one, length).rstrip()}…" for one in columns]
    return heads if len(set(heads)) == len(heads) else shorten_apart(columns, room)


def _without_shared_words(texts: list[str]) -> list[str]:
    """The words with which all of them start or end become an ellipsis. Of a lone text, its code is kept."""
    if len(texts) == 1:
        code = re.fullmatch(r"(.*?)([A-Za-z]*\d+[A-Za-z]*)(\D*)", texts[0], re.DOTALL)
        return ["…" * bool(code[1]) + code[2] + "…" * bool(code[3])] if code else texts
    words = [re.findall(r"[A-Za-z0-9]+|.", text, re.DOTALL) for text in texts]
    spare = min(map(len, words)) - 1
    start = min(len(commonprefix(words)), spare)  # noqa: RUF071
    end = min(len(commonprefix([one[::-1] for one in words])), spare - start)  # noqa: RUF071
    return ["…" * (start > 0) + "".join(one[start : len(one) - end]) + "…" * (end > 0) for one in words]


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


def brief_names(names: Sequence[str], width: int = LONGEST_BRIEF_NAME) -> list[str]:
    """Names for where there is little room."""
    return shorten_apart(names, width)
