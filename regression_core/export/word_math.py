"""MathML, as `equations.py` writes it, turned into Word's own equations (OMML)."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any
from xml.etree.ElementTree import Element as Math

from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from regression_core.export.word_styles import LATIN, SONG, element
from regression_core.figures.names import text_width

MATH_FONT = "Cambria Math"
# In ems, and on the wide side, since fonts differ.
LETTER_WIDTH, CAPITAL_WIDTH, OPERATOR_WIDTH = 0.56, 0.8, 1.15
# For each tag: Word's, and the names of its arguments.
_STRUCTURES = {
    "mfrac": ("f", ["num", "den"]),
    "msub": ("sSub", ["e", "sub"]),
    "msup": ("sSup", ["e", "sup"]),
    "msubsup": ("sSubSup", ["e", "sub", "sup"]),
}


def lines_of(pieces: Sequence[Math], ems: float) -> list[list[Math]]:
    """Word can break an equation by itself, but LibreOffice lets it run off the page."""
    lines: list[list[Math]] = [[]]
    room = ems
    for piece in pieces:
        if (width := _width(piece)) > room and lines[-1]:
            lines.append([])
            room = ems
        lines[-1].append(piece)
        room -= width
    return lines


def displayed(pieces: Sequence[Math], alignment: str) -> Any:
    """One line, to stand alone in a paragraph."""
    properties = _math("oMathParaPr", [_math("jc", val=alignment)])
    return _math("oMathPara", [properties, _argument("oMath", *pieces)])


def _width(node: Math) -> float:
    if node.tag == "mo":
        return OPERATOR_WIDTH
    text = node.text or ""
    capitals = sum(letter.isupper() for letter in text) * (CAPITAL_WIDTH - LETTER_WIDTH)
    return LETTER_WIDTH * text_width(text) + capitals + sum(map(_width, node))


def _converted(node: Math) -> Iterator[Any]:
    if node.tag == "mtext":
        # Within text, LibreOffice would print a backslash before a brace, and stop at a straight quote.
        for part in re.findall("[{}]|[^{}]+", (node.text or "").replace('"', "″")):
            yield _run(part, is_text=part not in "{}")
    elif node.text is not None:
        yield _run(node.text, is_text=False)
    elif node.tag in _STRUCTURES:
        tag, names = _STRUCTURES[node.tag]
        yield _math(tag, [_argument(name, part) for name, part in zip(names, node, strict=True)])
    elif node.tag == "mover":
        yield _math("acc", [_math("accPr", [_math("chr", val="\u0302")]), _argument("e", node[0])])
    elif node.get("class") == "fenced":
        opening, inside, closing = node
        ends = [_math("begChr", val=opening.text), _math("endChr", val=closing.text)]
        yield _math("d", [_math("dPr", ends), _argument("e", inside)])
    elif node.get("class") == "sum":
        (sign, index), summed = node
        look = [_math("chr", val=sign.text), _math("limLoc", val="undOvr"), _math("supHide", val="1")]
        parts = [_argument("sub", index), _argument("sup"), _argument("e", summed)]
        yield _math("nary", [_math("naryPr", look), *parts])
    else:
        for part in node:
            yield from _converted(part)


def _run(letters: str, is_text: bool) -> Any:
    """Text is marked as such, so that Word reads no mathematics into a column's name."""
    text = _math("t")
    text.text = letters
    text.set(qn("xml:space"), "preserve")
    font, look = LATIN if is_text else MATH_FONT, element("rPr")
    look.append(element("rFonts", ascii=font, hAnsi=font, eastAsia=SONG))
    return _math("r", [_math("rPr", [_math("nor")]), look, text] if is_text else [look, text])


def _argument(tag: str, *nodes: Math) -> Any:
    return _math(tag, (part for node in nodes for part in _converted(node)))


def _math(tag: str, children: Iterable[Any] = (), val: str | None = None) -> Any:
    made = OxmlElement(f"m:{tag}", {} if val is None else {qn("m:val"): val})
    made.extend(children)
    return made
