"""An empty A4 document with a thesis's styles: Times New Roman, and 宋体 and 黑体 for Chinese."""

from datetime import UTC, datetime
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH as Align
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Length, Mm, Pt

from regression_core.export.typesetting import Run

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
    "Formula": (11, 2, 3, Align.CENTER, False),
    "Caption": (10.5, 8, 4, Align.CENTER, True),
    "Figure": (11, 6, 0, Align.CENTER, False),
    "Table Text": (10, 1.5, 1.5, Align.LEFT, False),
    "Note": (9, 3, 10, Align.LEFT, False),
    "Bibliography": (10.5, 0, 4, Align.LEFT, False),
    "Footer": (9, 0, 0, Align.CENTER, False),
}
_RUNNING_TEXT = ("Body Text", "List Bullet")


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
        spacing.keep_together, spacing.widow_control = is_heading or name in ("Note", "Bibliography"), True
        if name == "Bibliography":
            spacing.left_indent, spacing.first_line_indent = Pt(24), Pt(-24)
        if is_chinese and name in _RUNNING_TEXT:
            style.font.size = Pt(12)
            spacing.line_spacing = Pt(20)
        if is_chinese and name == "Body Text":
            spacing.first_line_indent = Pt(24)
    add_field(page.footer.paragraphs[0]._p, "PAGE", Run("1"))
    _drop_leftovers(document)
    for mode in document.settings.element.xpath(".//w:compatSetting[@w:name='compatibilityMode']"):
        mode.set(qn("w:val"), "15")
    properties = document.core_properties
    properties.author = properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)
    return document


def element(tag: str, **attributes: Any) -> Any:
    return OxmlElement(f"w:{tag}", {qn(f"w:{name}"): str(value) for name, value in attributes.items()})


def add_run(paragraph: Any, run: Run, size: Length | None = None) -> None:
    _add_part(paragraph, _literal("t", run.text), run, size)


def add_field(paragraph: Any, instruction: str, shown: Run) -> None:
    """`shown` is its value until Word updates it. Every part has its look, which then survives an update."""
    begin, separate, end = (element("fldChar", fldCharType=kind) for kind in ("begin", "separate", "end"))
    for part in (begin, _literal("instrText", f" {instruction} "), separate, _literal("t", shown.text), end):
        _add_part(paragraph, part, shown)


def _add_part(paragraph: Any, part: Any, like: Run, size: Length | None = None) -> None:
    run, look = element("r"), element("rPr")
    if like.italic:
        look.append(element("i"))
    if size:
        look.append(element("sz", val=round(2 * size.pt)))
    if like.raised:
        look.append(element("vertAlign", val="superscript"))
    run.extend([look, part] if len(look) else [part])
    paragraph.append(run)


def _literal(tag: str, text: str) -> Any:
    made = element(tag)
    made.text = text
    made.set(qn("xml:space"), "preserve")
    return made


def _drop_leftovers(document: Any) -> None:
    """The template has a picture of another page, and a second set of styles that would contradict ours."""
    for relations in (document.part.rels, document.part.package.rels):
        for name, relation in list(relations.items()):
            if relation.reltype == RELATIONSHIP_TYPE.THUMBNAIL or "stylesWithEffects" in relation.reltype:
                del relations[name]
