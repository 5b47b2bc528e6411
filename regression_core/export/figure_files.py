"""The pair of figures for a paper, as a file."""

import io
import re
from dataclasses import dataclass

import matplotlib
from PIL import Image

from regression_core.analysis.findings import Findings
from regression_core.export.canvas import Canvas, drawing
from regression_core.export.figure_style import WIDTHS_MM, FigureStyle
from regression_core.export.pair import draw_pair, pair_note
from regression_core.locales import Translator, prose

DOTS_PER_INCH = 600  # Journals ask this of pictures that mix lines with shading.
MM_PER_INCH = 25.4
# An SVG holds no fonts. These are on most machines, and as wide as the one that the text was placed with.
SVG_FONTS = (
    "'Times New Roman', 'Liberation Serif', Times, STIXGeneral, "
    "SimSun, 'Songti SC', 'Noto Serif CJK SC', serif"
)


@dataclass(frozen=True)
class FigureFile:
    content: bytes
    caption: str  # The picture has no title, so this goes under it in the paper.
    key: str  # as the caption ends: what numbers stand for, if no font can write the names


def figure_file(
    found: Findings, t: Translator, style: FigureStyle, format_: str, dots_per_inch: int = DOTS_PER_INCH
) -> FigureFile:
    """`format_` is one of `FORMATS`, and the model must have a λ."""
    t = found.analysis.words(t)
    with drawing(t, WIDTHS_MM[style.columns] / MM_PER_INCH) as canvas:
        draw_pair(found, style, canvas)
        if format_ in ("svg", "pdf"):
            content = _svg(canvas) if format_ == "svg" else _pdf(canvas)
        else:
            content = _raster(canvas, format_, dots_per_inch, style.is_grey)
    key = t("export.figure_key", key="; ".join(canvas.key)) if canvas.key else ""
    return FigureFile(content, prose([t("export.pair_caption"), pair_note(found, t), key], t), key)


def _saved(canvas: Canvas, format_: str, **options: object) -> bytes:
    file = io.BytesIO()
    canvas.figure.savefig(file, format=format_, **options)  # type: ignore[arg-type]
    return file.getvalue()


def _svg(canvas: Canvas) -> bytes:
    # matplotlib has only global settings for this. Nobody else draws while a canvas is open.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "lambdascope"}):
        text = _saved(canvas, "svg", metadata={"Date": None}).decode()
    return re.sub(r'(<text [^>]*?font-family: )[^;"]*', rf"\1{SVG_FONTS}", text).encode()


def _pdf(canvas: Canvas) -> bytes:
    """Journals prefer TrueType, or 42. matplotlib would mislabel a font with other outlines as that."""
    with matplotlib.rc_context({"pdf.fonttype": 42 if canvas.uses_only_truetype() else 3}):
        return _saved(canvas, "pdf", metadata={"CreationDate": None})


def _raster(canvas: Canvas, format_: str, dots_per_inch: int, is_grey: bool) -> bytes:
    """It has no transparency, which publishers' checks refuse."""
    picture = Image.open(io.BytesIO(_saved(canvas, "tiff", dpi=dots_per_inch)))
    file, packing = io.BytesIO(), {"compression": "tiff_lzw"} if format_ == "tiff" else {}
    picture.convert("L" if is_grey else "RGB").save(file, format_, dpi=(dots_per_inch,) * 2, **packing)
    return file.getvalue()
