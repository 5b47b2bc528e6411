"""A column of words as categories, with the spellings of one word brought together."""

import unicodedata

import numpy as np
import pandas as pd
import pyarrow as pa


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


def merge_spellings(texts: list[str], counts: np.ndarray) -> tuple[list[str], list[list[str]]]:
    """Each text's level, which is its word's most frequent spelling, and the groups that were merged."""
    texts = [unicodedata.normalize("NFC", text) for text in texts]  # macOS writes é as two characters
    words = list(map(_word, texts))
    if len(set(words)) == len(words):
        return [text.strip() for text in texts], []
    groups: dict[str, list[str]] = {}
    for at in sorted(range(len(texts)), key=lambda at: (-counts[at], texts[at])):
        groups.setdefault(words[at], []).append(texts[at])
    return [groups[word][0].strip() for word in words], [
        group for group in groups.values() if len(set(group)) > 1
    ]


def categorical(levels: list[str] | pa.Array, present: np.ndarray, codes: np.ndarray) -> pd.Categorical:
    """`codes` index a column's distinct cells, of which the `present` ones have these `levels`."""
    ranks, categories = pd.factorize(pd.array(levels, dtype="str"), sort=True)
    recoded = np.full(len(present), -1, dtype=np.int32)
    recoded[present] = ranks
    return pd.Categorical.from_codes(recoded[codes], dtype=pd.CategoricalDtype(categories), validate=False)
