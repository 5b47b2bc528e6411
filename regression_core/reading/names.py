"""Column names: present, tidy and distinct."""

import re
import unicodedata
from collections.abc import Iterable

_LINE_BREAK = re.compile(r"\s*[\r\n]\s*")
_INVISIBLE = str.maketrans("", "", "\ufeff\u200b")


def tidy_name(name: object) -> str:
    text = "" if name is None else unicodedata.normalize("NFC", str(name))
    return text.strip() if text.isprintable() else _LINE_BREAK.sub(" ", text.translate(_INVISIBLE).strip())


def distinct_names(header: Iterable[object]) -> list[str]:
    """Blanks become V1, V2, ... by position, and repeats x_2, x_3, ..., never taking a name in use."""
    given = [tidy_name(name) for name in header]
    taken = set(given)
    copies: dict[str, int] = {}
    names = []
    for position, written in enumerate(given, 1):
        name = stem = written or f"V{position}"
        if not written or written in copies:
            while name in taken:
                copies[stem] = copies.get(stem, 1) + 1
                name = f"{stem}_{copies[stem]}"
            taken.add(name)
        else:
            copies[written] = 1
        names.append(name)
    return names
