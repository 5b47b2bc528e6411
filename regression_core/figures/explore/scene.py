"""The Explore scene: paths, errors, coefficients and residuals under one λ."""

from dataclasses import replace

from regression_core.analysis.result import Analysis, Result
from regression_core.figures.explore.coefficients import coefficient_chart, interval_chart
from regression_core.figures.explore.errors import chosen_lines, error_chart, lambda_axis
from regression_core.figures.explore.frames import Frames, grid_frames, one_frame, only_shrinks, ranked_terms
from regression_core.figures.explore.residuals import ResidualViews
from regression_core.figures.explore.summary import error_text, r_squared_text
from regression_core.figures.explore.tour import tour
from regression_core.figures.paths import Terms, count_text, label_margin, paths_view
from regression_core.figures.scene import Chart, Control, Readout, Scene
from regression_core.locales import Translator


def explore_scene(analysis: Analysis, t: Translator, start: float | None = None) -> Scene:
    """It opens at the λ nearest to `start`, by default at the best. Least squares gives a still picture."""
    grid, terms = grid_frames(analysis), ranked_terms(analysis, t)
    if analysis.settings.model == "ols":
        return _least_squares_scene(grid, terms, t)
    scene = _scene(grid, grid, terms, t)
    marks = {t("explore.min"): grid.best, t("explore.one_se"): grid.simplest}
    control = Control(
        "λ",
        grid.lambdas,
        log=True,
        marks=marks,
        start=grid.best if start is None else grid.nearest(start),
        description=t("explore.penalty_strength"),
        ends=(t("explore.weak_end"), t("explore.strong_end")),
        typed=True,
    )
    return replace(scene, control=control, tour=tour(grid, terms, t))


def exact_scene(result: Result, t: Translator) -> Scene:
    """The same picture with one frame, solved at exactly the result's λ."""
    return _scene(grid_frames(result.analysis), one_frame(result), ranked_terms(result.analysis, t), t)


def _scene(grid: Frames, shown: Frames, terms: Terms, t: Translator) -> Scene:
    # One margin for both λ charts, so that their cursors make one line.
    margin = label_margin([*terms.labels, *(t(f"explore.rows_{rows}") for rows in grid.errors)])
    charts = [
        _paths_chart(grid, shown, terms, margin, t),
        coefficient_chart(grid, shown, terms, t),
        error_chart(grid, shown, margin, t),
        Chart(t("explore.residuals"), ResidualViews(grid, shown, t).all()),
    ]
    control = Control("λ", shown.lambdas, log=True)
    return Scene(charts, control, _readouts(shown, t), widths=(8, 7), row_height=None, title=_title(grid, t))


def _paths_chart(grid: Frames, shown: Frames, terms: Terms, margin: int, t: Translator) -> Chart:
    top = t("explore.top_df" if only_shrinks(grid.analysis) else "explore.top_terms"), grid.sizes
    x_axis = lambda_axis(grid, t)
    frames = shown.lambdas, shown.standardized
    view = paths_view(
        terms, grid.lambdas, grid.standardized, x_axis, t, frames=frames, top=top, margin=margin
    )
    layout = view.figure["layout"] | {"shapes": chosen_lines(grid)}
    return Chart(t("explore.paths"), [replace(view, figure={**view.figure, "layout": layout})])


def _least_squares_scene(frames: Frames, terms: Terms, t: Translator) -> Scene:
    views = ResidualViews(frames, frames, t)
    charts = [
        interval_chart(frames, terms, t),
        Chart(t("explore.actual_against_predicted"), [views.actual_against_predicted()]),
        Chart(t("explore.residuals_against_fitted"), [views.against_fitted()]),
        Chart(t("explore.residual_distribution"), [views.quantiles(), views.histogram()]),
    ]
    return Scene(charts, readouts=_readouts(frames, t), row_height=None, title=_title(frames, t))


def _title(frames: Frames, t: Translator) -> str:
    return f"{t(f'model.{frames.analysis.settings.model}')} · {frames.analysis.target_label(t)}"


def _readouts(frames: Frames, t: Translator) -> list[Readout]:
    label = t("explore.degrees_of_freedom" if only_shrinks(frames.analysis) else "explore.terms_kept")
    total = frames.standardized.shape[1]
    size = Readout(label, [f"{count_text(size)} / {total:,}" for size in frames.sizes.tolist()])
    rounding = 1e-24 * frames.analysis.variance.train
    errors = [
        Readout(
            t(f"explore.mse_{rows}"),
            [error_text(value) for value in (error * (error > rounding)).tolist()],
            rows,
        )
        for rows, error in frames.errors.items()
    ]
    judge = "test" if "test" in frames.errors else "cv"
    explained = [r_squared_text(value) for value in frames.r_squared(judge).tolist()]
    return [size, *errors, Readout(t(f"explore.r2_{judge}"), explained, judge)]
