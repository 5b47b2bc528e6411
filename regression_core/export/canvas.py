"""One matplotlib figure for paper. It touches no global settings, so that visitors can draw at once."""

import io
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from regression_core.export.typesetting import legible
from regression_core.figures.axes import shorten_apart
from regression_core.locales import Translator
from regression_core.locales.numbers import format_number

WIDTH_INCHES, DOTS_PER_INCH, POINTS = 6.2, 250, 9
LONGEST_NAME = 26
# The first comes with matplotlib and matches Times. Of the Chinese ones, the first installed is used.
LATIN_FONTS = ("STIXGeneral", "DejaVu Sans")
CHINESE_FONTS = (
    "SimSun", "Songti SC", "Noto Serif CJK SC", "Source Han Serif SC", "Microsoft YaHei", "SimHei",
    "PingFang SC", "Hiragino Sans GB", "Noto Sans CJK SC", "WenQuanYi Zen Hei", "WenQuanYi Micro Hei",
    "Noto Serif CJK JP", "Noto Sans CJK JP", "Droid Sans Fallback",
)  # fmt: skip
_DRAWING = threading.Lock()  # matplotlib's font caches are shared


@dataclass(frozen=True)
class Drawing:
    png: bytes
    key: list[str]  # what the numbers in the legend stand for, where the fonts lack a name's letters


def drawn(draw: Callable[["Canvas"], None], t: Translator) -> Drawing:
    with _DRAWING:
        canvas, file = Canvas(t), io.BytesIO()
        draw(canvas)
        canvas.figure.savefig(file, format="png", dpi=DOTS_PER_INCH)
    return Drawing(file.getvalue(), canvas.key)


class Canvas:
    """`language` is the report's. `t` is that, or English if no font can write it."""

    def __init__(self, t: Translator) -> None:
        installed = set(font_manager.get_font_names())
        self._fonts = [*LATIN_FONTS, *[name for name in CHINESE_FONTS if name in installed][:1]]
        self._text: dict[str, Any] = {"fontfamily": self._fonts, "fontsize": POINTS, "parse_math": False}
        self.language = t
        self.t = t if self._can_write(t("diagnose.k_axis")) else Translator(family=t.family)
        self.figure = Figure(layout="constrained")
        self.key: list[str] = []

    def panels(self, columns: int = 1, rows: int = 1, *, height: float) -> list[Any]:
        self.figure.set_size_inches(WIDTH_INCHES, height)
        panels = list(self.figure.subplots(rows, columns, squeeze=False).flat)
        for axes, letter in zip(panels, "abcd", strict=False):
            axes.spines[["top", "right"]].set_visible(False)
            axes.tick_params(which="both", direction="in", labelsize=POINTS, labelfontfamily=LATIN_FONTS[0])
            if len(panels) > 1:
                axes.set_title(f"({letter})", loc="left", **self._text)
        return panels

    def label(self, axes: Any, across: str, up: str, log: str = "") -> None:
        axes.set_xlabel(across, **self._text)
        axes.set_ylabel(up, **self._text)
        for name, axis in (("x", axes.xaxis), ("y", axes.yaxis)):
            if name in log:
                axes.set(**{f"{name}scale": "log"})
                axis.set_minor_formatter(NullFormatter())
            else:
                axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
            axis.set_major_formatter(FuncFormatter(_tick))

    def legend(self, entries: list[tuple[Any, str]]) -> None:
        lines, names = zip(*entries, strict=True)
        labels = shorten_apart([legible(name) for name in names], LONGEST_NAME)
        if not self._can_write("".join(labels)):
            labels = [str(number) for number in range(1, len(names) + 1)]
            self.key = [f"{label}: {name}" for label, name in zip(labels, names, strict=True)]
        legend = self.figure.legend(
            lines, [""] * len(lines), loc="outside right center", frameon=False,
            fontsize=POINTS, handlelength=2.6, labelspacing=0.35,
        )  # fmt: skip
        # The texts are set afterwards, since a legend hides an entry that starts with an underscore.
        for text, label in zip(legend.get_texts(), labels, strict=True):
            text.set(text=label, **self._text)

    def _can_write(self, text: str) -> bool:
        paths = (font_manager.findfont(font_manager.FontProperties(family=[name])) for name in self._fonts)
        fonts = [font_manager.get_font(path) for path in paths]
        return all(any(font.get_char_index(ord(letter)) for font in fonts) for letter in set(text))


def _tick(value: float, position: int | None) -> str:
    return format_number(float(value), 7)
