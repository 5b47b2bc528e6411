"""The coefficients at one λ as bars."""

from dataclasses import replace
from typing import Any

import numpy as np

from regression_core.analysis.coefficients import estimates
from regression_core.analysis.result import Analysis
from regression_core.figures.axes import axis, names_axis, span
from regression_core.figures.explore.frames import Frames
from regression_core.figures.explore.series import series_view
from regression_core.figures.hints import hinted
from regression_core.figures.paths import DrawnTerms
from regression_core.figures.scene import Chart, Layer, View, figures_column
from regression_core.figures.theme import safe
from regression_core.locales import Translator
from regression_core.locales.numbers import format_number
from regression_core.models.logistic import half_widths

# Least squares on collinear terms can dwarf every penalised bar; its ghost is cut off at this multiple.
LONGEST_GHOST = 1.5
FEWEST_ROWS = 6  # Fewer bars than this are slimmed, so that they are not slabs.
ROOM_FOR_FIGURES = 76  # px
COMPACT_ROOM = 0.8  # the share of that room on a narrow chart
VALUE_HOVER = "<b>%{text}</b><br>%{x:,.4~g}"


def coefficient_chart(grid: Frames, shown: Frames, terms: DrawnTerms, t: Translator) -> Chart:
    ghost = _ghost(grid.analysis)
    views = [_bars(grid, shown, terms, ghost, t)]
    if len(terms.drawn) > len(terms.named):
        views.append(_columns(grid, shown, terms, ghost, t))
    if grid.analysis.offers("odds_ratios"):
        steps = _odds_steps(grid.analysis)[terms.named]
        whole, now = (frames.validation.path.coef[:, terms.named] * steps for frames in (grid, shown))
        views[0] = replace(views[0], name=t("heading.estimate") if len(views) == 1 else views[0].name)
        views.append(_odds_view(now, terms, span(whole, 0), [], t))
    if series := series_view(grid, shown, t):
        views[
            1 : 1 + (len(terms.drawn) > len(terms.named))
        ] = []  # It shows all the terms better than their ranks do.
        views.insert(0, series)
    return Chart(t("explore.coefficients"), views)


def interval_chart(frames: Frames, terms: DrawnTerms, t: Translator) -> Chart:
    """A fit without a penalty has no λ, but it has 95% intervals."""
    analysis, named = frames.analysis, terms.named
    coef = estimates(analysis, analysis.at(0).fit, of_training=True)[1:][named]
    reach, note = np.zeros(len(named)), ""
    if not analysis.settings.positive and not _is_wide(analysis):
        reach, note = np.nan_to_num(half_widths(analysis.training))[named], t("explore.intervals")

    ends = np.column_stack([coef - reach, coef + reach, np.full(len(named), np.nan)])
    ends[np.isinf(ends)] = np.nan

    def drawn(unit: np.ndarray) -> tuple[np.ndarray, list[float], Layer]:
        along = (ends * unit[:, None]).ravel()
        return (
            (coef * unit)[None],
            span(along, 0),
            Layer("line", along, np.repeat(np.arange(len(named)), 3), size=1.5),
        )

    values, limits, whiskers = drawn(analysis.training.moments.deviation[named])
    if truth := _truth(analysis, terms, t):
        limits = span(np.append(limits, np.asarray(truth[0].x)), 0)
    layout, layers = _bar_view(values, terms, limits, t)
    views = [
        View(
            {"layout": layout},
            [*layers, whiskers, *truth],
            name=t("heading.estimate"),
            note=_note(t("explore.truth") if truth else "", note),
        )
    ]
    if analysis.offers("odds_ratios"):
        values, limits, whiskers = drawn(_odds_steps(analysis)[named])
        views.insert(0, replace(_odds_view(values, terms, limits, [whiskers], t), note=note))
    title = t("explore.least_squares_coefficients")
    if len(named) < len(terms.names):
        title = f"{title} · {t('explore.strongest', count=len(named))}"
    return Chart(title, views)


def _is_wide(analysis: Analysis) -> bool:
    return bool(analysis.training.varies.sum() >= analysis.train_rows)


def _ghost(analysis: Analysis) -> np.ndarray | None:
    """The grey bars behind the others are the fit without a penalty, where that has a single answer."""
    if _is_wide(analysis) or analysis.least_squares is None:
        return None
    fit = analysis.least_squares.fit
    return np.where(np.isinf(estimates(analysis, fit, of_training=True)[1:]), 0, fit.per_sd)


def _odds_steps(analysis: Analysis) -> np.ndarray:
    """An odds ratio is for one standard deviation or, of a term that is only ever 0 or 1, for that step."""
    moments = analysis.training.moments
    is_indicator = np.isclose(moments.deviation**2, moments.mean * (1 - moments.mean), 1e-9, 0)
    return np.where(is_indicator, 1, moments.deviation)


def _odds_view(
    logs: np.ndarray, terms: DrawnTerms, limits: list[float], more: list[Layer], t: Translator
) -> View:
    """The bars are log-odds on an axis that is labelled in odds ratios, so they start from 1."""
    layout, layers = _bar_view(
        logs, terms, limits, t, np.where(logs > 700, np.inf, np.exp(logs.clip(max=700)))
    )
    ratios = _round_ratios(limits)
    ticks: dict[str, Any] = {
        "tickvals": np.log(ratios).tolist(),
        "ticktext": [format_number(ratio) for ratio in ratios],
    }
    layout["xaxis"] = axis(t("chance.odds_axis"), range=limits, zeroline=True, tickangle=0, **ticks)
    layers[0] = replace(layers[0], hover="<b>%{text}</b>")
    return View({"layout": layout}, [*layers, *more], name=t("heading.odds_ratio"))


def _round_ratios(limits: list[float]) -> list[float]:
    """Ticks that are about a seventh of the axis apart."""
    gap, found = (limits[1] - limits[0]) / 7, [1.0]
    rounded = (
        1.01,
        1.02,
        1.05,
        1.1,
        1.2,
        1.5,
        2,
        3,
        5,
        *(times * 10.0**power for power in range(1, 300) for times in (1, 3)),
    )
    for ratio in rounded:
        if np.log(ratio / found[-1]) >= gap and len(found) < 8:
            found.append(ratio)
    return [float(f"{1 / ratio:.2g}") for ratio in found[:0:-1]] + found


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
    truth = _truth(grid.analysis, terms, t)
    limits = _range(np.vstack([grid.per_sd[:, named], *(np.asarray(layer.x) for layer in truth)]), behind)
    layout, layers = _bar_view(shown.per_sd[:, named], terms, limits, t)
    return View(
        {"data": [] if ghost is None else [trace], "layout": layout},
        [*layers, *truth],
        name=t("explore.strongest", count=len(named)),
        note=_note(t("explore.truth") if truth else "", "" if ghost is None else t("explore.ghost")),
    )


def _note(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def _truth(analysis: Analysis, terms: DrawnTerms, t: Translator) -> list[Layer]:
    if analysis.truth is None:
        return []
    values = (analysis.truth * analysis.training.moments.deviation)[terms.named]
    hover = f"%{{x:,.4~g}} · {t('explore.true_value')}"
    return [Layer("points", values, np.arange(len(values)), "ink", 7, symbol="diamond", hover=hover)]


def _slimming(terms: DrawnTerms) -> float:
    return min(len(terms.named) / FEWEST_ROWS, 1)


def _bar_view(
    values: np.ndarray, terms: DrawnTerms, limits: list[float], t: Translator, told: np.ndarray | None = None
) -> tuple[dict[str, Any], list[Layer]]:
    places, names = np.arange(len(terms.named)), terms.names_of(terms.named)
    figures, room = figures_column(
        [[format_number(value, 3) for value in row] for row in (values if told is None else told).tolist()]
    )
    values = np.where(np.isinf(values), 0, values)
    # A typed λ may give a longer figure than any frame has.
    room["margin"]["r"] = max(room["margin"]["r"], ROOM_FOR_FIGURES)
    layout = {
        "xaxis": axis(t("common.axis_per_sd"), range=limits, zeroline=True),
        "yaxis": names_axis(terms.labels),
    }
    bars = Layer(
        "bars", values, places, terms.colours, 0.54 * _slimming(terms), texts=names, hover=VALUE_HOVER
    )
    compact = {
        "xaxis": {"tickangle": 0},
        "yaxis": {"ticktext": [safe(name) for name in terms.brief_labels]},
        "margin": {"r": round(COMPACT_ROOM * room["margin"]["r"])},
    }
    return hinted(layout | room, compact=compact), [bars, figures]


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
