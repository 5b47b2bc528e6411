"""One matplotlib figure for paper. Visitors take turns, since its caches and settings are shared."""

import io
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from matplotlib import font_manager
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import Formatter, MaxNLocator, NullFormatter

from regression_core.export.typesetting import legible
from regression_core.figures.names import shorten_apart
from regression_core.locales import Translator
from regression_core.locales.numbers import format_number

WIDTH_INCHES, DOTS_PER_INCH, POINTS = 6.2, 300, 9
LONGEST_NAME = 26
SMALLEST_PLAIN_TICK, LARGEST_PLAIN_TICK = 0.00099, 999_999
# The first comes with matplotlib and matches Times. Of the Chinese ones, the first installed is used.
LATIN_FONTS = ("STIXGeneral", "DejaVu Sans")
CHINESE_FONTS = (
    "SimSun", "Songti SC", "Noto Serif CJK SC", "Source Han Serif SC", "Microsoft YaHei", "SimHei",
    "PingFang SC", "Hiragino Sans GB", "Noto Sans CJK SC", "WenQuanYi Zen Hei", "WenQuanYi Micro Hei",
    "Noto Serif CJK JP", "Noto Sans CJK JP", "Droid Sans Fallback",
)  # fmt: skip
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_DRAWING = threading.Lock()
_TRUETYPE = (1, 0)  # the version of a font's maxp table, if its outlines are TrueType's


@dataclass(frozen=True)
class Drawing:
    png: bytes
    key: list[str]  # what the numbers in the legend stand for, where the fonts lack a name's letters


@contextmanager
def drawing(t: Translator, width: float = WIDTH_INCHES) -> Iterator[Canvas]:
    with _DRAWING:
        yield Canvas(t, width)


def drawn(draw: Callable[[Canvas], None], t: Translator) -> Drawing:
    file = io.BytesIO()
    with drawing(t) as canvas:
        draw(canvas)
        canvas.figure.savefig(file, format="png", dpi=DOTS_PER_INCH)
    return Drawing(file.getvalue(), canvas.key)


class Canvas:
    """`language` is the report's. `t` is that, or English if no font can write it. Sizes are in inches."""

    def __init__(self, t: Translator, width: float = WIDTH_INCHES) -> None:
        installed = set(font_manager.get_font_names())
        self._fonts = [*LATIN_FONTS, *[name for name in CHINESE_FONTS if name in installed][:1]]
        self.language, self.width, self.points = t, width, POINTS
        self.t = t if self._can_write(t("diagnose.k_axis")) else Translator(family=t.family)
        self.figure = Figure(layout="constrained")
        self.key: list[str] = []

    @property
    def text(self) -> dict[str, Any]:
        """The look of every text. None is read as mathematics, since it may be a user's."""
        return {"fontfamily": self._fonts, "fontsize": self.points, "parse_math": False}

    @staticmethod
    def number(value: float, digits: int) -> str:
        """An exponent is written as print has it: 8×10⁹."""
        text = format_number(value, digits)
        return _as_power(value, digits) if "e" in text else text

    def panels(
        self, columns: int = 1, rows: int = 1, *, height: float, letters: str = "", **grid: Any
    ) -> list[Any]:
        """Several are lettered (a), (b)…, or in their corners with these bold `letters`."""
        self.figure.set_size_inches(self.width, height)
        panels = list(self.figure.subplots(rows, columns, squeeze=False, **grid).flat)
        for axes, letter in zip(panels, letters or "abcd", strict=False):
            axes.spines[["top", "right"]].set_visible(False)
            axes.tick_params(which="both", direction="in", labelsize=self.points, labelfontfamily=LATIN_FONTS)
            if letters:
                bold = {"fontfamily": LATIN_FONTS[0], "fontsize": 11, "fontweight": "bold"}
                axes.annotate(
                    letter, (0, 1), (-22, 8), xycoords="axes fraction", textcoords="offset points", **bold
                )
            elif len(panels) > 1:
                axes.set_title(f"({letter})", loc="left", **self.text)
        return panels

    def label(self, axes: Any, across: str, up: str, log: str = "") -> None:
        axes.set_xlabel(across, **self.text)
        axes.set_ylabel(up, **self.text)
        for name, axis in (("x", axes.xaxis), ("y", axes.yaxis)):
            if name in log:
                axes.set(**{f"{name}scale": "log"})
                axis.set_minor_formatter(NullFormatter())
            else:
                axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
            axis.set_major_formatter(_Ticks())

    def labels(self, names: Sequence[str], longest: int = LONGEST_NAME) -> list[str]:
        """Users' names as they can be printed. If a letter has no font, they are numbers with a `key`."""
        labels = shorten_apart([legible(name) for name in names], longest)
        if not self._can_write("".join(labels)):
            labels = [str(number) for number in range(1, len(names) + 1)]
            self.key = [f"{label}: {name}" for label, name in zip(labels, names, strict=True)]
        return labels

    def legend(self, entries: list[tuple[Any, str]]) -> None:
        lines, names = zip(*entries, strict=True)
        legend = self.figure.legend(
            lines, [""] * len(lines), loc="outside right center", frameon=False,
            fontsize=self.points, handlelength=2.6, labelspacing=0.35,
        )  # fmt: skip
        # The texts are set afterwards, since a legend hides an entry that starts with an underscore.
        for text, label in zip(legend.get_texts(), self.labels(names), strict=True):
            text.set(text=label, **self.text)

    def legend_within(self, axes: Any, lines: Sequence[Any], texts: Sequence[str]) -> None:
        """It stands where it hides least."""
        axes.legend(
            lines, texts, prop={"family": self._fonts, "size": self.points - 1}, loc="best", fancybox=False,
            framealpha=1, edgecolor="none", handlelength=2, labelspacing=0.25, borderpad=0.2,
            borderaxespad=0.7,
        )  # fmt: skip

    def uses_only_truetype(self) -> bool:
        letters = "".join(text.get_text() for text in self.figure.findobj(Text))
        fonts = [font for font in self._faces() if font.get_sfnt_table("maxp")["version"] == _TRUETYPE]
        return _covers(fonts, letters)

    def _faces(self) -> list[Any]:
        paths = (font_manager.findfont(font_manager.FontProperties(family=[name])) for name in self._fonts)
        return [font_manager.get_font(path) for path in paths]

    def _can_write(self, text: str) -> bool:
        return _covers(self._faces(), text)


def _covers(fonts: list[Any], text: str) -> bool:
    return all(any(font.get_char_index(ord(letter)) for font in fonts) for letter in set(text))


def _as_power(value: float, digits: int) -> str:
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    power = str(int(exponent)).translate(_RAISED)
    factor = format_number(float(mantissa), digits)
    return f"{factor[:-1]}10{power}" if factor in ("1", "−1") else f"{factor}×10{power}"


class _Ticks(Formatter):
    """An axis has one notation: if any of its labels needs a power of ten, all but 0 get one."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        assert isinstance(self.axis, Axis)
        low, high = sorted(self.axis.get_view_interval())
        sizes = [abs(tick) for tick in self.axis.get_majorticklocs() if tick and low <= tick <= high]
        is_plain = all(SMALLEST_PLAIN_TICK <= size <= LARGEST_PLAIN_TICK for size in sizes)
        return format_number(float(x), 7) if is_plain or x == 0 else _as_power(x, 7)
