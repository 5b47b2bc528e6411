"""The report as a Word document, set as a thesis is: three-line tables (三线表) and numbered captions."""

import io
import re
from collections import Counter
from typing import Any

import numpy as np
from docx.enum.text import WD_ALIGN_PARAGRAPH as Align
from docx.shared import Emu, Inches, Pt

from regression_core.analysis.findings import Findings
from regression_core.analysis.tables.table import TranslatedTable
from regression_core.export.canvas import WIDTH_INCHES, drawn
from regression_core.export.content import describe
from regression_core.export.document import Element, Figure, Formula, Points
from regression_core.export.typesetting import Column, columns_of, legible
from regression_core.export.word_styles import TEXT_WIDTH, add_field, blank_document, element, rule
from regression_core.figures.axes import text_width
from regression_core.locales import Translator, prose

LONGEST_UNBROKEN = 30  # letters of a cell; longer text wraps
MOST_ROWS_KEPT_TOGETHER = 18
DIGIT_WIDTH = 0.62  # in ems: enough for the fonts that stand in where Times is missing
_EQUALS = re.compile(r"(?<=[λK]) = (?=\d)")  # no line breaks there


def word_report(found: Findings, t: Translator) -> bytes:
    t = found.analysis.words(t)
    report, writer = describe(found, t), _Writer(t)
    writer.document.core_properties.title = legible(report.title)[:255]
    writer.paragraph(report.title, "Title")
    writer.paragraph(report.subtitle, "Subtitle")
    for number, section in enumerate(report.sections, 1):
        writer.paragraph(f"{number}\u2002{section.title}", "Heading 1")
        for content, following in zip(section.elements, [*section.elements[1:], None], strict=True):
            writer.write(content, leads_in=not isinstance(following, str | None))
    file = io.BytesIO()
    writer.document.save(file)
    return file.getvalue()


class _Writer:
    def __init__(self, t: Translator) -> None:
        self.t, self.document = t, blank_document(t.language)
        self.numbers: Counter[str] = Counter()
        self.style_ids = {style.name: style.style_id for style in self.document.styles}

    def paragraph(self, text: str, style: str) -> Any:
        return self.document.add_paragraph(_EQUALS.sub("\u00a0=\u00a0", legible(text)), style)

    def write(self, content: Element, leads_in: bool) -> None:
        if isinstance(content, str):
            self.paragraph(content, "Body Text").paragraph_format.keep_with_next = leads_in
        elif isinstance(content, Points):
            for item in content.items:
                self.paragraph(item, "List Bullet")
        elif isinstance(content, Formula):
            self.paragraph(content.text, "Formula")
        elif isinstance(content, TranslatedTable):
            self._table(content)
        else:
            for figure in content.figures:
                self._figure(figure)

    def _caption(self, kind: str, text: str) -> None:
        """The number is a field, so that Word renumbers it when it is pasted into a longer document."""
        self.numbers[kind] += 1
        label = self.t(f"report.label_{kind}")
        caption = self.paragraph(f"{label} ", "Caption")
        add_field(caption, f"SEQ {label} \\* ARABIC", str(self.numbers[kind]))
        caption.add_run(f"\u2002{legible(text)}")

    def _note(self, text: str) -> None:
        self.paragraph(self.t("report.note", text=text), "Note")

    def _figure(self, figure: Figure) -> None:
        drawing = drawn(figure.draw, self.t)
        run = self.paragraph("", "Figure").add_run()
        picture = run.add_picture(io.BytesIO(drawing.png), width=Inches(WIDTH_INCHES))
        picture._inline.docPr.set("descr", figure.caption)
        self._caption("figure", figure.caption)
        key = self.t("report.key", entries="; ".join(drawing.key)) if drawing.key else ""
        self._note(prose([figure.note, key], self.t))

    def _table(self, source: TranslatedTable) -> None:
        self._caption("table", source.title)
        columns = columns_of(source)
        count = len(source.frame) + 1
        table = self.document.add_table(count, len(columns))
        table.autofit = False
        borders = element("tblBorders")
        borders.extend([rule("top", 12), rule("bottom", 12)])
        margins = element("tblCellMar")
        margins.extend(element(side, w=60, type="dxa") for side in ("left", "right"))
        table._tbl.tblPr.insert_element_before(borders, "w:tblLayout")
        table._tbl.tblPr.insert_element_before(margins, "w:tblLook")
        widths, size = _layout(columns)
        for column, width in zip(table.columns, widths, strict=True):
            column.width = width
        for index, row in enumerate(table.rows):
            properties = row._tr.get_or_add_trPr()
            properties.extend(map(element, ["cantSplit", "tblHeader"] if index == 0 else ["cantSplit"]))
            for cell, column, width in zip(row.cells, columns, widths, strict=True):
                cell.width = width
                if index == 0:
                    cell._tc.get_or_add_tcPr().append(under := element("tcBorders"))
                    under.append(rule("bottom", 6))
                cell._tc.get_or_add_tcPr().append(element("vAlign", val="center"))
                (paragraph,) = cell.paragraphs
                paragraph._p.style = self.style_ids["Table Text"]  # By name, it would search every style.
                paragraph.add_run(
                    legible(column.cells[index - 1] if index else column.heading)
                ).font.size = size
                paragraph.alignment = Align.RIGHT if column.is_numeric else Align.LEFT
                is_near_an_end = min(index, count - 1 - index) < 3
                paragraph.paragraph_format.keep_with_next = is_near_an_end or count <= MOST_ROWS_KEPT_TOGETHER
                if not column.is_numeric and column is not columns[0]:
                    paragraph.paragraph_format.left_indent = Pt(12)
        self._note(source.note)


def _layout(columns: list[Column]) -> tuple[list[Emu], Pt]:
    """Widths in proportion to what the columns hold, and the largest type in which no number breaks."""
    needs, wants = [], []
    for column in columns:
        longest = max(map(text_width, column.cells), default=1)
        heading = max(min(text_width(word), 10) for word in column.heading.split())
        needs.append(max(longest if column.is_numeric else min(longest + 2, 15), heading) + 1.5)
        wants.append(max(min(longest, 2 * LONGEST_UNBROKEN) * 1.1, text_width(column.heading)) + 2.5)
    need, extra = np.array(needs), np.maximum(np.array(wants) - needs, 0.1)
    points = float(
        np.clip(np.floor(2 * TEXT_WIDTH.pt / DIGIT_WIDTH / need.sum()) / 2, 7, 9 if len(columns) > 6 else 10)
    )
    room = max(TEXT_WIDTH.pt / DIGIT_WIDTH / points - need.sum(), 0)
    widths = need + extra * min(room / extra.sum(), 1)
    return [Emu(int(width)) for width in widths / widths.sum() * TEXT_WIDTH], Pt(points)
