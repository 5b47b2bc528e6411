"""The coefficients at one λ as bars."""

from typing import Any

import numpy as np

from regression_core.analysis.result import Analysis
from regression_core.figures.axes import axis, names_axis, span
from regression_core.figures.explore.frames import Frames
from regression_core.figures.paths import DrawnTerms
from regression_core.figures.scene import Chart, Layer, View, figures_column
from regression_core.figures.theme import safe
from regression_core.locales import Translator
from regression_core.locales.numbers import format_number
from regression_core.models.least_squares import infer, t_quantile

# Least squares on collinear terms can dwarf every penalised bar; its ghost is cut off at this multiple.
LONGEST_GHOST = 1.5
FEWEST_ROWS = 6  # Fewer bars than this are slimmed, so that they are not slabs.
ROOM_FOR_FIGURES = 76  # px
VALUE_HOVER = "<b>%{text}</b><br>%{x:,.4~g}"


def coefficient_chart(grid: Frames, shown: Frames, terms: DrawnTerms, t: Translator) -> Chart:
    ghost = _ghost(grid.analysis)
    views = [_bars(grid, shown, terms, ghost, t)]
    if len(terms.drawn) > len(terms.named):
        views.append(_columns(grid, shown, terms, ghost, t))
    return Chart(t("explore.coefficients"), views)


def interval_chart(frames: Frames, terms: DrawnTerms, t: Translator) -> Chart:
    """Least squares has no λ, but it has 95% intervals."""
    training, named = frames.analysis.training, terms.named
    values = frames.per_sd[:, named]
    reach, note = np.zeros(len(named)), ""
    if not frames.analysis.settings.positive and _ghost(frames.analysis) is not None:
        inference = infer(training)
        errors = (inference.std_errors * training.moments.deviation)[named]
        reach, note = np.nan_to_num(errors * t_quantile(0.95, inference.residual_df)), t("explore.intervals")
    ends = np.column_stack([values[0] - reach, values[0] + reach, np.full(len(named), np.nan)]).ravel()
    whiskers = Layer("line", ends, np.repeat(np.arange(len(named)), 3), size=1.5)
    layout, layers = _bar_view(values, terms, span(ends, 0), t)
    title = t("explore.least_squares_coefficients")
    if len(named) < len(terms.names):
        title = f"{title} · {t('explore.strongest', count=len(named))}"
    return Chart(title, [View({"layout": layout}, [*layers, whiskers], note=note)])


def _ghost(analysis: Analysis) -> np.ndarray | None:
    """The grey bars behind the others are least squares, unless it has no single answer."""
    is_wide = analysis.training.varies.sum() >= analysis.train_rows
    return None if is_wide or analysis.least_squares is None else analysis.least_squares.fit.per_sd


def _range(path: np.ndarray, ghost: np.ndarray) -> list[float]:
    reach = LONGEST_GHOST * np.abs(path).max()
    return span(path, np.clip(ghost, -reach, reach), 0)


def _ghost_trace(names: list[str], hover: str, t: Translator) -> dict[str, Any]:
    return {
        "type": "bar",
        "marker": {"color": "faint/0.4", "line": {"width": 0}},
        "text": [safe(name) for name in names],
        "textposition": "none",
        "hovertemplate": f"{hover} · {t('model.ols')}<extra></extra>",
    }


def _bars(grid: Frames, shown: Frames, terms: DrawnTerms, ghost: np.ndarray | None, t: Translator) -> View:
    named = terms.named
    behind = np.zeros(len(named)) if ghost is None else ghost[named]
    trace = _ghost_trace(terms.names_of(named), VALUE_HOVER, t)
    trace |= {"x": behind, "y": np.arange(len(named)), "orientation": "h", "width": 0.86 * _slimming(terms)}
    layout, layers = _bar_view(shown.per_sd[:, named], terms, _range(grid.per_sd[:, named], behind), t)
    return View(
        {"data": [] if ghost is None else [trace], "layout": layout},
        layers,
        name=t("explore.strongest", count=len(named)),
        note="" if ghost is None else t("explore.ghost"),
    )


def _slimming(terms: DrawnTerms) -> float:
    return min(len(terms.named) / FEWEST_ROWS, 1)


def _bar_view(
    values: np.ndarray, terms: DrawnTerms, limits: list[float], t: Translator
) -> tuple[dict[str, Any], list[Layer]]:
    places, names = np.arange(len(terms.named)), terms.names_of(terms.named)
    figures, room = figures_column([[format_number(value, 3) for value in row] for row in values.tolist()])
    # A typed λ may give a longer figure than any frame has.
    room["margin"]["r"] = max(room["margin"]["r"], ROOM_FOR_FIGURES)
    layout = {
        "xaxis": axis(t("common.axis_per_sd"), range=limits, zeroline=True),
        "yaxis": names_axis(terms.labels),
    }
    bars = Layer(
        "bars", values, places, terms.colours, 0.54 * _slimming(terms), texts=names, hover=VALUE_HOVER
    )
    return layout | room, [bars, figures]


def _columns(grid: Frames, shown: Frames, terms: DrawnTerms, ghost: np.ndarray | None, t: Translator) -> View:
    """Every drawn term, strongest first."""
    drawn, hover = terms.drawn, "<b>%{text}</b><br>%{y:,.4~g}"
    places, names = np.arange(1, len(drawn) + 1), terms.names_of(drawn)
    behind = np.zeros(len(drawn)) if ghost is None else ghost[drawn]
    trace = _ghost_trace(names, hover, t) | {"x": places, "y": behind, "width": 0.9}
    layout = {
        "xaxis": axis(t("explore.rank_axis"), [0, len(drawn) + 1], pad=0.005, showgrid=False),
        "yaxis": axis(t("common.axis_per_sd"), range=_range(grid.per_sd[:, drawn], behind), zeroline=True),
    }
    colours = terms.colours + ["muted"] * (len(drawn) - len(terms.named))
    thickness = 0.6 if len(drawn) < 100 else 1.0
    bars = Layer("columns", places, shown.per_sd[:, drawn], colours, thickness, texts=names, hover=hover)
    is_all = len(drawn) == len(terms.names)
    return View(
        {"data": [] if ghost is None else [trace], "layout": layout},
        [bars],
        name=t("explore.all_terms" if is_all else "explore.strongest", count=len(drawn)),
        note="" if ghost is None else t("explore.ghost"),
    )
