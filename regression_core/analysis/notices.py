"""What a user should know about an analysis, each with its fix where there is one."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from regression_core.analysis.study import Study
from regression_core.design.guesses import MOST_CLASSES, Reason
from regression_core.design.split import FEWEST_ROWS_FOR_TEST
from regression_core.locales import Message
from regression_core.models.least_squares import dependent_terms
from regression_core.notices import Fix, Importance, Notice

GIVEAWAY_CORRELATION = 0.995


def notices_of(study: Study) -> list[Notice]:
    found = [*_on_columns(study), *_on_rows(study), *study.source.notices, *_on_the_fit(study)]
    return sorted(found, key=lambda notice: notice.importance)


def _fix(label: str, **changes: Any) -> Fix:
    return Fix(Message(label), changes)


def _columns_behind(study: Study, terms: np.ndarray) -> list[str]:
    """The table's columns behind these terms."""
    return study.design.encoder.columns_behind(study.training.preparation.named_after[terms])


def _on_the_fit(study: Study) -> Iterator[Notice]:
    settings, validation, training = study.settings, study.validation, study.training
    if not validation.converged.all():
        yield Notice(
            Message("fit.not_converged", count=int((~validation.converged).sum())), Importance.WARNING
        )
    if not validation.beats_the_mean:
        yield Notice(Message("notice.no_better_than_mean"), Importance.WARNING)

    correlation = np.nan_to_num(np.abs(training.correlations))
    if settings.intercept and correlation.max() > GIVEAWAY_CORRELATION and len(study.features) > 1:
        names = _columns_behind(study, correlation.argmax(keepdims=True))
        message = Message("notice.gives_target_away", names=names, correlation=float(correlation.max()))
        yield Notice(
            message, Importance.WARNING, _fix("notice.fix_exclude", exclude=(*settings.exclude, *names))
        )

    terms = int(training.varies.sum())
    if terms >= study.train_rows - settings.intercept:
        if not study.has_lambda:
            message = Message("notice.more_terms_than_rows", terms=terms, rows=study.train_rows)
            yield Notice(message, Importance.WARNING, _fix("notice.fix_use_lasso", model="lasso"))
    elif study.has_least_squares and (dependent := dependent_terms(training)).any():
        message = Message("fit.dependent_columns", names=_columns_behind(study, dependent))
        fix = _fix("notice.fix_use_ridge", model="ridge") if settings.model != "ridge" else None
        yield Notice(message, Importance.DETAIL if study.has_lambda else Importance.WARNING, fix)

    values = study.roles.judged[study.target]
    if values.nunique() <= min(MOST_CLASSES, len(values) / 3) and (values % 1 == 0).all():
        message = Message("notice.target_is_a_class", name=study.target, count=values.nunique())
        yield Notice(message, Importance.WARNING)


def _on_columns(study: Study) -> Iterator[Notice]:
    settings, roles = study.settings, study.roles
    spoken_for = {*roles.features, *settings.exclude, settings.weights, settings.split_key}
    by_reason: dict[Reason, list[str]] = {}
    for name, reason in roles.reasons.items():
        if name not in spoken_for and settings.features is None:
            by_reason.setdefault(reason, []).append(name)
    for reason, names in by_reason.items():
        fix: Fix | None = _fix("notice.fix_put_back", include=(*settings.include, *names))
        if reason == "split_flag":
            others = {"group_column": None, "time_column": None, "keep_order": False}
            fix = _fix("notice.fix_split_by", split_column=names[0], **others)
        importance = (
            Importance.CHOICE if reason in ("adds_up", "split_flag", "other_target") else Importance.DETAIL
        )
        message = Message(f"notice.excluded_{reason}", names=names, target=roles.target)
        yield Notice(message, importance, None if reason == "constant" else fix)

    design = study.design
    if len(design.learner.flagged) and not settings.drop_incomplete:
        groups = design.encoder.group_of(design.learner.flagged)
        names = list(dict.fromkeys(design.encoder.groups[index][0].column for index in groups))
        yield Notice(Message("notice.blanks_filled", names=names), Importance.DETAIL)


def _on_rows(study: Study) -> Iterator[Notice]:
    settings, split = study.settings, study.design.split
    usable = study.roles.split.count
    if split.without_target:
        yield Notice(Message("notice.rows_without_target", count=split.without_target, name=study.target))
    if unplaced := int(split.row_starts[-1]) - split.without_target - usable:
        names = [name for name in (settings.weights, settings.split_key) if name is not None]
        yield Notice(Message("notice.rows_unplaced", count=unplaced, names=names))
    if usable > split.count:
        message = Message("notice.rows_incomplete", count=usable - split.count, total=usable)
        yield Notice(message, fix=_fix("notice.fix_fill_blanks", drop_incomplete=False))
    if split.count > study.rows_used:
        message = Message("notice.rows_left_out", count=split.count - study.rows_used)
        yield Notice(message, fix=_fix("notice.fix_bring_back", leave_out=()))
    if split.kind == "column":
        values = {"name": settings.split_column, "level": split.train_level, "count": study.train_rows}
        yield Notice(Message("notice.split_by_column", **values), Importance.DETAIL)
    if study.rows_used < FEWEST_ROWS_FOR_TEST and not study.test_rows:
        yield Notice(Message("notice.few_rows", count=study.rows_used), Importance.DETAIL)
