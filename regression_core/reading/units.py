"""What is written around a number: a multiplier, a sign, a flag or a unit.

Only multipliers have a meaning that we know. What any other mark means is left for the fit to find.
"""

import re
from collections.abc import Collection
from typing import NamedTuple

SHARES = {"%": 0.01, "‰": 0.001}
_WORDS = {
    "万亿": 1e12, "千万": 1e7, "百万": 1e6, "亿": 1e8, "万": 1e4, "千": 1e3, "億": 1e8, "萬": 1e4,
    "thousand": 1e3, "million": 1e6, "mn": 1e6, "billion": 1e9, "bn": 1e9,
    "lakh": 1e5, "lakhs": 1e5, "lac": 1e5, "lacs": 1e5, "crore": 1e7, "crores": 1e7, "cr": 1e7,
}  # fmt: skip
# A letter can be a unit too (5 m, 2 L, 300 K), so it multiplies only in a column that suggests it.
_LETTERS = {"k": 1e3, "K": 1e3, "M": 1e6}
_DOUBTFUL_LETTERS = {"m": 1e6, "B": 1e9, "L": 1e5}
FACTORS = SHARES | _WORDS | _LETTERS | _DOUBTFUL_LETTERS
SURE_MULTIPLIERS = (*SHARES, *_WORDS)
USUAL_MULTIPLIERS = (*SURE_MULTIPLIERS, *_LETTERS)

# Statistical offices put these letters after a number: p for provisional, e for estimated, and so on.
_FLAG = re.compile(r" [bcdefnprsuz]{1,3}")
_PLURAL = re.compile(r"(?<=[a-z]{2})s$")
_OPEN_ENDED = ("以上", "以下", "左右")


class Affix(NamedTuple):
    """All but the digits of a cell, as it is written."""

    sign: str = ""  # such as < or +
    currency: str = ""
    suffix: str = ""  # with the space before it, if there is one


class Meaning(NamedTuple):
    factor: float | None  # None where no multiplier is written
    unit: str
    sign: str  # a sign or a flag, which says nothing about the number's size


def meaning_of(affix: Affix, multipliers: Collection[str], column_unit: str = "") -> Meaning:
    """`column_unit` tells letters that are a flag from letters that are a unit."""
    sign, suffix = affix.sign, affix.suffix
    if suffix.endswith(_OPEN_ENDED):
        sign, suffix = sign + suffix[-2:], suffix[:-2]
    if not column_unit and is_flag(suffix):
        sign, suffix = sign + suffix.strip(), ""
    factor, unit = _without_multiplier(suffix.strip(), multipliers)
    if factor and unit == "元" and not column_unit:
        unit = ""  # 500万 is an amount of money, whether or not it says so.
    # A currency among bare numbers is no second unit, but the first, which most cells leave out.
    if affix.currency and not unit and not column_unit:
        return Meaning(factor, "", sign + affix.currency)
    return Meaning(factor, affix.currency + unit, sign)


def literal_meaning(affix: Affix, multipliers: Collection[str], column_unit: str = "") -> Meaning:
    """For a saved model of version 1, to which all but a multiplier is a unit."""
    factor, unit = _without_multiplier(affix.suffix.strip(), multipliers)
    return Meaning(factor, affix.currency + unit, affix.sign)


def multiplier_word(scale: float, is_chinese: bool) -> str:
    words = (word for word, factor in _WORDS.items() if factor == scale and word.isascii() != is_chinese)
    return "" if scale == 1 else next(words, f"×{scale:,.0f}")


def is_flag(suffix: str) -> bool:
    return bool(_FLAG.fullmatch(suffix))


def unit_key(unit: str) -> str:
    """What the spellings of one unit share. Case is kept where it tells milli from mega."""
    key = unit.replace(".", "").replace(" ", "")
    return key if len(key) < 2 or (len(key) == 2 and key[0] in "mM") else _PLURAL.sub("", key.casefold())


def multipliers_for(affixes: Collection[Affix]) -> tuple[str, ...]:
    """The words that multiply in a column with these affixes. Beside 5m or 2A, 3M is no million."""
    suffixes = {affix.suffix.strip() for affix in affixes if not is_flag(affix.suffix)}
    left = {_without_multiplier(suffix, USUAL_MULTIPLIERS)[1] for suffix in suffixes}
    lettered = {unit for unit in left if unit.isascii() and unit.isalpha()}
    counts_money = any(affix.currency for affix in affixes) or suffixes - left - {"M"}
    if lettered and lettered <= _DOUBTFUL_LETTERS.keys() and counts_money:
        return tuple(FACTORS)
    return SURE_MULTIPLIERS if lettered else USUAL_MULTIPLIERS


def _without_multiplier(suffix: str, multipliers: Collection[str]) -> tuple[float | None, str]:
    first, _, rest = suffix.partition(" ")
    word = first if len(first) == 1 else first.lower().rstrip(".")
    if word in multipliers:
        return FACTORS[word], rest
    # Chinese has no space between a multiplier and its unit.
    word = next((word for word in multipliers if not word.isascii() and suffix.startswith(word)), "")
    return FACTORS.get(word), suffix.removeprefix(word)
