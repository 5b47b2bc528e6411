"""All visible text. The key `area.name` is entry `name` of `<language>/<area>.toml`.

An entry is a `str.format` template, or a table `{ one = ..., other = ... }` chosen by the value `count`.
"""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from regression_core.locales.numbers import format_number

LANGUAGES = {"en": "English", "zh": "中文"}
MOST_NAMES_LISTED = 8


@cache
def catalogue(language: str, area: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / language / f"{area}.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True, init=False)
class Message:
    """Text whose language is chosen later, by whoever shows it."""

    key: str
    values: dict[str, Any]

    def __init__(self, key: str, /, **values: Any) -> None:
        object.__setattr__(self, "key", key)
        object.__setattr__(self, "values", values)

    def __str__(self) -> str:
        return Translator()(self)


@dataclass(frozen=True)
class Translator:
    """`t("area.name", count=3)` or `t(message)` gives plain text: whoever shows it escapes it.

    Floats get four significant digits, integers thousands separators, and lists are joined.
    """

    language: str = "en"
    family: str = "gaussian"  # Another family's entries, in `<language>/families/`, replace the usual ones.

    def __call__(self, key: str | Message, /, **values: Any) -> str:
        if isinstance(key, Message):
            return self(key.key, **key.values)
        area, name = key.split(".", 1)
        own = {} if self.family == "gaussian" else catalogue(self.language, f"families/{self.family}")
        template = own.get(area, {}).get(name) or catalogue(self.language, area)[name]
        if isinstance(template, dict):
            template = template["one" if values["count"] == 1 else "other"]
        if not values:
            return template
        return template.format_map({name: self._spell(value) for name, value in values.items()})

    def _spell(self, value: Any) -> str:
        if isinstance(value, Message):
            return self(value)
        if isinstance(value, list | tuple):
            names = self("common.list_separator").join(map(self._spell, value[:MOST_NAMES_LISTED]))
            left_out = len(value) - MOST_NAMES_LISTED
            return self("common.and_more", names=names, count=left_out) if left_out > 0 else names
        if isinstance(value, float):
            return format_number(value)
        if hasattr(value, "__index__"):
            return f"{value:,}"
        return str(value)


def prose(sentences: Iterable[str | Message | None], t: Translator) -> str:
    """Joins sentences as the language does, passing over those that are empty."""
    texts = (t(sentence) if isinstance(sentence, Message) else sentence for sentence in sentences)
    return t("common.between_sentences").join(filter(None, texts))
