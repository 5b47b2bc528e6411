"""The guided tour, from the weakest penalty to the strongest. Its captions say only what these data show."""

from dataclasses import dataclass, field

import numpy as np

from regression_core.figures.explore.frames import Frames
from regression_core.figures.explore.summary import error_text
from regression_core.figures.names import shorten
from regression_core.figures.paths import DrawnTerms, count_text
from regression_core.figures.scene import Stop
from regression_core.locales import Translator, prose
from regression_core.locales.numbers import r_squared_text

PATHS, COEFFICIENTS, ERRORS = 0, 1, 2
# Least squares is said to overfit only if its CV error is this many times its training error.
NOTABLE_GAP = 1.1
NOTABLE_GAIN = 0.001  # of the CV error
NOTABLE_MOVE = 0.01  # of the coefficients' length
FRAMES_APART = 6  # A stop that is free to choose its λ keeps this far from the others.
SHRUNK = 0.7  # of their first length


@dataclass(frozen=True)
class _Step:
    name: str  # of its title and caption
    frame: int
    chart: int
    values: dict[str, object] = field(default_factory=dict)
    also: str = ""  # the message that it adds to an earlier stop on the same model


def tour(grid: Frames, terms: DrawnTerms, t: Translator) -> list[Stop]:
    """λ only grows, and each stop is on another model. Steps that fall on one model share a stop."""
    steps = [_weakest(grid), _best(grid), _simplest(grid), _strongest(grid)]
    frames = np.arange(len(grid.lambdas))
    near = [_same_model(grid, step.frame) | (np.abs(frames - step.frame) < FRAMES_APART) for step in steps]
    is_new = ~np.any(near, axis=0)
    if thinning := _leaving(grid, terms, is_new) or _shrinking(grid, is_new):
        steps.append(thinning)
    shared: list[list[_Step]] = []
    for step in sorted(steps, key=lambda step: step.frame):
        if shared and _same_model(grid, shared[-1][0].frame)[step.frame]:
            shared[-1].append(step)
        else:
            shared.append([step])
    return [_stop(grid, group, t) for group in shared]


def most_freedom(grid: Frames) -> int:
    """Ridge has no more degrees of freedom than terms, nor than the rows leave beside the intercept."""
    return min(grid.per_sd.shape[1], grid.analysis.train_rows - grid.analysis.settings.intercept)


def _same_model(grid: Frames, frame: int) -> np.ndarray:
    """Whether each frame has this one's terms, and neither coefficients nor an error to tell them apart."""
    per_sd, cv = grid.per_sd, grid.errors["cv"]
    is_near = np.linalg.norm(per_sd - per_sd[frame], axis=1) <= NOTABLE_MOVE * np.linalg.norm(per_sd[frame])
    has_same_terms = ((per_sd != 0) == (per_sd[frame] != 0)).all(axis=1)
    # Folds still differ where the fit to all rows does not, as when it has lost its last term.
    is_identical = np.isclose(per_sd, per_sd[frame], rtol=1e-9, atol=0).all(axis=1)
    return is_identical | (is_near & has_same_terms & (np.abs(cv - cv[frame]) <= NOTABLE_GAIN * cv[frame]))


def _stop(grid: Frames, steps: list[_Step], t: Translator) -> Stop:
    first, *others = steps
    loss = t(f"tour.loss_{grid.analysis.traits.loss}")

    def figures(frame: int) -> dict[str, object]:
        errors = {rows: error_text(grid.errors[rows][frame]) for rows in ("train", "cv")}
        return errors | {"value": float(grid.lambdas[frame]), "size": _size(grid, frame, t), "loss": loss}

    sentences = [t(f"tour.caption_{first.name}", **figures(first.frame), **first.values)]
    sentences += [t(step.also, **figures(step.frame)) for step in others if step.also]
    return Stop(first.frame, prose(sentences, t), first.chart, t(f"tour.title_{first.name}"))


def _size(grid: Frames, frame: int, t: Translator) -> str:
    size = count_text(grid.sizes[frame].item())
    if grid.analysis.only_shrinks:
        return t("tour.size_df", size=size, count=most_freedom(grid))
    return t("tour.size_terms", size=size, count=grid.per_sd.shape[1])


def _weakest(grid: Frames) -> _Step:
    analysis, terms = grid.analysis, grid.per_sd.shape[1]
    overfits = grid.errors["cv"][0] > NOTABLE_GAP * grid.errors["train"][0]
    name = "overfits" if overfits else "holds_up"
    # In these three cases the weakest penalty is not near a plain fit without one.
    if analysis.path.method.is_adaptive:
        name = "adaptive"
    elif analysis.settings.positive:
        name = "positive"
    elif most_freedom(grid) < terms:
        name = "wide"
    return _Step(name, 0, ERRORS, {"count": terms, "rows": analysis.train_rows})


def _leaving(grid: Frames, terms: DrawnTerms, is_new: np.ndarray) -> _Step | None:
    """Stops where half of the terms that the best λ drops have gone, or half of all if it drops none."""
    kept, is_in = grid.sizes, grid.per_sd != 0
    has_gone, will_go = is_in[0] & ~is_in, is_in & ~is_in[-1]
    if grid.analysis.only_shrinks or not will_go.any():
        return None
    # Between terms that go within one step of the grid, the larger one lasts longer.
    final = np.flatnonzero(will_go.any(axis=1))[-1]
    last = np.abs(grid.per_sd[final] * will_go[final]).argmax()
    is_fewest_yet = kept == np.minimum.accumulate(kept)  # Terms can come back, which is no sight of leaving.
    offered = np.flatnonzero(is_new & is_fewest_yet & has_gone.any(axis=1) & is_in[:, last])
    if not len(offered):
        return None
    goal = kept[grid.best] if kept[grid.best] < kept[0] else kept[-1]
    frame = _nearest(offered, kept <= (kept[0] + goal) / 2)
    gone = np.flatnonzero(has_gone[frame])
    labelled = np.intersect1d(gone, terms.named)
    gone = labelled if len(labelled) else gone
    first = gone[is_in[:, gone].argmin(axis=0).argmin()]
    names: dict[str, object] = {
        "gone": shorten(terms.names[first], 30),
        "last": shorten(terms.names[last], 30),
    }
    return _Step("leaving", frame, PATHS, names)


def _shrinking(grid: Frames, is_new: np.ndarray) -> _Step | None:
    lengths = np.linalg.norm(grid.per_sd, axis=1)
    shares = lengths / (lengths[0] or np.nan)
    offered = np.flatnonzero(is_new & (shares > NOTABLE_MOVE) & (shares < 1 - NOTABLE_MOVE))
    if not len(offered):
        return None
    frame = _nearest(offered, shares <= max(SHRUNK, shares[offered].min()))
    return _Step("shrinking", frame, PATHS, {"share": f"{shares[frame]:.0%}"})


def _nearest(offered: np.ndarray, is_reached: np.ndarray) -> int:
    """The offered frame that is nearest to the first at which something is reached."""
    return int(offered[np.abs(offered - is_reached.argmax()).argmin()])


def _best(grid: Frames) -> _Step:
    cv = grid.errors["cv"]
    gain = float(1 - cv[grid.best] / cv[0]) if cv[0] else 0.0
    name, also = "best" if gain >= NOTABLE_GAIN else "best_unpenalised", "tour.also_best"
    if baseline := grid.analysis.unbeaten_baseline:
        # Without an intercept, a model that has no terms does not predict the mean.
        baseline = "zero" if baseline == "mean" and not grid.analysis.settings.intercept else baseline
        name, also = f"best_is_{baseline}", "tour.also_last" if baseline == "last" else "tour.also_no_terms"
    return _Step(name, grid.best, ERRORS, {"gain": f"{gain:.1%}"}, also)


def _simplest(grid: Frames) -> _Step:
    return _Step("simplest", grid.simplest, COEFFICIENTS, also="tour.also_simplest")


def _strongest(grid: Frames) -> _Step:
    last, analysis, cv = len(grid.lambdas) - 1, grid.analysis, grid.errors["cv"]
    best, worst = (r_squared_text(value) for value in grid.scores("cv")[[grid.best, last]].tolist())
    name = "too_much" if analysis.validation.beats_the_mean else "nothing_lost"
    if analysis.settings.unpenalised:
        name = "unpenalised"
    values: dict[str, object] = {"least": error_text(cv[grid.best]), "most": error_text(cv[last])}
    return _Step(name, last, ERRORS, values | {"best": best, "worst": worst}, "tour.also_strongest")
