"""Ways to read what a report says."""

import re

from regression_core.export.document import Prose


def blocks(report):
    return [block for section in report.sections for block in section.elements]


def tables_in(report):
    return {block.name: block for block in blocks(report) if hasattr(block, "frame")}


def text_of(report):
    sentences = (
        one for block in blocks(report) for one in (block.sentences if isinstance(block, Prose) else [block])
    )
    return " ".join(text for one in sentences if isinstance(text := getattr(one, "text", one), str))


def numbers_in(equation):
    """The intercept and the coefficients."""
    texts = ("".join(piece.itertext()).partition("⋅")[0] for piece in equation.pieces[1:])
    return [float(re.sub("×10", "e", text).replace("−", "-").replace(",", "")) for text in texts]


def captioned(document):
    """A Word document's tables, without those that only hold an equation."""
    return [table for table in document.tables if not table._tbl.xpath(".//m:oMath")]
