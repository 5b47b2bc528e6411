"""What a report is made of, whatever its format. All text is plain: each format escapes it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element as Math

from regression_core.analysis.tables.table import TranslatedTable
from regression_core.figures.scene import Scene

if TYPE_CHECKING:
    from regression_core.export.canvas import Canvas


@dataclass(frozen=True)
class Cited:
    """A sentence that rests on these entries of `references.WORKS`."""

    text: str
    works: Sequence[str]


@dataclass(frozen=True)
class Mention:
    """A sentence whose `{here}` becomes the label and number of what has this name."""

    template: str
    name: str


Sentence = str | Cited | Mention


@dataclass(frozen=True)
class Prose:
    """A paragraph. Sentences that are empty are passed over."""

    sentences: Sequence[Sentence | None]


@dataclass(frozen=True)
class Points:
    items: Sequence[str]


@dataclass(frozen=True)
class Equation:
    name: str
    pieces: Sequence[Math]  # in MathML. A line may break between any two.


@dataclass(frozen=True)
class Figure:
    name: str  # The sentence that refers to it is `report.see_<name>`, as it is for a table.
    caption: str
    draw: Callable[[Canvas], None]
    note: str = ""


@dataclass(frozen=True)
class Chart:
    name: str
    caption: str
    scene: Callable[[], Scene]


@dataclass(frozen=True)
class Picture:
    """On paper, these figures. On a screen, one chart in their place."""

    figures: Sequence[Figure]
    chart: Chart


Element = str | Prose | Points | Equation | TranslatedTable | Picture


@dataclass(frozen=True)
class Section:
    name: str
    elements: Sequence[Element]


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    sections: Sequence[Section]
    lookalikes: frozenset[str]  # the user's names that look like numbers with an exponent, such as 3e5
