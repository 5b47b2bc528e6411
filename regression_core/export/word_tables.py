"""Word tables with three lines (三线表), as wide as the text and in the largest type that fits."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from docx.enum.text import WD_ALIGN_PARAGRAPH as Align
from docx.shared import Emu, Length, Pt

from regression_core.analysis.tables.table import TranslatedTable
from regression_core.export.typesetting import Column, columns_of, runs_of
from regression_core.export.word_styles import TEXT_WIDTH, add_run, element
from regression_core.figures.names import text_width

LONGEST_UNBROKEN = 30  # letters of a cell; longer text wraps
MOST_ROWS_KEPT_TOGETHER = 18
MOST_COLUMNS_AT_EASE = 10  # More than these are set closer together.
DIGIT_WIDTH = 0.62  # in ems: enough for the fonts that stand in where Times is missing


def add_grid(document: Any, rows: int, widths: Sequence[Length], margin_twips: int) -> Any:
    """A table without lines, of which no row is split between pages."""
    table = document.add_table(rows, len(widths))
    table.autofit = False
    margins = element("tblCellMar")
    margins.extend(element(side, w=margin_twips, type="dxa") for side in ("left", "right"))
    table._tbl.tblPr.insert_element_before(margins, "w:tblLook")
    for column, width in zip(table.columns, widths, strict=True):
        column.width = width
    for row in table._tbl.tr_lst:
        row.get_or_add_trPr().append(element("cantSplit"))
        for cell, width in zip(row.tc_lst, widths, strict=True):
            cell.width = width
            cell.tcPr.append(element("vAlign", val="center"))
    return table


def add_three_line_table(
    document: Any, source: TranslatedTable, style_id: str, lookalikes: frozenset[str]
) -> None:
    columns, count = columns_of(source), len(source.frame) + 1
    is_crowded = len(columns) > MOST_COLUMNS_AT_EASE
    widths, size = _layout(columns, 0 if is_crowded else 1.5)
    table = add_grid(document, count, widths, 20 if is_crowded else 60)._tbl
    borders = element("tblBorders")
    borders.extend([_rule("top", 12), _rule("bottom", 12)])
    table.tblPr.insert_element_before(borders, "w:tblLayout")
    rows = table.tr_lst
    rows[0].trPr.append(element("tblHeader"))
    for cell in rows[0].tc_lst:
        cell.tcPr.insert_element_before(under := element("tcBorders"), "w:vAlign")
        under.append(_rule("bottom", 6))
    for index, row in enumerate(rows):
        stays_with_next = min(index, count - 1 - index) < 3 or count <= MOST_ROWS_KEPT_TOGETHER
        for cell, column in zip(row.tc_lst, columns, strict=True):
            (paragraph,) = cell.p_lst
            look = element("pPr")
            look.extend([element("pStyle", val=style_id), element("keepNext", val=int(stays_with_next))])
            if column.is_numeric:
                look.jc_val = Align.RIGHT
            elif column is not columns[0]:
                look.ind_left = Pt(12)
            paragraph.append(look)
            # An empty cell is as high as its paragraph mark.
            look.append(mark := element("rPr"))
            mark.append(element("sz", val=round(2 * size.pt)))
            text = column.cells[index - 1] if index else column.heading
            for run in runs_of(text, frozenset() if column.is_numeric and index else lookalikes):
                add_run(paragraph, run, size)


def _rule(side: str, eighths_of_a_point: int) -> Any:
    return element(side, val="single", sz=eighths_of_a_point, space=0, color="000000")


def _layout(columns: list[Column], padding: float) -> tuple[list[Emu], Pt]:
    """Widths in proportion to what the columns hold, and the largest type in which no number breaks."""
    needs, wants = [], []
    for column in columns:
        longest = max(map(_width, column.cells), default=1)
        heading = max(min(text_width(word), 10) for word in column.heading.split() or [""])
        needs.append(max(longest if column.is_numeric else min(longest + 2, 15), heading) + padding)
        wants.append(max(min(longest, 2 * LONGEST_UNBROKEN) * 1.1, text_width(column.heading)) + 2.5)
    need, extra = np.array(needs), np.maximum(np.array(wants) - needs, 0.1)
    points = float(
        np.clip(np.floor(2 * TEXT_WIDTH.pt / DIGIT_WIDTH / need.sum()) / 2, 7, 9 if len(columns) > 6 else 10)
    )
    room = max(TEXT_WIDTH.pt / DIGIT_WIDTH / points - need.sum(), 0)
    widths = need + extra * min(room / extra.sum(), 1)
    return [Emu(int(width)) for width in widths / widths.sum() * TEXT_WIDTH], Pt(points)


def _width(cell: str) -> float:
    return sum(text_width(run.text) * (0.7 if run.raised else 1) for run in runs_of(cell))
