"""The step that arrays and tables share between reading their rows and solving: is there anything to fit?"""

from collections.abc import Callable

import numpy as np

from regression_core.errors import InputError
from regression_core.families.binomial import Binomial
from regression_core.families.choice import AnyFamily, AnyTraining
from regression_core.limits import FEWEST_EVENTS, FEWEST_ROWS, MAX_TERMS_WITHOUT_PENALTY
from regression_core.models.validation import Fold, make_folds

Naming = Callable[[AnyTraining, np.ndarray], list[str]]  # gives the columns behind some terms


def checked_training(family: AnyFamily, times: np.ndarray, target: str, names: Naming) -> AnyTraining:
    rows = int(family.linear.blocks.counts @ times)
    if rows < FEWEST_ROWS:
        raise InputError("fit.too_few_rows", count=rows, fewest=FEWEST_ROWS)
    if isinstance(family, Binomial) and (rarer := int((times @ family.outcomes).min())) < FEWEST_EVENTS:
        key = "chance.too_few_events" if rarer else "fit.constant_target"
        raise InputError(key, name=target, count=rarer, rows=rows, fewest=FEWEST_EVENTS)
    training = family.train(times)
    if training.null_error == 0:
        raise InputError("fit.constant_target", name=target)
    if not training.varies.any():
        raise InputError("fit.nothing_varies")
    if isinstance(family, Binomial):
        whole = family.train(times)
        is_free = whole.l1_weight == 0
        require_room_unpenalised(family, int(is_free.sum()))
        if is_free.any() and len(terms := whole.separating_terms(is_free)):
            raise InputError("chance.free_terms_separate", names=names(training, terms))
    return training


def most_unpenalised(family: AnyFamily) -> float:
    """Standard errors need a dense matrix even if the rows are sparse."""
    if isinstance(family, Binomial):
        return family.most_unpenalised
    return np.inf if family.rows.sparsity is None else MAX_TERMS_WITHOUT_PENALTY


def require_room_unpenalised(family: AnyFamily, terms: int) -> None:
    if isinstance(family, Binomial):
        family.require_room_unpenalised(terms)
    elif terms > (limit := most_unpenalised(family)):
        raise InputError("fit.too_many_without_penalty", terms=terms, limit=limit)


def can_relax(family: AnyFamily, training: AnyTraining) -> bool:
    return not isinstance(family, Binomial) or len(training.varies) <= most_unpenalised(family)


def usable_folds(
    family: AnyFamily, times: np.ndarray, repeat: int = 0, forward: bool = False
) -> list[Fold[AnyFamily]]:
    """Going forward, a fold is left out if the rarer outcome has not yet occurred before it."""
    folds = make_folds(family, times, repeat, forward)
    usable = [fold for fold in folds if can_be_fitted(family, fold.times)]
    held_out = np.isin(np.arange(len(times)), [fold.held_out for fold in usable])
    # Errors on the commoner outcome alone would flatter any model.
    if (len(usable) < len(folds) and not forward) or (folds and not can_be_fitted(family, times * held_out)):
        raise InputError("chance.fold_has_all")
    return usable


def can_be_fitted(family: AnyFamily, times: np.ndarray) -> bool:
    return not isinstance(family, Binomial) or bool((times @ family.outcomes).all())
