"""The horizontal axis that the paths and the errors share."""

from typing import Any

import numpy as np

from regression_core.analysis.positions import full_norm
from regression_core.figures.axes import axis, log_axis
from regression_core.figures.explore.frames import Frames
from regression_core.figures.paths import Counts
from regression_core.locales import Translator

PAD = 0.012
NEARLY_UNPENALISED = 0.8
MOST_TERMS_TICKED = 10


def across_title(grid: Frames, t: Translator) -> str:
    """It says so where the axis is not quite the textbook's."""
    analysis = grid.analysis
    if grid.axis == "lambda":
        return t("explore.lambda_axis")
    if grid.axis == "shrinkage" and not full_norm(analysis).is_unpenalised:
        return t("explore.across_largest_norm")
    if grid.is_stepped:
        # Only the plain lasso's count of terms is an unbiased estimate of its degrees of freedom.
        return t("explore.across_lasso_df" if analysis.settings.model == "lasso" else "explore.terms_kept")
    return t(f"explore.across_{grid.axis}")


def across_extent(grid: Frames) -> np.ndarray:
    """What the axis must span. A size is shown from 0, and up to least squares if the path nears that."""
    ends = [0, 1] if grid.axis == "shrinkage" and grid.x.max() > NEARLY_UNPENALISED else [0]
    return np.append(grid.x, ends) if grid.grows_rightward else grid.x


def across_axis(grid: Frames, t: Translator) -> dict[str, Any]:
    title = across_title(grid, t)
    if grid.axis == "lambda":
        return log_axis(title, grid.x, pad=PAD)
    ticks = {"dtick": 1} if grid.axis == "df" and 1 <= grid.x.max() <= MOST_TERMS_TICKED else {}
    return axis(title, across_extent(grid), pad=PAD, tickangle=0, showgrid=not grid.is_stepped, **ticks)


def top_counts(grid: Frames, t: Translator) -> Counts | None:
    """The model's size at each frame, unless the axis itself gives it."""
    if grid.axis == "df":
        return None
    return Counts(t("explore.top_df" if grid.analysis.only_shrinks else "explore.top_terms"), grid.sizes)


def chosen_lines(grid: Frames) -> list[dict[str, Any]]:
    """Dotted lines at the chosen λs."""
    line = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
    style = {"line": {"color": "muted/0.8", "width": 1, "dash": "dot"}}
    frames = [grid.frame_of(rule) for rule in ("min", "1se", grid.criterion) if rule]
    return [line | style | {"x0": x, "x1": x} for x in grid.x[frames].tolist()]


def chosen_names(grid: Frames, t: Translator) -> list[dict[str, Any]]:
    """The two chosen λs' names lean away from each other, so that they never collide."""
    # Plotly places an annotation on a log axis by its exponent.
    along = np.log10(grid.x) if grid.axis == "lambda" else grid.x
    names = [(along[grid.best], t("explore.min")), (along[grid.simplest], t("explore.one_se"))]
    left, right = sorted(names[::-1] if grid.grows_rightward else names, key=lambda pair: pair[0])
    shift = 6 if right[0] - left[0] > 0.045 * np.ptp(along) else -2
    on_top = {"yref": "paper", "y": 1, "yanchor": "bottom"}
    found = [
        {"text": left[1], "x": float(left[0]), "xanchor": "right", "xshift": shift} | on_top,
        {"text": right[1], "x": float(right[0]), "xanchor": "left", "xshift": -shift} | on_top,
    ]
    if grid.criterion:  # It stands inside the plot, since it may choose the same λ as another rule.
        x = float(along[grid.frame_of(grid.criterion)])
        inside = {"yref": "paper", "y": 1, "yanchor": "top", "xanchor": "right", "font": {"color": "ink"}}
        found.append({"text": grid.criterion.upper(), "x": x, "bgcolor": "paper", "xshift": -2} | inside)
    return found
