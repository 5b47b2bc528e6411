"""A column of words as categories, with the spellings of one word brought together."""

import re
import unicodedata
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa

from regression_core.reading.recipe import ColumnRecipe


def _word(text: str) -> str:
    """What the spellings of one level share. In a code, such as Aa or mW, case carries meaning."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("\u200b", "").replace("\ufeff", "")
    text = " ".join(text.split())
    if text.endswith((".", "。")) and text[:-1].replace(" ", "").isalpha():
        text = text[:-1]
    lower = text.lower()
    ordinary = " " in text or text in (lower, text.upper(), text.title(), text.capitalize())
    is_word = lower in ("no", "ok") or (len(text) > 2 and len(set(lower)) > 1)
    return lower if ordinary and is_word else text


def merge_spellings(texts: list[str], counts: np.ndarray) -> list[str]:
    """The levels among these texts: the most frequent spelling of each word."""
    texts = [unicodedata.normalize("NFC", text) for text in texts]  # macOS writes é as two characters.
    commonest_last = sorted(zip(-counts, texts, strict=True), reverse=True)
    return list({_word(text): text.strip() for _, text in commonest_last}.values())


def match_levels(texts: list[str], column: ColumnRecipe) -> list[str]:
    """Each text's level: itself, or the same word, or the same number, as when a spreadsheet makes 02 into 2.

    A text that has none stays as it is.
    """
    levels, as_written = column.levels, column.as_written
    known, by_word = set(levels), {} if as_written else {_word(level): level for level in levels}
    by_number: dict[Decimal | None, list[str]] = {}
    for level in () if column.is_version_1 else levels:
        by_number.setdefault(_number(level), []).append(level)
    by_number.pop(None, None)

    def match(text: str) -> str:
        same_number = by_number.get(_number(text), [])
        return by_word.get(_word(text)) or (same_number[0] if len(same_number) == 1 else text)

    return [
        text if text in known else match(text) for text in (texts if as_written else map(str.strip, texts))
    ]


def _number(text: str) -> Decimal | None:
    return Decimal(text) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", text) else None


def levels_of(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Each row's code (−1 for a blank) and the text of each code, for a column of any kind."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.array.codes, column.array.categories
    codes, values = pd.factorize(column)
    if column.dtype.kind == "f":
        return codes, pd.Index([np.format_float_positional(value + 0.0, trim="-") for value in values], str)
    return codes, pd.Index(values).strftime("%Y-%m-%d %H:%M:%S").str.removesuffix(" 00:00:00")


def categorical(levels: list[str] | pa.Array, present: np.ndarray, codes: np.ndarray) -> pd.Categorical:
    """`codes` index a column's distinct cells, of which the `present` ones have these `levels`."""
    ranks, categories = pd.factorize(pd.array(levels, dtype="str"), sort=True)
    recoded = np.full(len(present), -1, dtype=np.int32)
    recoded[present] = ranks
    return pd.Categorical.from_codes(recoded[codes], dtype=pd.CategoricalDtype(categories), validate=False)
