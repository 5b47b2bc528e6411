"""The report as a Word document, set as a thesis is: three-line tables (三线表), captions and equations."""

import io
import re
import zlib
from collections.abc import Collection, Iterable
from itertools import count
from typing import Any

from docx.enum.text import WD_ALIGN_PARAGRAPH as Align
from docx.shared import Emu, Inches, Mm, Pt

from regression_core.analysis.findings import Findings
from regression_core.analysis.tables.table import TranslatedTable
from regression_core.export.canvas import WIDTH_INCHES, drawn
from regression_core.export.content import describe
from regression_core.export.document import Equation, Figure, Points, Report
from regression_core.export.numbering import Block, Citation, Label, NumberedSection, Paragraph, numbered
from regression_core.export.typesetting import Run, legible, runs_of
from regression_core.export.word_math import displayed, lines_of
from regression_core.export.word_styles import (
    TEXT_WIDTH,
    add_field,
    add_run,
    blank_document,
    element,
)
from regression_core.export.word_tables import add_grid, add_three_line_table
from regression_core.locales import Translator, prose

NUMBER_WIDTH, HANGING = Mm(11), Pt(18)  # of an equation's number, and of its later lines
_EQUALS = re.compile(r"(?<=[λKr]) = (?=[−\d])")  # no line breaks there
# LibreOffice takes a Chinese list of Latin names for one word, unless it is shown where a line may break.
_LISTED = re.compile(r"(?<=[!-~]、)(?=[!-~])")


def word_report(found: Findings, t: Translator, sections: Collection[str] | None = None) -> bytes:
    """`sections` are some of `analysis.sections.SECTIONS`. By default they suit the model."""
    t = found.analysis.words(t)
    report = describe(found, t, sections)
    parts = numbered(report, t, on_paper=True)
    writer = _Writer(report, _stamp(parts), t)
    writer.document.core_properties.title = legible(report.title)[:255]
    writer.paragraph("Title", report.title)
    writer.paragraph("Subtitle", report.subtitle)
    for section in parts:
        writer.paragraph("Heading 1", section.heading)
        for block, following in zip(section.blocks, [*section.blocks[1:], None], strict=True):
            writer.write(block, following)
    file = io.BytesIO()
    writer.document.save(file)
    return file.getvalue()


def _stamp(sections: list[NumberedSection]) -> int:
    """With it, reports that say different things can go into one thesis without their bookmarks clashing."""
    text = [block for section in sections for block in section.blocks if isinstance(block, Paragraph)]
    return zlib.crc32(ascii(text).encode()) % 10**5


class _Writer:
    def __init__(self, report: Report, stamp: int, t: Translator) -> None:
        self.t, self.document, self.lookalikes = t, blank_document(t.language), report.lookalikes
        self.style_ids = {style.name: style.style_id for style in self.document.styles}
        self.bookmark_ids, self.stamp = count(), stamp

    def paragraph(self, style: str, text: str = "") -> Any:
        paragraph = self.document.add_paragraph()
        paragraph._p.style = self.style_ids[style]  # By name, it would search every style.
        self._text(paragraph, text)
        return paragraph

    def write(self, block: Block, following: Block | None) -> None:
        if isinstance(block, Paragraph):
            paragraph = self._prose(block)
            # Tables and figures are referred to by number, and may go over the page.
            if isinstance(following, Points) or isinstance(getattr(following, "content", None), Equation):
                paragraph.paragraph_format.keep_with_next = True
        elif isinstance(block, Points):
            for item in block.items:
                self.paragraph("List Bullet", item)
        elif isinstance(content := block.content, TranslatedTable):
            self._caption(block.label, content.title)
            add_three_line_table(self.document, content, self.style_ids["Table Text"], self.lookalikes)
            self._note(content.note)
        elif isinstance(content, Figure):
            self._figure(block.label, content)
        elif isinstance(content, Equation):
            self._equation(block.label, content)
        elif isinstance(content, list):
            self._reference(block.label, content)

    def _text(self, paragraph: Any, text: str) -> None:
        text = _LISTED.sub("\u200b", _EQUALS.sub("\u00a0=\u00a0", text))
        for run in runs_of(text, self.lookalikes):
            add_run(paragraph._p, run)

    def _prose(self, source: Paragraph) -> Any:
        paragraph = self.paragraph("Body Text")
        for part in source.parts:
            if isinstance(part, Citation):
                self._citation(paragraph, part)
            elif isinstance(part, Label):
                self._refer(paragraph, part, Run(str(part.number).join(part.around(self.t))))
            else:
                self._text(paragraph, part)
        return paragraph

    def _citation(self, paragraph: Any, citation: Citation) -> None:
        is_raised = self.t.language == "zh"  # as GB/T 7714 has it
        self._text(paragraph, "" if is_raised else "\u00a0")
        for part in citation.parts(self.t("report.range_dash")):
            if isinstance(part, Label):
                self._refer(paragraph, part, Run(str(part.number), is_raised))
            else:
                add_run(paragraph._p, Run(part, is_raised))

    def _refer(self, paragraph: Any, label: Label, shown: Run) -> None:
        add_field(paragraph._p, f"REF {self._bookmark(label)} \\h \\* MERGEFORMAT", shown)

    def _bookmark(self, label: Label) -> str:
        kind = ("table", "figure", "equation", "reference").index(label.kind)
        return f"_Ref{self.stamp:05}{kind}{label.number:03}"

    def _number(self, paragraph: Any, label: Label) -> None:
        """The number is a field, so that Word renumbers it when it is pasted into a longer document."""
        (before, after), bookmark = label.around(self.t), next(self.bookmark_ids)
        paragraph._p.append(element("bookmarkStart", id=bookmark, name=self._bookmark(label)))
        self._text(paragraph, before)
        sequence = self.t(f"report.label_{label.kind}")
        add_field(paragraph._p, f"SEQ {sequence} \\* ARABIC", Run(str(label.number)))
        self._text(paragraph, after)
        paragraph._p.append(element("bookmarkEnd", id=bookmark))

    def _caption(self, label: Label, text: str) -> None:
        caption = self.paragraph("Caption")
        self._number(caption, label)
        self._text(caption, f"\u2002{text}")

    def _note(self, text: str) -> None:
        self.paragraph("Note", self.t("report.note", text=text))

    def _figure(self, label: Label, figure: Figure) -> None:
        drawing = drawn(figure.draw, self.t)
        run = self.paragraph("Figure").add_run()
        picture = run.add_picture(io.BytesIO(drawing.png), width=Inches(WIDTH_INCHES))
        picture._inline.docPr.set("descr", figure.caption)
        self._caption(label, figure.caption)
        key = self.t("report.key", entries="; ".join(drawing.key)) if drawing.key else ""
        self._note(prose([figure.note, key], self.t))

    def _equation(self, label: Label, equation: Equation) -> None:
        """Beside other text Word would set it small, so it and its number have a cell each."""
        width = Emu(TEXT_WIDTH - NUMBER_WIDTH)
        ((body, number),) = (row.cells for row in add_grid(self.document, 1, [width, NUMBER_WIDTH], 0).rows)
        lines = lines_of(equation.pieces, (width - HANGING) / self.document.styles["Formula"].font.size)
        for place, line in enumerate(lines):
            paragraph = body.add_paragraph() if place else body.paragraphs[0]
            paragraph._p.style = self.style_ids["Formula"]
            paragraph._p.append(displayed(line, "center" if len(lines) == 1 else "left"))
            if len(lines) > 1:
                paragraph.alignment = Align.LEFT
                paragraph.paragraph_format.left_indent = HANGING if place else None
        paragraph.paragraph_format.space_after = Pt(8)
        (paragraph,) = number.paragraphs
        paragraph.paragraph_format.space_after = Pt(8)
        paragraph._p.style, paragraph.alignment = self.style_ids["Formula"], Align.RIGHT
        self._number(paragraph, label)

    def _reference(self, label: Label, runs: Iterable[Run]) -> None:
        paragraph = self.paragraph("Bibliography", "[")
        self._number(paragraph, label)
        paragraph.add_run("]\t")
        for run in runs:
            add_run(paragraph._p, run)
