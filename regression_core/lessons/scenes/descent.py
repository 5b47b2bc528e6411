"""Lesson 8: the trail of gradient descent, and the iterations that real solvers take."""

import numpy as np

from regression_core.figures.scene import Chart, Control, Layer, Readout, Scene, View
from regression_core.lessons.scenes.parts import (
    LEGEND_INSIDE,
    Trace,
    bowl,
    coefficient_axis,
    figure,
    followed,
    label,
    marks,
    plane,
    powers_axis,
    readout,
)
from regression_core.lessons.simulations.descent import (
    BUDGETS,
    LAMBDAS,
    SOLVER_LAMBDAS,
    SOLVER_SHAPE,
    START,
    STEPS_DRAWN,
    Descent,
    Race,
)
from regression_core.locales import Translator

RINGS = (0.2, 0.4, 0.6, 0.8, 1.0)  # of the way from the solution to the contour through the start
SOLVER_STYLES = {"lsqr": ("blue", 5), "sparse_cg": ("gold", 2.5), "sag": ("pink", 2.5)}


def descent_scene(descent: Descent, t: Translator) -> Scene:
    steps, condition = descent.steps, descent.condition
    up = powers_axis(t("lesson.steps"), 2, 2 * steps.max())
    by_lambda = followed(LAMBDAS, {"orange": steps}, (_lambda_axis(LAMBDAS), up))
    across = powers_axis(t("lesson.condition"), 1, 1.2 * condition.max())
    charts = [
        Chart(t("lesson.trail_chart"), [_trail(descent, t)], down=2),
        Chart(t("lesson.steps_by_lambda"), [by_lambda]),
        Chart(t("lesson.steps_by_condition"), [followed(condition, {"orange": steps}, (across, up))]),
    ]
    readouts = [
        readout(t("lesson.smallest_curvature"), descent.smallest, "blue"),
        readout(t("lesson.condition"), condition),
        readout(t("lesson.steps_needed"), steps, "orange"),
    ]
    return Scene(charts, _control(LAMBDAS, t), readouts, widths=(1.6, 1))


def solvers_scene(race: Race, t: Translator) -> Scene:
    layers = []
    for solver, (colour, width) in SOLVER_STYLES.items():
        spent, errors = race.spent[solver], np.maximum(race.errors[solver], 1e-12)
        layers += [
            Layer("line", spent, errors, colour, width, name=solver),
            Layer("points", spent, errors, colour, width + 5),
        ]
    x = powers_axis(t("lesson.iterations"), 0.9, 1.2 * BUDGETS[-1])
    y = powers_axis(t("lesson.distance_left"), 1e-7, 2, tickformat="", exponentformat="power", minexponent=2)
    counts = {colour: race.iterations[solver] for solver, (colour, _) in SOLVER_STYLES.items()}
    limit = label(
        (1, np.log10(BUDGETS[-1])), t("lesson.limit", count=BUDGETS[-1]), xref="paper", xanchor="right"
    )
    axes = _lambda_axis(SOLVER_LAMBDAS), powers_axis(t("lesson.iterations"), 2, 2 * BUDGETS[-1])
    note = t("lesson.solver_table", rows=SOLVER_SHAPE[0], columns=SOLVER_SHAPE[1])
    charts = [
        Chart(t("lesson.convergence_chart"), [View(figure(x, y), layers, note=note)]),
        Chart(t("lesson.iterations_chart"), [followed(SOLVER_LAMBDAS, counts, axes, annotations=[limit])]),
    ]
    readouts = [readout(t("lesson.condition"), race.condition)]
    readouts += [
        Readout(
            solver, [f"{count}+" if count >= BUDGETS[-1] else str(count) for count in counts[colour]], colour
        )
        for solver, (colour, _) in SOLVER_STYLES.items()
    ]
    return Scene(charts, _control(SOLVER_LAMBDAS, t), readouts, widths=(1.25, 1))


def _control(lambdas: np.ndarray, t: Translator) -> Control:
    jumps = {t("lesson.some_ridge"): 3 * len(lambdas) // 5, t("lesson.much_ridge"): len(lambdas) - 1}
    ends = t("lesson.trough"), t("lesson.round_bowl")
    return Control("λ", lambdas, log=True, marks=jumps, start=len(lambdas) // 6, ends=ends)


def _lambda_axis(lambdas: np.ndarray) -> Trace:
    return powers_axis("λ", lambdas[0], lambdas[-1])


def _trail(descent: Descent, t: Translator) -> View:
    gap = START - descent.solutions
    at_start = np.einsum("li,lij,lj->l", gap, descent.curvatures, gap) / 2
    relative = descent.curvatures / at_start[:, None, None]
    layers = [
        *bowl(descent.solutions, relative, [share**2 for share in RINGS], "blue"),
        marks("line", descent.trail, "orange", 1.6),
        marks("points", descent.trail, "orange", 5),
        marks("points", START[None], "ink", 10),
        marks("points", descent.solutions[:, None], "ink", 11, symbol="diamond", name=t("lesson.solution")),
    ]
    x, y = coefficient_axis("b₁", [-3.2, 2.4]), coefficient_axis("b₂", [-0.6, 3.9])
    start = label(START, t("lesson.start"), "ink", 14, xanchor="right", xshift=-8)
    return View(
        plane(x, y, annotations=[start], legend=LEGEND_INSIDE),
        layers,
        note=t("lesson.first_steps", count=STEPS_DRAWN),
    )
