"""What a user should know about an analysis, each with its fix where there is one."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from regression_core.analysis.far_values import far_values
from regression_core.analysis.outcome_notices import outcome_notices
from regression_core.analysis.separation import columns_behind
from regression_core.analysis.study import Study
from regression_core.design.guesses import MOST_CLASSES, Reason
from regression_core.design.planning import FEWEST_ROWS_FOR_TEST
from regression_core.locales import Message
from regression_core.locales.numbers import format_number
from regression_core.models.least_squares import dependent_terms
from regression_core.notices import Fix, Importance, Notice

GIVEAWAY_CORRELATION = 0.995


def notices_of(study: Study) -> list[Notice]:
    found = [
        *outcome_notices(study),
        *_on_the_split(study),
        *_on_columns(study),
        *_on_rows(study),
        *_on_cells(study),
        *_on_the_fit(study),
    ]
    return sorted(found, key=lambda notice: notice.importance)


def _fix(label: str, **changes: Any) -> Fix:
    return Fix(Message(label), changes)


def _on_the_fit(study: Study) -> Iterator[Notice]:
    settings, validation, training = study.settings, study.validation, study.training.linear
    if not validation.converged.all():
        yield Notice(
            Message("fit.not_converged", count=int((~validation.converged).sum())), Importance.WARNING
        )
    if baseline := study.unbeaten_baseline:
        yield Notice(Message(f"notice.no_better_than_{baseline}"), Importance.WARNING)

    correlation = np.nan_to_num(np.abs(training.correlations))
    if settings.intercept and correlation.max() > GIVEAWAY_CORRELATION and len(study.features) > 1:
        names = columns_behind(study.design, training, correlation.argmax(keepdims=True))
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
        message = Message("fit.dependent_columns", names=columns_behind(study.design, training, dependent))
        fix = _fix("notice.fix_use_ridge", model="ridge") if settings.model != "ridge" else None
        yield Notice(message, Importance.DETAIL if study.has_lambda else Importance.WARNING, fix)

    values = study.roles.judged[study.target]
    if (
        study.roles.outcome is None
        and values.nunique() <= min(MOST_CLASSES, len(values) / 3)
        and (values % 1 == 0).all()
    ):
        message = Message("notice.target_is_a_class", name=study.target, count=values.nunique())
        is_yes_no = values.nunique() == 2 and settings.family == "gaussian"
        fix = _fix("chance.fix_logistic", family="binomial", log_target=False) if is_yes_no else None
        yield Notice(message, Importance.WARNING, fix)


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
            unset = {"group_column": None, "time_column": None, "keep_order": False}
            fix = _fix("notice.fix_split_by", split_column=names[0], **unset)
        others = [
            name
            for leak in roles.leaks
            if leak.reason == reason
            for name in leak.columns
            if name not in names
        ]
        message = Message(f"notice.excluded_{reason}", names=names, target=roles.target, others=others)
        yield Notice(message, fix=None if reason == "constant" else fix)
    for leak in roles.leaks:
        if set(leak.columns) <= set(roles.features):
            yield Notice(
                Message("notice.leak_in_use", names=leak.columns, target=roles.target), Importance.WARNING
            )

    if pooled := study.pooled_features:
        message = Message("notice.levels_pooled", names=pooled, count=settings.pool_below)
        yield Notice(message, Importance.DETAIL, _fix("notice.fix_keep_levels", pool_below=0))
    design = study.design
    if len(design.learner.flagged) and not settings.drop_incomplete:
        groups = design.encoder.group_of(design.learner.flagged)
        names = list(dict.fromkeys(design.encoder.groups[index][0].column for index in groups))
        yield Notice(Message("notice.blanks_filled", names=names), Importance.DETAIL)


def _on_cells(study: Study) -> Iterator[Notice]:
    """What reading said, corrected for what was then done to the target, and any far values."""
    source, target, chosen = study.source, study.target, study.settings.as_missing
    column, kept = source.recipe.columns[target], 0
    if column.codes and study.roles.outcome is None:
        kept = sum(source.map(lambda frame, _: int(frame[target].isin(column.codes).sum()), [target]))
    if kept:
        yield Notice(Message("notice.target_code_kept", count=kept, name=target))
    for mark in column.marks:
        key = "notice.target_unit_left_out" if mark.is_unit else "notice.target_sign_kept"
        yield Notice(Message(key, mark=mark.text, name=target), Importance.WARNING)
    yield from filter(None, (_in_view_of_target(one.sparing(target), target, kept) for one in source.notices))
    for far in far_values(study):
        if far.column == target and set(far.values) <= set(column.codes):
            continue  # Its features predict it, as has just been said.
        values = {"example": [format_number(value, 6) for value in far.values], "edge": far.edge}
        message = Message(
            "notice.far_value",
            name=far.column,
            numbers=list(map(str, far.rows)),
            count=len(far.rows),
            **values,
        )
        fix = _fix(
            "notice.fix_as_missing",
            as_missing=(*chosen, *((far.column, repr(value)) for value in far.values)),
        )
        yield Notice(message, Importance.WARNING, fix)
    if chosen:
        message = Message("notice.taken_as_missing", names=list(dict.fromkeys(name for name, _ in chosen)))
        yield Notice(message, fix=_fix("notice.fix_bring_back", as_missing=()))


def _in_view_of_target(notice: Notice, target: str, kept: int) -> Notice | None:
    """Reading did not know that the target gets no terms for its marks, or that it may keep its codes."""
    values = notice.message.values
    if notice.code.startswith("mark_with") and values["name"] == target:
        return None
    of_part = notice.message.values.get("notice", notice.message)
    if not kept or of_part.key != "reading.codes" or target not in of_part.values["by_column"]:
        return notice
    left = {
        name: count - (kept if name == target else 0) for name, count in of_part.values["by_column"].items()
    }
    left = {name: count for name, count in left.items() if count > 0}
    message = Message(
        of_part.key, codes=of_part.values["codes"], count=sum(left.values()), columns=list(left)
    )
    return replace(notice, message=message) if left else None


def _on_the_split(study: Study) -> Iterator[Notice]:
    split = study.design.split
    if split.is_detected:
        column = split.settings.time_column
        message = Message("notice.series_by_column" if column else "notice.series_by_trend", name=column)
        yield Notice(message, fix=_fix("notice.fix_not_a_series", test_size=0.0))
    if split.originals is not None:
        message = Message("notice.copied_rows", count=split.count - split.units)
        yield Notice(message, fix=_fix("notice.fix_not_copies", test_size=0.0))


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
        message = Message("notice.rows_left_out", count=split.count - study.rows_used, numbers=study.left_out)
        yield Notice(message, fix=_fix("notice.fix_bring_back", leave_out=()))
    if split.kind == "column":
        values = {"name": settings.split_column, "level": split.train_level, "count": study.train_rows}
        yield Notice(Message("notice.split_by_column", **values), Importance.DETAIL)
    if study.rows_used < FEWEST_ROWS_FOR_TEST and not study.test_rows:
        yield Notice(Message("notice.few_rows", count=study.rows_used), Importance.DETAIL)
