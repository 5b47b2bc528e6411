"""The Explore scene: paths, errors, coefficients and residuals under one λ."""

from dataclasses import replace

import numpy as np

from regression_core.analysis.axis import Axis
from regression_core.analysis.result import Analysis, Result
from regression_core.design.settings import CRITERIA
from regression_core.figures.explore.across import across_axis, chosen_lines, top_counts
from regression_core.figures.explore.chances import ChanceViews
from regression_core.figures.explore.coefficients import coefficient_chart, interval_chart
from regression_core.figures.explore.errors import ABOVE_TOP_AXIS, BELOW_LAMBDA_AXIS, error_chart
from regression_core.figures.explore.frames import Frames, grid_frames, ranked_terms
from regression_core.figures.explore.residuals import ResidualViews
from regression_core.figures.explore.summary import error_text
from regression_core.figures.explore.tour import most_freedom, tour
from regression_core.figures.paths import (
    Curves,
    DrawnTerms,
    Margins,
    count_text,
    lambda_control,
    paths_view,
)
from regression_core.figures.scene import Chart, Control, Readout, Scene
from regression_core.locales import Translator
from regression_core.locales.numbers import r_squared_text
from regression_core.models.penalties import PENALTIES

ROW_VIEWS: dict[str, type[ResidualViews] | type[ChanceViews]] = {
    "gaussian": ResidualViews,
    "binomial": ChanceViews,
}


def explore_scene(
    analysis: Analysis,
    t: Translator,
    start: Result | None = None,
    criterion: str | None = None,
    *,
    axis: Axis = "lambda",
) -> Scene:
    """The scene opens at the λ of `start`, by default at the best. Least squares gives a still picture.

    The choice of a `criterion`, or of the one that chose `start`, is marked beside the two usual ones.
    The paths and the errors are drawn against `axis`.
    """
    criterion = start.rule if start and start.rule in CRITERIA else criterion
    t = analysis.words(t)
    grid, terms = grid_frames(analysis, start, criterion, axis), ranked_terms(analysis, t)
    if not analysis.has_lambda:
        return _least_squares_scene(grid, terms, t)
    scene = _scene(grid, grid, terms, t)
    opening = grid.best if start is None else grid.nearest(start.lambda_)
    control = replace(lambda_control(grid.lambdas, grid.best, grid.simplest, t), start=opening, typed=True)
    if criterion:
        control = replace(control, marks={**control.marks, criterion.upper(): grid.frame_of(criterion)})
    return replace(scene, control=control, tour=tour(grid, terms, t))


def exact_scene(result: Result, t: Translator, *, axis: Axis = "lambda") -> Scene:
    """The same picture with one frame, solved at exactly the result's λ."""
    analysis, t = result.analysis, result.analysis.words(t)
    grid, shown = grid_frames(analysis, axis=axis), Frames(analysis, result.validation, axis=axis)
    return _scene(grid, shown, ranked_terms(analysis, t), t)


def _scene(grid: Frames, shown: Frames, terms: DrawnTerms, t: Translator) -> Scene:
    # Both λ charts get the same margin, so that their cursors make one line.
    margins = Margins.around(terms, [t(f"explore.rows_{rows}") for rows in grid.errors], grid.grows_rightward)
    charts = [
        _paths_chart(grid, shown, terms, margins, t),
        coefficient_chart(grid, shown, terms, t),
        error_chart(grid, shown, margins, t),
        ROW_VIEWS[grid.analysis.traits.name](grid, shown, t).chart(),
    ]
    control = Control("λ", shown.lambdas, log=True)
    return Scene(charts, control, _readouts(shown, t), widths=(8, 7), row_height=None, title=_title(grid, t))


def _paths_chart(grid: Frames, shown: Frames, terms: DrawnTerms, margins: Margins, t: Translator) -> Chart:
    curves, top = Curves(grid.x, grid.per_sd, terms), top_counts(grid, t)
    view = paths_view(
        curves, across_axis(grid, t), t, frames=(shown.x, shown.per_sd), top=top, margins=margins
    )
    layout = view.figure["layout"] | {"shapes": chosen_lines(grid)}
    layout["margin"] = layout["margin"] | {"b": BELOW_LAMBDA_AXIS} | ({"t": ABOVE_TOP_AXIS} if top else {})
    notes = [view.note] if view.note else []
    if grid.is_stepped and (np.diff(grid.x) > 0).any():
        notes.append(t("explore.turns_back"))
    if PENALTIES[grid.analysis.settings.model].gammas:
        gamma = grid.analysis.path.method.gamma
        notes.insert(0, t("explore.gamma" if gamma < 1 else "explore.gamma_is_lasso", gamma=gamma))
    view = replace(view, figure={**view.figure, "layout": layout}, note=" · ".join(notes))
    return Chart(t("explore.paths"), [view])


def _least_squares_scene(frames: Frames, terms: DrawnTerms, t: Translator) -> Scene:
    views = ROW_VIEWS[frames.analysis.traits.name](frames, frames, t)
    charts = [interval_chart(frames, terms, t), *views.three_charts()]
    return Scene(charts, readouts=_readouts(frames, t), row_height=None, title=_title(frames, t))


def _title(frames: Frames, t: Translator) -> str:
    return f"{t(f'model.{frames.analysis.settings.model}')} · {frames.analysis.target_label(t)}"


def _readouts(frames: Frames, t: Translator) -> list[Readout]:
    label = t("explore.degrees_of_freedom" if frames.analysis.only_shrinks else "explore.terms_kept")
    total = most_freedom(frames) if frames.analysis.only_shrinks else frames.per_sd.shape[1]
    size = Readout(label, [f"{count_text(size)} / {total:,}" for size in frames.sizes.tolist()])
    rounding = 1e-24 * frames.analysis.training.moments.target_deviation**2
    errors = [
        Readout(
            t(f"explore.mse_{frames.role_of(rows)}"),
            [error_text(value) for value in np.where(error > rounding, error, 0).tolist()],
            frames.role_of(rows),
        )
        for rows, error in frames.errors.items()
    ]
    judge = "test" if "test" in frames.errors else "cv"
    explained = [r_squared_text(value) for value in frames.scores(judge).tolist()]
    if (truth := frames.analysis.truth) is not None and frames.analysis.selects:
        true, count = (
            np.count_nonzero(frames.per_sd[:, truth != 0], axis=1),
            len(frames.analysis.source.table.truth),
        )
        size = Readout(t("explore.true_terms"), [f"{kept} / {count}" for kept in true.tolist()], "cv")
        errors.insert(
            0, Readout(t("explore.false_terms"), [f"{kept:,}" for kept in (frames.sizes - true).tolist()])
        )
    return [size, *errors, Readout(t("explore.r2_test"), explained, "test")]
