"""Numbers as people write them: grouped, bracketed, with a currency or a unit, in either decimal mark."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_CURRENCY = r"(?:US|HK|NT|[RAC])?[$€£¥₹₩₽₺₫₪฿]|USD|EUR|GBP|CNY|RMB|JPY|CHF|INR"
# Both Python and Arrow (RE2) compile these patterns.
NUMBER = (
    rf"^'?(?P<before>[-+(]?) ?(?P<currency>{_CURRENCY}|) ?(?P<sign>[-+(]?)"
    r"(?P<digits>[0-9](?:[0-9.,' ]*[0-9])?\.?|[.,][0-9]+)(?P<exponent>[eE][-+]?[0-9]+|[dD][-+][0-9]+|)"
    r" ?(?P<unit>[^-+0-9 .,:;()\[/*†<>=~_#?][^-+0-9,:;()\[*†<>=~]{0,11}[23]?|)"
    r"(?P<after>[-)]?) ?(?:[*†]*|\([a-z]\)|\[[a-z0-9]\])$"
)
INFINITY = r"(?i)^[-+]?(?:inf|infinity|∞)$"
OTHER_MARK = {".": ",", ",": "."}
_SHARES = {"%": 100.0, "‰": 1000.0}
_MULTIPLES = {
    "万亿": 1e12,
    "亿": 1e8,
    "万": 1e4,
    "千": 1e3,
    "k": 1e3,
    "K": 1e3,
    "M": 1e6,
    "bn": 1e9,
}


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

    def __add__(self, other: "MarkVotes") -> "MarkVotes":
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
    values: np.ndarray  # NaN where unreadable
    unit: str = ""
    scaled: bool = False  # whether words such as 万 or k were multiplied out


def parse_numbers(texts: pa.Array, counts: np.ndarray, decimal: str) -> Numbers:
    """A column's distinct `plain_text` cells, of which there are `counts`."""
    values = plain_numbers(texts, decimal)
    infinite = matches(texts, INFINITY)
    values[infinite] = np.where(matches(texts.filter(infinite), "^-"), -np.inf, np.inf)
    rest = np.flatnonzero(np.isnan(values))
    parts = pc.extract_regex(texts.take(rest), NUMBER)
    rest, parts = rest[parts.is_valid().to_numpy(zero_copy_only=False)], parts.drop_null()
    if not len(rest):
        return Numbers(values)
    values[rest] = _signed_values(parts, decimal)
    labels = pc.binary_join_element_wise(parts.field("currency"), parts.field("unit"), "")
    labels = pc.utf8_trim_whitespace(labels).dictionary_encode()
    units = ["", *labels.dictionary.to_pylist()]
    unit_of = np.zeros(len(texts), dtype=np.intp)
    unit_of[rest] = labels.indices.to_numpy() + 1
    return _in_one_unit(values, counts * ~np.isnan(values), units, unit_of)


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


def _in_one_unit(values: np.ndarray, counts: np.ndarray, units: list[str], unit_of: np.ndarray) -> Numbers:
    """Cells in a unit other than the column's become NaN: 500 g must not be read as 500 kg."""
    cells = np.bincount(unit_of, counts, len(units))
    factors, bases = zip(*map(_without_multiple, units), strict=True)
    used = np.flatnonzero(cells)
    # One multiple throughout, as in 350万, is just the column's unit. Beside 5m or 2A, 3M is no million.
    lettered = any(bases[at].isascii() and bases[at].isalpha() for at in used)
    scaled = len({factors[at] for at in used}) > 1 and not lettered
    if scaled:
        values, units = values * np.array(factors)[unit_of], list(bases)
    tally: Counter[str] = Counter()
    for unit, count in zip(units, cells, strict=True):
        tally[unit] += count
    bare_count = tally.pop("", 0)
    main, main_count = tally.most_common(1)[0] if tally else ("", 0)
    # A letter after the odd number is more likely a typo than a unit.
    if not main_count or (main_count < bare_count and len(main) == 1 and main.isascii() and main.isalpha()):
        main = ""
    bare = np.array([not unit for unit in units])[unit_of]
    in_main = np.array([unit == main for unit in units])[unit_of]
    values = np.where(bare | in_main, values, np.nan)
    if main in _SHARES:
        # Beside 12%, a bare 15 lacks its sign, but a bare 0.15 is already a share.
        values[in_main | (bare & (np.abs(values[bare]) > 1).any())] /= _SHARES[main]
    return Numbers(values, main, scaled)


def _without_multiple(unit: str) -> tuple[float, str]:
    for word, factor in _MULTIPLES.items():
        if word.isascii() and unit.lstrip("$€£¥") == word:
            return factor, unit.removesuffix(word)
        if not word.isascii() and unit.lstrip("¥").startswith(word):
            return factor, unit.replace(word, "", 1)
    return 1.0, unit
