"""A report with its tables, figures, equations and references numbered, and the text referring to each.

Paper and a screen have different figures, so each format is numbered for itself.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from regression_core.analysis.tables.table import TranslatedTable
from regression_core.export.document import (
    Chart,
    Cited,
    Element,
    Equation,
    Figure,
    Mention,
    Picture,
    Points,
    Prose,
    Report,
    Sentence,
)
from regression_core.export.references import WORKS, entry
from regression_core.export.typesetting import Run
from regression_core.locales import Translator

_FULL_STOP = re.compile(r"[.。]?\Z")


@dataclass(frozen=True)
class Label:
    kind: Literal["table", "figure", "equation", "reference"]
    number: int

    def around(self, t: Translator) -> tuple[str, str]:
        """What a cross-reference repeats, before and after the number."""
        if self.kind in ("table", "figure"):
            return t(f"report.label_{self.kind}") + "\u00a0", ""
        return ("(", ")") if self.kind == "equation" else ("", "")


@dataclass(frozen=True)
class Citation:
    labels: Sequence[Label]

    def parts(self, dash: str) -> Iterator[str | Label]:
        """As in [1,4-7], where three or more in a row are a range."""
        numbers = {label.number for label in self.labels}
        for place, label in enumerate(self.labels):
            if not {label.number - 1, label.number + 1} <= numbers:
                ends_range = {label.number - 2, label.number - 1} <= numbers
                yield from (dash if ends_range else "," if place else "[", label)
        yield "]"


@dataclass(frozen=True)
class Paragraph:
    parts: list[str | Label | Citation]


@dataclass(frozen=True)
class Exhibit:
    label: Label
    content: TranslatedTable | Figure | Chart | Equation | list[Run]  # The last is a reference.


Block = Paragraph | Points | Exhibit


@dataclass(frozen=True)
class NumberedSection:
    name: str
    title: str
    heading: str  # the title after its number
    blocks: list[Block]


def numbered(report: Report, t: Translator, on_paper: bool) -> list[NumberedSection]:
    numbering = _Numbering(t, on_paper, any(section.name == "references" for section in report.sections))
    sections: list[NumberedSection] = []
    for section in report.sections:
        heading = title = t(f"report.section_{section.name}")
        if section.name == "references":
            blocks = numbering.references()
        else:
            heading, blocks = f"{len(sections) + 1}\u2002{title}", numbering.blocks(section.elements)
        if blocks:
            sections.append(NumberedSection(section.name, title, heading, blocks))
    return sections


class _Numbering:
    def __init__(self, t: Translator, on_paper: bool, cites: bool) -> None:
        self.t, self.on_paper, self.cites = t, on_paper, cites
        self.counts: Counter[str] = Counter()
        self.labels: dict[str, Label] = {}
        self.works: dict[str, Label] = {}

    def blocks(self, elements: Sequence[Element]) -> list[Block]:
        """The paragraph before some tables and figures ends by referring to each of them."""
        blocks: list[Block] = []
        lead: Paragraph | None = None
        for element in self._in_this_format(elements):
            if isinstance(element, str | Prose):
                blocks.append(lead := Paragraph([]))
                for sentence in filter(None, [element] if isinstance(element, str) else element.sentences):
                    self._add(lead, sentence)
            elif isinstance(element, Points | Equation):
                blocks.append(element if isinstance(element, Points) else self._exhibit(element))
                lead = None
            else:
                if lead is None:
                    blocks.append(lead := Paragraph([]))
                blocks.append(self._exhibit(element))
                self._add(lead, Mention(self.t(f"report.see_{element.name}"), element.name))
        return blocks

    def references(self) -> list[Block]:
        return [Exhibit(label, entry(WORKS[name], self.t.language)) for name, label in self.works.items()]

    def _in_this_format(
        self, elements: Sequence[Element]
    ) -> Iterator[str | Prose | Points | Equation | TranslatedTable | Figure | Chart]:
        for element in elements:
            if isinstance(element, Picture):
                yield from element.figures if self.on_paper else [element.chart]
            else:
                yield element

    def _exhibit(self, content: TranslatedTable | Figure | Chart | Equation) -> Exhibit:
        kind: Literal["table", "figure", "equation"] = "figure"
        if isinstance(content, TranslatedTable | Equation):
            kind = "equation" if isinstance(content, Equation) else "table"
        self.counts[kind] += 1
        self.labels[content.name] = Label(kind, self.counts[kind])
        return Exhibit(self.labels[content.name], content)

    def _add(self, paragraph: Paragraph, sentence: Sentence) -> None:
        parts = paragraph.parts
        if parts:
            parts.append(self.t("common.between_sentences"))
        if isinstance(sentence, Mention):
            before, after = sentence.template.split("{here}")
            parts += [before, self.labels[sentence.name], after]
        elif isinstance(sentence, Cited) and self.cites and sentence.works:
            for name in sentence.works:
                self.works.setdefault(name, Label("reference", len(self.works) + 1))
            labels = sorted({self.works[name] for name in sentence.works}, key=lambda label: label.number)
            text = _FULL_STOP.sub("", sentence.text)
            parts += [text, Citation(labels), sentence.text[len(text) :]]
        else:
            parts.append(sentence if isinstance(sentence, str) else sentence.text)
