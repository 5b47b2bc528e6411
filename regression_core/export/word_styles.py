"""An empty A4 document with a thesis's styles: Times New Roman, and 宋体 and 黑体 for Chinese."""

from datetime import UTC, datetime
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH as Align
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt

TEXT_WIDTH = Mm(160)
LATIN, SONG, HEI = "Times New Roman", "宋体", "黑体"
# Size, space before and after, alignment, and whether it is a heading of some kind.
_STYLES = {
    "Normal": (11, 0, 0, Align.LEFT, False),
    "Title": (18, 0, 6, Align.CENTER, True),
    "Subtitle": (10.5, 0, 14, Align.CENTER, False),
    "Heading 1": (14, 16, 8, Align.LEFT, True),
    "Body Text": (11, 0, 6, Align.JUSTIFY, False),
    "List Bullet": (11, 0, 4, Align.LEFT, False),
    "Formula": (11, 2, 8, Align.CENTER, False),
    "Caption": (10.5, 8, 4, Align.CENTER, True),
    "Figure": (11, 6, 0, Align.CENTER, False),
    "Table Text": (10, 1.5, 1.5, Align.LEFT, False),
    "Note": (9, 3, 10, Align.LEFT, False),
    "Footer": (9, 0, 0, Align.CENTER, False),
}
_RUNNING_TEXT = ("Body Text", "List Bullet", "Formula")


def blank_document(language: str) -> Any:
    document, is_chinese = docx.Document(), language == "zh"
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(25)
    for name, (size, before, after, alignment, is_heading) in _STYLES.items():
        styles = document.styles
        style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        # The template's colours, rules and theme fonts would override ours.
        for inherited in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:contextualSpacing"):
            inherited.getparent().remove(inherited)
        style.font.name, style.font.size, style.font.bold = LATIN, Pt(size), is_heading and not is_chinese
        style.element.rPr.rFonts.set(qn("w:eastAsia"), HEI if is_heading else SONG)
        style.element.rPr.append(element("lang", val="en-GB", eastAsia="zh-CN"))
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after, spacing.alignment = Pt(before), Pt(after), alignment
        spacing.line_spacing = 1.2 if name in _RUNNING_TEXT else 1.0
        spacing.keep_with_next = is_heading or name == "Figure"
        if is_chinese and name in _RUNNING_TEXT:
            style.font.size = Pt(12)
            spacing.line_spacing = Pt(20)
        if is_chinese and name == "Body Text":
            spacing.first_line_indent = Pt(24)
    add_field(page.footer.paragraphs[0], "PAGE", "1")
    for mode in document.settings.element.xpath(".//w:compatSetting[@w:name='compatibilityMode']"):
        mode.set(qn("w:val"), "15")
    properties = document.core_properties
    properties.author = properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)
    return document


def element(tag: str, **attributes: Any) -> Any:
    return OxmlElement(f"w:{tag}", {qn(f"w:{name}"): str(value) for name, value in attributes.items()})


def rule(side: str, eighths_of_a_point: int) -> Any:
    return element(side, val="single", sz=eighths_of_a_point, space=0, color="000000")


def add_field(paragraph: Any, instruction: str, shown: str) -> None:
    field = element("fldSimple", instr=instruction)
    field.append(paragraph.add_run(shown)._r)
    paragraph._p.append(field)
