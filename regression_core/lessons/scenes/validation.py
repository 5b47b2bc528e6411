"""Lesson 4: the λ that one split picks, beside the λ that all the folds pick together."""

import numpy as np

from regression_core.figures.axes import axis
from regression_core.figures.scene import Chart, Control, Layer, Readout, Scene, View
from regression_core.lessons.scenes.parts import (
    HIDDEN_AXIS,
    LEGEND_IN_CORNER,
    Trace,
    apart,
    curve,
    figure,
    fixed,
    powers_axis,
    readout,
    so_far,
)
from regression_core.lessons.simulations.tradeoff import TEST_X, truth
from regression_core.lessons.simulations.validation import (
    FOLDS_IN_TURN,
    FOLDS_OF_SHUFFLE,
    LAMBDAS,
    ROWS_X,
    SHUFFLES,
    Sample,
    Shuffles,
    Turns,
)
from regression_core.locales import Translator
from regression_core.locales.numbers import format_number

HIGHEST_ERROR = 0.3


def shuffles_scene(shuffles: Shuffles, t: Translator) -> Scene:
    sample, by_split, by_cv = shuffles.sample, shuffles.split_error.argmin(1), shuffles.cv_error.argmin(1)
    scores = shuffles.split_error.min(axis=1)
    telling = {"lesson.luckiest": scores.argmin(), "lesson.unluckiest": scores.argmax()}
    jumps = {t(key): int(frame) for key, frame in sorted(telling.items(), key=lambda pair: pair[1])}
    jumps[t("lesson.all_shuffles", count=SHUFFLES)] = SHUFFLES - 1
    control = Control(t("lesson.shuffle"), np.arange(1, SHUFFLES + 1), marks=jumps)
    fits = [
        Layer("line", TEST_X, sample.fits[by_split], "test", 3, name=t("lesson.by_split")),
        Layer("line", TEST_X, sample.fits[by_cv], "cv", 3, name=t("lesson.by_cv")),
    ]
    held_out = int(shuffles.held_out[0].sum())
    charts = [
        Chart(t("lesson.same_rows", count=len(ROWS_X)), [_rows(sample, shuffles.held_out, fits, t)]),
        Chart(t("lesson.split_chart", count=held_out), [_verdicts(sample, shuffles.split_error, "test", t)]),
        Chart(t("lesson.cv_chart", count=FOLDS_OF_SHUFFLE), [_verdicts(sample, shuffles.cv_error, "cv", t)]),
    ]
    readouts = [
        readout(t("lesson.by_split"), LAMBDAS[by_split], "test", digits=2),
        Readout(t("lesson.its_score"), fixed(scores, 3), "test"),
        readout(t("lesson.by_cv"), LAMBDAS[by_cv], "cv", digits=2),
        Readout(t("lesson.its_score"), fixed(shuffles.cv_error.min(axis=1), 3), "cv"),
    ]
    captions = [_shuffle_caption(shuffles, frame, t) for frame in range(SHUFFLES)]
    return Scene(charts, control, readouts, captions, widths=(1.15, 1, 1))


def turns_scene(turns: Turns, t: Translator) -> Scene:
    sample, deal, counts = turns.sample, turns.deal, np.arange(1, FOLDS_IN_TURN + 1)
    jumps = {t("lesson.half_way"): FOLDS_IN_TURN // 2 - 1, t("lesson.all_folds"): FOLDS_IN_TURN - 1}
    control = Control(t("lesson.fold"), counts, marks=jumps)
    is_held, is_scored = deal.fold_of_row == counts[:, None] - 1, deal.fold_of_row < counts[:, None]
    along, misses = apart(ROWS_X[:, None] * [1, 1]), np.column_stack([sample.y, turns.predicted])
    layers = [
        Layer("line", along, apart(np.where(is_scored[..., None], misses, np.nan)), "cv", 2),
        Layer("line", along, apart(np.where(is_held[..., None], misses, np.nan)), "test", 3),
        Layer("line", TEST_X, turns.fits, "train", 3, name=t("lesson.fit_to_others")),
    ]
    charts = [
        Chart(t("lesson.turns_chart"), [_rows(sample, is_held, layers, t)], down=3),
        Chart(t("lesson.folds_chart"), [_folds(t)]),
        Chart(t("lesson.running_chart"), [_running(turns, t)], down=2),
    ]
    scored, chosen = is_scored.sum(axis=1), LAMBDAS[deal.running_error.argmin(axis=1)]
    readouts = [
        Readout(t("lesson.rows_scored"), [f"{count} / {len(ROWS_X)}" for count in scored]),
        readout(t("lesson.best_so_far"), chosen, "cv", digits=2),
        Readout(t("lesson.its_score"), fixed(deal.running_error.min(axis=1), 3), "cv"),
    ]
    stages = ["first", *["next"] * (FOLDS_IN_TURN - 2), "last"]
    captions = [
        t(f"lesson.say_turn_{stage}", folds=folds, count=count, value=format_number(value, 2))
        for stage, folds, count, value in zip(stages, counts, scored, chosen.tolist(), strict=True)
    ]
    return Scene(charts, control, readouts, captions, widths=(1, 1.1))


def _shuffle_caption(shuffles: Shuffles, frame: int, t: Translator) -> str:
    split, cv = shuffles.split_error, shuffles.cv_error
    if frame == SHUFFLES - 1:
        ends = np.array([end(error.min(axis=1)) for error in (split, cv) for end in (np.min, np.max)])
        low, high, cv_low, cv_high = fixed(ends, 3)
        earned = [shuffles.sample.true_error[error.argmin(axis=1)].mean() for error in (split, cv)]
        values = dict(zip(("true", "cv_true"), fixed(np.array(earned), 3), strict=True))
        values |= {"low": low, "high": high, "cv_low": cv_low, "cv_high": cv_high}
        return t("lesson.say_shuffles", count=SHUFFLES, **values)
    chosen = split[frame].argmin()
    score, true = fixed(np.array([split[frame, chosen], shuffles.sample.true_error[chosen]]), 3)
    luck = "lucky" if split[frame, chosen] < shuffles.sample.true_error[chosen] else "unlucky"
    return t(f"lesson.say_{luck}", value=format_number(float(LAMBDAS[chosen]), 2), score=score, true=true)


def _rows(sample: Sample, is_held: np.ndarray, fits: list[Layer], t: Translator) -> View:
    layers = [
        *fits,
        Layer("points", ROWS_X, sample.y, "muted", 6),
        Layer("points", ROWS_X, np.where(is_held, sample.y, np.nan), "test", 12, name=t("lesson.held_out")),
    ]
    x, y = axis("x", TEST_X, pad=0.025, showgrid=False), axis("y", sample.y, pad=0.08, showgrid=False)
    true = curve(TEST_X, truth(TEST_X), "ink", width=1.5, dash="dash")
    return View(figure(x, y, [true], legend=LEGEND_IN_CORNER), layers)


def _verdicts(sample: Sample, errors: np.ndarray, colour: str, t: Translator) -> View:
    """Every shuffle's curve is faint and this one's is bold. Their lowest points gather as they are seen."""
    chosen, lowest = LAMBDAS[errors.argmin(axis=1)], errors.min(axis=1)
    others = curve(apart(np.tile(LAMBDAS, (len(errors), 1))), apart(errors), f"{colour}/0.16", width=1)
    layers = [
        Layer("points", chosen, so_far(lowest), colour, 7, opacity=0.7),
        Layer("line", LAMBDAS, errors, colour, 3),
        Layer("points", chosen[:, None], lowest[:, None], "ink", 11),
    ]
    return View(_error_figure(sample, [others], t), layers, note=t("lesson.true_dashed"))


def _running(turns: Turns, t: Translator) -> View:
    errors, running = turns.deal.fold_errors, turns.deal.running_error
    earlier = apart(np.moveaxis(so_far(errors.T), 0, -1))
    lowest = LAMBDAS[running.argmin(axis=1), None], running.min(axis=1)[:, None]
    layers = [
        Layer("line", apart(np.tile(LAMBDAS, (len(errors), 1))), earlier, "test", 1, opacity=0.3),
        Layer("line", LAMBDAS, errors, "test", 2, name=t("lesson.this_fold")),
        Layer("line", LAMBDAS, running, "cv", 4, name=t("lesson.mean_so_far")),
        Layer("points", *lowest, "ink", 11),
    ]
    return View(_error_figure(turns.sample, [], t), layers, note=t("lesson.true_dashed"))


def _error_figure(sample: Sample, data: list[Trace], t: Translator) -> Trace:
    x = powers_axis("λ", LAMBDAS[0] / 1.3, LAMBDAS[-1], tickformat="", exponentformat="power", minexponent=2)
    true = curve(LAMBDAS, sample.true_error, "ink", width=1.5, dash="dash")
    return figure(x, axis(t("lesson.squared_error"), [0, HIGHEST_ERROR], pad=0), [*data, true])


def _folds(t: Translator) -> View:
    """The folds as a row of blocks, of which one is held out."""
    numbers, is_held = np.arange(1, FOLDS_IN_TURN + 1), np.eye(FOLDS_IN_TURN)
    layers = [
        Layer("columns", numbers, 1 - is_held, "train", 0.9, opacity=0.3, name=t("lesson.trained_on")),
        Layer("columns", numbers, is_held, "test", 0.9, opacity=0.75, name=t("lesson.held_out")),
        Layer("text", numbers, np.full(FOLDS_IN_TURN, 0.5), "ink", 15, texts=list(map(str, numbers))),
    ]
    x, y = axis("", [0.5, FOLDS_IN_TURN + 0.5], pad=0), axis("", [0, 1], pad=0.1)
    return View(figure(x | HIDDEN_AXIS, y | HIDDEN_AXIS, margin={"b": 24}), layers)
