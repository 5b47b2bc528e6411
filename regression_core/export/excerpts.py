"""A result's tables, cut to what a page can hold. Each says what it leaves out."""

from functools import partial

import numpy as np

from regression_core.analysis.findings import Findings
from regression_core.analysis.tables import on_offer
from regression_core.analysis.tables.table import ResultTable, TranslatedTable
from regression_core.locales import Message, Translator

MOST_ROWS_LISTED = 25
MOST_ROWS_IN_BRIEF = 15


class Excerpts:
    def __init__(self, found: Findings, t: Translator) -> None:
        self._found, self._t = found, t
        self._makers = {name: partial(build, found) for name, build in on_offer(found).items()}

    def __contains__(self, name: str) -> bool:
        return name in self._makers

    def __getitem__(self, name: str) -> ResultTable:
        return self._makers[name]()

    def whole(self, name: str) -> TranslatedTable:
        return self[name].translated(self._t)

    def strongest(self, table: ResultTable, column: str, cut: str) -> ResultTable:
        """Keeps the terms with the largest figures in `column`, in their order, under the leading row."""
        lead = len(table.frame) - self._found.term_count
        sizes = table.frame[column].abs().fillna(-1).to_numpy()[lead:]
        # Without an intercept, a constant term can be kept and have no spread.
        if table.name == "coefficients":
            sizes = np.where(table.frame["estimate"].to_numpy()[lead:] == 0, 0, sizes + 1e-300)
        if len(sizes) <= MOST_ROWS_LISTED:
            return table
        shown = min(MOST_ROWS_LISTED, np.count_nonzero(sizes)) or 1
        kept = lead + np.sort(np.argsort(-sizes, kind="stable")[:shown])
        return table.cut([*range(lead), *kept], Message(cut, shown=shown, count=len(sizes)))

    def without_intervals(self, table: ResultTable) -> TranslatedTable:
        """Nine columns crowd a page, so only the final model's own table gets them all."""
        shorter = table.cut(slice(None), Message("report.intervals_in_csv"), ["lower", "upper"])
        return shorter.translated(self._t)

    def first(self, name: str, most: int = MOST_ROWS_LISTED) -> TranslatedTable:
        return self[name].shortened(most).translated(self._t)
