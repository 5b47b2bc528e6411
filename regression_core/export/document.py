"""What a report is made of, whatever its format. All text is plain: each format escapes it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from regression_core.analysis.tables.table import TranslatedTable
from regression_core.figures.scene import Scene

if TYPE_CHECKING:
    from regression_core.export.canvas import Canvas


@dataclass(frozen=True)
class Points:
    items: Sequence[str]


@dataclass(frozen=True)
class Formula:
    text: str


@dataclass(frozen=True)
class Figure:
    caption: str
    draw: Callable[["Canvas"], None]
    note: str = ""


@dataclass(frozen=True)
class Picture:
    """On paper, these figures. On a screen, one scene in their place."""

    figures: Sequence[Figure]
    scene: Callable[[], Scene]
    caption: str


Element = str | Points | Formula | TranslatedTable | Picture


@dataclass(frozen=True)
class Section:
    title: str
    elements: Sequence[Element]


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    sections: Sequence[Section]
