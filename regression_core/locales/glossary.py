"""Statistical words with their one-line explanations, for the page and for the manual."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

from regression_core.locales import Translator, catalogue

# In a sentence these are seldom the statistic, so they count only as a whole heading or button.
_ONLY_ALONE = {"f", "k", "p", "t", "z", "min"}


@dataclass(frozen=True)
class Entry:
    spellings: tuple[str, ...]
    explanation: str


@cache
def entries(language: str) -> list[Entry]:
    texts = (
        Translator(language)(f"glossary.{name}").split(" | ") for name in catalogue(language, "glossary")
    )
    return [Entry(tuple(words.split(" / ")), explanation) for words, explanation in texts]


def patterns(language: str, columns: Collection[str] = ()) -> list[tuple[str, str]]:
    """Each word as a pattern that Python and browsers read alike, with its explanation. The longest is first.

    A word in the name of one of the user's `columns`, such as a firm's leverage, means something else there.
    """
    names = "\n".join(columns).lower()

    def is_taken(word: str) -> bool:
        # The plain search comes first, since it is much quicker on thousands of names.
        return word.lower() in names and bool(re.search(_pattern(word.lower()), names, re.MULTILINE))

    meanings = {word: entry.explanation for entry in entries(language) for word in entry.spellings}
    longest_first = sorted(meanings, key=len, reverse=True)
    return [(_pattern(word), meanings[word]) for word in longest_first if not is_taken(word)]


def explain(text: str, known: list[tuple[str, str]]) -> str | None:
    """The explanation of the longest of the `known` patterns that is in this text."""
    return next((meaning for pattern, meaning in known if re.search(pattern, text, re.IGNORECASE)), None)


def _pattern(word: str) -> str:
    escaped = re.sub(r"[.()]", r"\\\g<0>", word)
    return f"^{escaped}$" if word.lower() in _ONLY_ALONE else f"(?<![a-z]){escaped}s?(?![a-z])"
