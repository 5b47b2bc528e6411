"""What a user should know about a yes/no target: its event, too few of them, and separation."""

from collections.abc import Iterator

import numpy as np

from regression_core.analysis.separation import separating_columns, separators_in_words
from regression_core.analysis.study import Study
from regression_core.families.binomial import Binomial
from regression_core.locales import Message, Translator
from regression_core.locales.numbers import percentage
from regression_core.notices import Fix, Importance, Notice

FEW_EVENTS = 10
RARE_SHARE = 0.1
EVENTS_PER_TERM = 10  # a common rule of thumb for a fit without a penalty


def outcome_notices(study: Study) -> Iterator[Notice]:
    family, outcome = study.family, study.roles.outcome
    if outcome is None or not isinstance(family, Binomial):
        return
    values = {"name": study.target, "event": outcome.event, "rows": study.rows_used}
    events = int(family.outcomes[:, 1].sum())
    if len(outcome.others) == 1:
        swap = Fix(Message("chance.fix_event", event=outcome.others[0]), {"event": outcome.others[0]})
        importance = Importance.CHOICE if study.settings.event is None else Importance.DETAIL
        yield Notice(Message("chance.event", count=events, **values), importance, swap)
    else:
        yield Notice(Message("chance.event_against_rest", count=events, others=outcome.others, **values))
    yield from _on_counts(study, family)
    if min(events, study.rows_used - events) < RARE_SHARE * study.rows_used:
        share = percentage(min(events, study.rows_used - events) / study.rows_used)
        yield Notice(Message("chance.rare", share=share))
    yield from _on_separation(study)


def _on_counts(study: Study, family: Binomial) -> Iterator[Notice]:
    split, terms = study.design.split, int(study.training.varies.sum())
    in_blocks = family.outcomes[: split.test_block]
    rarer = int(in_blocks.sum(axis=0).min())
    if rarer < FEW_EVENTS:
        yield Notice(Message("chance.few_events", count=rarer), Importance.WARNING)
    elif not study.has_lambda and rarer < EVENTS_PER_TERM * terms:
        fix = Fix(Message("notice.fix_use_ridge"), {"model": "ridge"})
        yield Notice(Message("chance.few_events_per_term", count=rarer, terms=terms), fix=fix)
    drawn = np.count_nonzero(in_blocks.sum(axis=1)) - (split.kind == "time")
    if untrainable := int(drawn) - study.fold_count:
        yield Notice(Message("chance.folds_left_out", count=untrainable))
    if one_sided := sum(not in_blocks[fold.held_out].all() for fold in study.first_folds):
        yield Notice(Message("chance.folds_with_one_outcome", count=one_sided, folds=study.fold_count))
    if study.test_rows and not family.outcomes[split.test_block].all():
        yield Notice(Message("chance.test_with_one_outcome"), Importance.WARNING)


def _on_separation(study: Study) -> Iterator[Notice]:
    if names := separating_columns(study.design, study.training, in_full=study.has_least_squares):
        fix = Fix(Message("notice.fix_exclude"), {"exclude": (*study.settings.exclude, *names)})
        message = Message("chance.separation", names=separators_in_words(names))
        yield Notice(message, Importance.WARNING, fix if len(names) == 1 < len(study.features) else None)
    elif study.has_least_squares and len(terms := study.final_training.separating_terms()):
        names = np.array(study.final_terms(Translator()), object)[terms].tolist()
        key = "chance.partial_separation_shrunk" if study.has_lambda else "chance.partial_separation"
        yield Notice(Message(key, names=names), Importance.DETAIL if study.has_lambda else Importance.WARNING)
