"""Numbers as people write them: grouped, bracketed, with a currency or a unit, in either decimal mark."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression_core.reading.units import Affix

LARGEST_EXACT = 2**53

_CURRENCY = r"(?:US|HK|NT|[RAC])?[$€£¥₹₩₽₺₫₪฿]|USD|EUR|GBP|CNY|RMB|JPY|CHF|INR|Rs\.?"
# Both Python and Arrow (RE2) compile these patterns.
NUMBER = (
    rf"^'?(?P<bound>[<>]=?|[≤≥~≈约]|) ?(?P<before>[-+(]?) ?(?P<currency>{_CURRENCY}|) ?(?P<sign>[-+(]?)"
    r"(?P<digits>[0-9](?:[0-9.,' ]*[0-9])?\.?|[.,][0-9]+)(?P<exponent>[eE][-+]?[0-9]+|[dD][-+][0-9]+|)"
    r"(?P<plus>\+?)(?P<unit> ?[^-+0-9 .,:;()\[/*†<>=~_#?][^-+0-9,:;()\[*†<>=~]{0,11}[23]?|) ?"
    r"(?P<after>[-)]?) ?(?P<flag>[*†]*|\+|\([a-z]\)|\[[a-z0-9]\])$"
)
INFINITY = r"(?i)^[-+]?(?:inf|infinity|∞)$"
OTHER_MARK = {".": ",", ",": "."}


def digits_pattern(decimal: str) -> str:
    group = OTHER_MARK[decimal]
    whole = rf"[0-9]*|[1-9][0-9]{{0,2}}(?:[{group}' ][0-9]{{3}})+|[1-9][0-9]?(?:,[0-9]{{2}})+,[0-9]{{3}}"
    whole = whole if decimal == "." else whole.rsplit("|", 1)[0]
    return rf"^(?:{whole})(?:[{decimal}][0-9]*)?$"


def matches(texts: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(texts, pattern).fill_null(False).to_numpy(zero_copy_only=False)


def plain_text(texts: pa.Array) -> pa.Array:
    """Trimmed, with ASCII for full-width forms, typographic dashes and unusual spaces."""
    if not pc.all(pc.string_is_ascii(texts), min_count=0).as_py():
        # Normalising alone would turn a footnote mark or a fraction into one more digit.
        texts = pc.replace_substring_regex(texts, r"([0-9])[⁰¹²³⁴-⁹¼-¾①-⑳]", r"\1?")
        texts = pc.utf8_normalize(texts, "NFKC")
        for pattern, plain in (("[−–‐‒]", "-"), ("’", "'"), ("[\u200b\u200e\u200f\ufeff]", "")):
            texts = pc.replace_substring_regex(texts, pattern, plain)
    return pc.utf8_trim_whitespace(texts)


@dataclass(frozen=True)
class MarkVotes:
    """How many cells are numbers under one decimal mark only, and one that is a number under both."""

    point: int = 0
    comma: int = 0
    ambiguous: str = ""

    def __add__(self, other: MarkVotes) -> MarkVotes:
        ambiguous = max(self.ambiguous, other.ambiguous, key=lambda text: ("," in text, bool(text)))
        return MarkVotes(self.point + other.point, self.comma + other.comma, ambiguous)

    @property
    def decisive(self) -> bool:
        return self.point != self.comma

    def winner(self, separator: str | None) -> str:
        if self.decisive:
            return "." if self.point > self.comma else ","
        # Semicolons are what spreadsheets write where the comma is the decimal mark.
        return "," if separator == ";" and "," in self.ambiguous else "."


def mark_votes(texts: pa.Array) -> MarkVotes:
    texts = plain_text(texts)
    digits = pc.extract_regex(texts.filter(matches(texts, "[.,][0-9]")), NUMBER).drop_null().field("digits")
    if not len(digits):
        return MarkVotes()
    point, comma = matches(digits, digits_pattern(".")), matches(digits, digits_pattern(","))
    both = digits.filter(point & comma)
    example = max(both[:1000].to_pylist(), key=lambda text: "," in text, default="")
    return MarkVotes(int((point & ~comma).sum()), int((comma & ~point).sum()), example)


def plain_numbers(texts: pa.Array, decimal: str) -> np.ndarray:
    """Cells of bare digits as floats, and NaN for the others."""
    bare = matches(texts, rf"^[-+]?(?:[0-9]+[{decimal}]?[0-9]*|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?$")
    values = np.full(len(texts), np.nan)
    values[bare] = pc.replace_substring(texts.filter(bare), ",", ".").cast(pa.float64()).to_numpy()
    return values


@dataclass(frozen=True)
class Numbers:
    """Cells, each split into its number and what is written around that."""

    values: np.ndarray  # NaN where a cell is no number
    affixes: list[Affix]  # The first is the empty one.
    affix_of: np.ndarray


def parse_numbers(texts: pa.Array, decimal: str) -> Numbers:
    """`texts` are `plain_text`."""
    values, affix_of = plain_numbers(texts, decimal), np.zeros(len(texts), np.intp)
    rest = np.flatnonzero(np.isnan(values))
    infinite = rest[matches(texts.take(rest), INFINITY)]
    values[infinite] = np.where(matches(texts.take(infinite), "^-"), -np.inf, np.inf)
    parts = pc.extract_regex(texts.take(rest), NUMBER)
    rest, parts = rest[parts.is_valid().to_numpy(zero_copy_only=False)], parts.drop_null()
    if not len(rest):
        return Numbers(values, [Affix()], affix_of)
    values[rest] = _signed_values(parts, decimal)
    signs = pc.binary_join_element_wise(*(parts.field(name) for name in ("bound", "plus", "flag")), "")
    joined = pc.binary_join_element_wise(
        signs, parts.field("currency"), pc.utf8_rtrim_whitespace(parts.field("unit")), "\0"
    )
    encoded = pa.concat_arrays([pa.array(["\0\0"]), joined]).dictionary_encode()
    affix_of[rest] = encoded.indices.to_numpy()[1:]
    return Numbers(values, [Affix(*text.split("\0", 2)) for text in encoded.dictionary.to_pylist()], affix_of)


def _signed_values(parts: pa.StructArray, decimal: str) -> np.ndarray:
    digits = parts.field("digits")
    valid = matches(digits, digits_pattern(decimal))
    for grouping in (OTHER_MARK[decimal], " ", "'"):
        digits = pc.replace_substring(digits, grouping, "")
    exponent = pc.replace_substring(pc.ascii_lower(parts.field("exponent")), "d", "e")
    values = plain_numbers(pc.binary_join_element_wise(digits, exponent, ""), decimal)
    signs = pc.binary_join_element_wise(parts.field("before"), parts.field("sign"), parts.field("after"), "")
    negative = matches(signs, r"^(?:-|\(\))$")
    valid = valid & (negative | matches(signs, r"^\+?$"))
    return np.where(valid, np.where(negative, -values, values), np.nan)
