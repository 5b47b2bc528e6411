"""The start of a report, in plain words: what was found, and what was done to the data."""

from collections.abc import Iterator

import numpy as np

from regression_core.analysis.findings import Findings
from regression_core.export.document import Element, Points
from regression_core.figures.explore.summary import r_squared_text
from regression_core.locales import Message, Translator, prose
from regression_core.locales.numbers import format_number
from regression_core.notices import Importance, Notice

MOST_EFFECTS = 5
FEWEST_ROWS_TRUSTED = 5
MOST_NOTICES = 25
_QUOTING = ("rows", "cells", "example")  # the values in which a notice quotes cells
_REWORDED = (
    "unreadable",
    "spellings_merged",
    "decimal_guessed",
    "short_rows",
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
        "count": found.term_count,
        "value": result.lambda_,
    }
    judge = "test" if analysis.test_rows else "cv"
    miss = getattr(result.errors, judge) ** 0.5
    sentences = [
        t(f"report.finding_{analysis.settings.model}", **values),
        t(
            f"report.finding_{judge}",
            count=analysis.test_rows,
            score=r_squared_text(getattr(result.r_squared, judge)),
            miss=format_number(miss, 3),
        ),
    ]
    if analysis.settings.log_target:
        sentences.append(t("report.finding_log", share=_percentage(miss), name=analysis.target))
    if analysis.test_rows:
        sentences.append(t("report.finding_also_cv", score=r_squared_text(result.r_squared.cv)))
    yield prose(sentences, t)
    if kept and analysis.validation.beats_the_mean:
        yield t("report.effects")
        yield Points(list(_effects(found, t)))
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


def _effects(found: Findings, t: Translator) -> Iterator[str]:
    analysis, coef, moments = found.analysis, found.result.final.coef, found.analysis.final_training.moments
    names, encoder = analysis.final_terms(t), analysis.design.encoder
    groups = encoder.group_of(analysis.final_training.preparation.named_after)
    strength = np.abs(found.result.final.per_sd)
    for j in np.argsort(-strength, kind="stable")[: min(MOST_EFFECTS, np.count_nonzero(strength))].tolist():
        is_level = all(
            factor.is_categorical or factor.transform == "mark" for factor in encoder.groups[groups[j]]
        )
        # An amount is told in steps of a round number near its standard deviation.
        step = 1.0 if is_level else float(f"{moments.deviation[j]:.2g}")
        change = float(coef[j] * step)
        effect = t(
            "report.effect_level" if is_level else "report.effect_amount",
            term=names[j],
            step=step,
            name=analysis.target,
            change=t(
                "report.higher" if change > 0 else "report.lower",
                size=_percentage(change) if analysis.settings.log_target else format_number(abs(change), 3),
            ),
        )
        is_rare = is_level and moments.mean[j] * analysis.final_rows + 0.5 < FEWEST_ROWS_TRUSTED
        yield prose([effect, t("report.effect_rare") if is_rare else None], t)


def _percentage(log_change: float) -> str:
    return f"{format_number(abs(100 * float(np.expm1(log_change))), 2)}%"


def _told(notice: Notice, t: Translator) -> str:
    """A report travels further than its data, so a notice that quotes cells is told without them."""
    message = notice.message.values.get("notice", notice.message)  # A part's notice is wrapped in its name.
    values, code = message.values, message.key.partition(".")[2]
    if not any(isinstance(values.get(name), str | list | tuple) for name in _QUOTING):
        return t(notice.message)
    code = code if code in _REWORDED else "set_aside"
    return t(Message(f"report.read_{code}", **{"count": 1, **values}))
