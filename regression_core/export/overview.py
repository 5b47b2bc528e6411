"""The start of a report, in plain words: what was found, and what was done to the data."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from regression_core.analysis.coefficients import estimates
from regression_core.analysis.expectation import expectation
from regression_core.analysis.findings import Findings
from regression_core.export.document import Element, Points
from regression_core.export.effects import effects_of, percentage_change, products_in_words
from regression_core.locales import Message, Translator, prose
from regression_core.locales.numbers import format_number, r_squared_text
from regression_core.models.least_squares import dependent_terms
from regression_core.notices import Importance, Notice

MOST_EFFECTS = 5
MOST_NOTICES = 25
_QUOTING = ("rows", "cells", "example")  # the values in which a notice quotes cells
_REWORDED = (
    "unreadable",
    "spellings_merged",
    "decimal_guessed",
    "short_rows",
    "rows_above",
    "aside_other_table",
    "encoding_guessed",
    "strange_units",
    "rare_signs",
    "far_value",
)


def finding(found: Findings, t: Translator) -> Iterator[Element]:
    result, analysis = found.result, found.analysis
    kept = int(np.count_nonzero(result.final.coef))
    values = {
        "name": analysis.target_label(t),
        "kept": kept,
        "count": found.term_count if analysis.selects else kept,  # It decides between "term" and "terms".
        "value": result.lambda_,
    }
    scores = result.measure(analysis.traits.score)
    miss, score = result.measure(analysis.traits.typical).test, r_squared_text(scores.test)
    tested = Message(
        "report.finding_test", count=analysis.test_rows, score=score, miss=format_number(miss, 3)
    )
    sentences = [t(f"report.finding_{analysis.settings.model}", **values)]
    sentences.append(t(tested if analysis.test_rows else expectation(result)))
    if analysis.settings.log_target:
        sentences.append(t("report.finding_log", share=percentage_change(miss), name=analysis.target))
    if analysis.test_rows:
        sentences.append(t("report.finding_also_cv", score=r_squared_text(scores.cv)))
    yield prose(sentences, t)
    final, per_sd = estimates(analysis, result.final), result.final.per_sd
    if result.lambda_ == 0:  # Any other split between dependent terms would fit as well.
        per_sd = np.where(dependent_terms(analysis.final_training.linear), 0, per_sd)
    # Under separation, the size of an effect says only how weak the penalty is.
    if analysis.roles.outcome and analysis.has_least_squares:
        per_sd = np.where(np.isin(range(len(per_sd)), analysis.final_training.separating_terms()), 0, per_sd)
    has_effects = not (analysis.unbeaten_baseline or analysis.separating_columns)
    if has_effects and (effects := list(islice(effects_of(analysis, final, per_sd, t), MOST_EFFECTS))):
        yield t("report.effects")
        yield Points(effects)
        if caution := products_in_words(analysis, t):
            yield caution
    warnings = [_told(notice, t) for notice in result.notices if notice.importance == Importance.WARNING]
    if warnings:
        yield t("report.warnings")
        yield Points(warnings[:MOST_NOTICES])


def decisions(found: Findings, t: Translator) -> Iterator[Element]:
    analysis = found.analysis
    told = [_told(notice, t) for notice in analysis.notices if notice.importance != Importance.WARNING]
    if analysis.settings.exclude:
        told.append(t("report.excluded", names=analysis.settings.exclude))
    if len(told) > MOST_NOTICES:
        told[MOST_NOTICES:] = [t("report.more_notices", count=len(told) - MOST_NOTICES)]
    if told:
        yield t("report.decisions")
        yield Points(told)


def _told(notice: Notice, t: Translator) -> str:
    """A report travels further than its data, so a notice that quotes cells is told without them."""
    message = notice.message.values.get("notice", notice.message)  # A part's notice is wrapped in its name.
    values, code = message.values, message.key.partition(".")[2]
    if not any(isinstance(values.get(name), str | list | tuple) for name in _QUOTING):
        return t(notice.message)
    code = code if code in _REWORDED else "set_aside"
    return t(Message(f"report.read_{code}", **{"count": 1, **values}))
