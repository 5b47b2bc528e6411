"""The report's correlation matrix, and what it shows."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from regression_core.analysis.findings import Findings
from regression_core.analysis.relations import term_correlations
from regression_core.analysis.tables.table import TranslatedTable, rests_on
from regression_core.export.document import Element, Prose
from regression_core.figures.names import text_width
from regression_core.locales import Message, Translator, prose
from regression_core.locales.numbers import r_squared_text

MOST_TERMS_CORRELATED = 13  # With the target, these fill the width of a page.
ROOM_FOR_NAMES = 72  # in letters, over all the columns. Longer names are replaced by numbers.
STRONG = 0.8


def correlations(found: Findings, t: Translator) -> Iterator[Element]:
    analysis, matrix = found.analysis, term_correlations(found.result, MOST_TERMS_CORRELATED, t)
    names, values = matrix.index.tolist(), matrix.to_numpy()
    if len(names) == 1:
        return
    is_cut = analysis.textbook_training.varies.sum() > MOST_TERMS_CORRELATED
    counts = {"shown": len(names) - 1, "count": found.term_count}
    scope = t("report.correlated_some", **counts) if is_cut else t("report.correlated_all")
    yield Prose([scope, *_reading(names, values, t)])

    is_numbered = max(map(text_width, names)) * len(names) > ROOM_FOR_NAMES
    headings = [f"({place})" for place in range(1, len(names) + 1)] if is_numbered else names
    frame = pd.DataFrame(np.where(np.tri(len(names), dtype=bool), values, np.nan), columns=headings)
    labels = [" ".join(pair) for pair in zip(headings, names, strict=True)] if is_numbered else names
    frame.insert(0, t("heading.term"), labels, allow_duplicates=True)
    notes = [
        rests_on(analysis.final_rows),
        Message("report.numbered_columns") if is_numbered else None,
        Message("table.summary_filled") if len(analysis.design.learner.flagged) else None,
        Message("table.summary_weighted") if analysis.settings.weights else None,
    ]
    yield TranslatedTable("correlations", t("report.correlations"), frame, prose(notes, t))


def _reading(names: list[str], values: np.ndarray, t: Translator) -> Iterator[str]:
    closest = 1 + int(np.abs(values[0, 1:]).argmax())
    yield t("report.closest", name=names[0], term=names[closest], value=r_squared_text(values[0, closest]))
    if len(names) > 2:
        rows, columns = (side + 1 for side in np.triu_indices(len(names) - 1, 1))
        pairs = values[rows, columns]
        top, strong = int(np.abs(pairs).argmax()), int((np.abs(pairs) > STRONG).sum())
        pair = {"first": names[rows[top]], "second": names[columns[top]]}
        yield t("report.closest_pair", value=r_squared_text(pairs[top]), **pair)
        key = "strong_pair" if len(pairs) == 1 else "strong_pairs"
        yield t(
            f"report.{key if strong else 'no_strong_pairs'}", count=strong, pairs=len(pairs), limit=STRONG
        )
