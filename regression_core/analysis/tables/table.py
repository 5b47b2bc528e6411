"""A table of results. Code reads it by fixed headings, which are translated only when it is shown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from regression_core.locales import Message, Translator, prose

P_VALUE = "p"
MOST_TERMS_IN_COLUMN_ORDER = 25


@dataclass(frozen=True)
class TranslatedTable:
    name: str
    title: str
    frame: pd.DataFrame
    note: str


@dataclass(frozen=True)
class ResultTable:
    """Numbers keep all their digits, and are NaN where a figure does not exist. Our words are `Message`s."""

    name: str  # for its file
    frame: pd.DataFrame  # Each heading is an entry of `heading.toml`.
    notes: Sequence[Message | None] = ()  # which rows it rests on, and how to read it
    terms: Callable[[Translator], list[str]] | None = None  # The frame holds these names in English.
    title: Message | None = None  # by default, the table's entry in the list of tables
    by_term: bool = False  # whether its last columns are one for each term
    is_read_from_both_ends: bool = False  # whether its last rows matter even more than its first

    def cut(self, rows: Any, note: Message | None = None, without: Sequence[str] = ()) -> ResultTable:
        """The rows at these positions, without some columns, and with a note that says so."""
        return replace(
            self, frame=self.frame.iloc[rows].drop(columns=list(without)), notes=[*self.notes, note]
        )

    def shortened(self, most: int) -> ResultTable:
        if (count := len(self.frame)) <= most:
            return self
        if self.is_read_from_both_ends:
            rows = np.r_[: most // 3, most // 3 - most : 0]
            return self.cut(rows, Message("report.cut_ends", shown=most, count=count))
        return self.cut(np.arange(most), Message("report.cut_first", shown=most, count=count))

    def largest_first(self, heading: str, has_intercept: bool) -> ResultTable:
        """A long table of terms is seen only in part, so it starts with those that matter most."""
        lead, sizes = int(has_intercept), self.frame[heading].abs().fillna(-1).to_numpy()
        if len(sizes) - lead <= MOST_TERMS_IN_COLUMN_ORDER:
            return self
        order = [*range(lead), *(lead + np.argsort(-sizes[lead:], kind="stable"))]
        return self.cut(order, Message("table.largest_first", name=Message(f"heading.{heading}")))

    def translated(self, t: Translator) -> TranslatedTable:
        frame, terms = self.frame.copy(deep=False), self.terms(t) if self.terms else []
        fixed = frame.columns[: -len(terms)] if self.by_term else frame.columns
        if self.terms and not self.by_term and t != (english := Translator()):
            names = dict(
                zip(
                    [english("term.intercept"), *self.terms(english)],
                    [t("term.intercept"), *terms],
                    strict=True,
                )
            )
            frame["term"] = [names.get(name, name) for name in frame["term"].tolist()]
        for name in frame.columns[frame.dtypes == object]:  # noqa: E721
            frame[name] = [t(cell) if isinstance(cell, Message) else cell for cell in frame[name]]
        frame.columns = [t(f"heading.{name}") for name in fixed] + (terms if self.by_term else [])
        title = t(self.title or f"table.name_{self.name}")
        return TranslatedTable(self.name, title, frame, prose(self.notes, t))


def holds_p_values(heading: str) -> bool:
    """In every language, such a heading is p, perhaps with the test's name in brackets."""
    return heading == P_VALUE or heading.startswith(("p (", "p（"))


def rests_on(rows: int) -> Message:
    return Message("table.rests_on", count=rows)


def by_term(leading: dict[str, Any], values: Any, names: list[str]) -> pd.DataFrame:
    """A term may share its name with a leading column, so the two parts are joined by position."""
    return pd.concat([pd.DataFrame(leading), pd.DataFrame(values, columns=names)], axis=1)
