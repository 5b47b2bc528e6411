"""Shortening names to fit a chart, so that they can still be told apart."""

import re
from collections import Counter
from collections.abc import Sequence
from os.path import commonprefix
from unicodedata import east_asian_width

LONGEST_NAME = 20
LONGEST_BRIEF_NAME = 13  # where there is little room
LEAST_ROOM_FOR_COLUMN = 6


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
    least = min(LEAST_ROOM_FOR_COLUMN, 2 * width // 5)
    for place, (column, levels) in enumerate(by_column.items()):
        room = width - 1 - min(text_width(column), least)
        fits = max(map(text_width, levels)) <= room
        short = shorten_apart(levels if fits else _without_shared_words(levels), room)
        left = max(width - 1 - max(map(text_width, short)), least)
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
        return ["…" * bool(code[1]) + code[2] + "…" * bool(code[3])] if code and len(code[2]) > 2 else texts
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
