"""The guided tour, from least squares to the mean. Its captions say only what these data show."""

import numpy as np

from regression_core.figures.axes import shorten
from regression_core.figures.explore.frames import Frames
from regression_core.figures.explore.summary import error_text
from regression_core.figures.paths import DrawnTerms, count_text
from regression_core.figures.scene import Stop
from regression_core.locales import Translator
from regression_core.locales.numbers import r_squared_text

PATHS, COEFFICIENTS, ERRORS = 0, 1, 2
# Least squares is said to overfit only if its CV error is this many times its training error.
NOTABLE_GAP = 1.1


def tour(grid: Frames, terms: DrawnTerms, t: Translator) -> list[Stop]:
    thinning = _shrinking(grid, t) if grid.analysis.only_shrinks else _leaving(grid, terms, t)
    return [_unpenalised(grid, t), thinning, _best(grid, t), _simplest(grid, t), _too_much(grid, t)]


def _stop(name: str, frame: int, chart: int, t: Translator, **values: object) -> Stop:
    return Stop(frame, t(f"tour.caption_{name}", **values), chart, t(f"tour.title_{name}"))


def _gain(grid: Frames) -> float:
    """The share of the CV error at the smallest λ that the best λ removes."""
    cv = grid.errors["cv"]
    return float(1 - cv[grid.best] / cv[0]) if cv[0] else 0.0


def _size(grid: Frames, frame: int, t: Translator) -> str:
    key = "tour.size_df" if grid.analysis.only_shrinks else "tour.size_terms"
    return t(key, size=count_text(grid.sizes[frame].item()), count=grid.per_sd.shape[1])


def _unpenalised(grid: Frames, t: Translator) -> Stop:
    train, cv = float(grid.errors["train"][0]), float(grid.errors["cv"][0])
    name = "overfits" if cv > NOTABLE_GAP * train else "holds_up"
    if grid.analysis.path.method.is_adaptive:  # Its weakest penalty is not near least squares.
        name = "adaptive"
    return _stop(name, 0, ERRORS, t, train=error_text(train), cv=error_text(cv))


def _leaving(grid: Frames, terms: DrawnTerms, t: Translator) -> Stop:
    """Stops where half of the terms that the best λ drops have gone, or half of all if it drops none."""
    kept = grid.sizes
    goal = kept[grid.best] if kept[grid.best] < kept[0] else kept[-1]
    frame = int((kept <= (kept[0] + goal) / 2).argmax())
    is_in = grid.per_sd != 0
    gone = np.flatnonzero(is_in[0] & ~is_in[frame])
    if not len(gone):
        return _shrinking(grid, t)
    labelled = np.intersect1d(gone, terms.named)
    gone = labelled if len(labelled) else gone
    names, first = terms.names, gone[is_in[:, gone].argmin(axis=0).argmin()]
    leavers = np.flatnonzero(is_in.any(axis=0) & ~is_in[-1])
    exits = is_in[::-1, leavers].argmax(axis=0)
    final = leavers[exits == exits.min()]
    # Between terms that go within one step of the grid, the larger one lasts longer.
    last = final[np.abs(grid.per_sd[-1 - exits.min(), final]).argmax()] if len(final) else first
    values = {
        "gone": shorten(names[first], 30),
        "last": shorten(names[last], 30),
        "size": _size(grid, frame, t),
    }
    return _stop("leaving", frame, PATHS, t, value=float(grid.lambdas[frame]), **values)


def _shrinking(grid: Frames, t: Translator) -> Stop:
    lengths = np.linalg.norm(grid.per_sd, axis=1)
    frame = int((lengths <= 0.7 * lengths[0]).argmax())
    share = f"{lengths[frame] / (lengths[0] or 1):.0%}"
    value, size = float(grid.lambdas[frame]), _size(grid, frame, t)
    return _stop("shrinking", frame, PATHS, t, value=value, share=share, size=size)


def _best(grid: Frames, t: Translator) -> Stop:
    frame, gain = grid.best, _gain(grid)
    name = "best" if gain >= 0.001 else "best_unpenalised"
    if baseline := grid.analysis.unbeaten_baseline:
        name = f"best_is_{baseline}"
    values = {"value": float(grid.lambdas[frame]), "cv": error_text(grid.errors["cv"][frame])}
    return _stop(name, frame, ERRORS, t, gain=f"{gain:.1%}", size=_size(grid, frame, t), **values)


def _simplest(grid: Frames, t: Translator) -> Stop:
    frame = grid.simplest
    name = "simplest" if frame > grid.best else "simplest_is_best"
    values = {"value": float(grid.lambdas[frame]), "cv": error_text(grid.errors["cv"][frame])}
    return _stop(name, frame, COEFFICIENTS, t, size=_size(grid, frame, t), **values)


def _too_much(grid: Frames, t: Translator) -> Stop:
    last = len(grid.lambdas) - 1
    best, worst = (r_squared_text(value) for value in grid.scores("cv")[[grid.best, last]].tolist())
    errors = {"least": error_text(grid.errors["cv"][grid.best]), "most": error_text(grid.errors["cv"][last])}
    name = "too_much" if grid.simplest < last else "nothing_lost"
    return _stop(name, last, ERRORS, t, value=float(grid.lambdas[last]), best=best, worst=worst, **errors)
