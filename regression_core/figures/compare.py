"""The models side by side, and the stability of one of them."""

from dataclasses import replace

import numpy as np

from regression_core.analysis.comparison import aligned_by_fit, compare
from regression_core.analysis.result import Analysis, Result
from regression_core.analysis.stability import BAND, STEADY_SHARE, bootstrap, stability_at
from regression_core.figures.axes import axis, log_axis, names_axis
from regression_core.figures.names import shorten
from regression_core.figures.paths import Curves, DrawnTerms, count_text, lambda_control, paths_view
from regression_core.figures.scene import Chart, Control, Layer, Readout, Scene, View
from regression_core.locales import Translator
from regression_core.locales.numbers import format_number, r_squared_text

MOST_BARS = 15


def side_by_side_scene(ridge: Analysis, lasso: Analysis, t: Translator) -> Scene:
    """The two λs are not comparable, so the control sets how much of the training variance is left."""
    fits, *paths = aligned_by_fit(ridge, lasso)
    left_over = 1 - fits
    curves = [path.per_sd[::-1] for path in paths]
    terms, is_log = DrawnTerms.ranked(lasso.terms(t), lasso.strength), left_over[-1] > 5 * left_over[0]
    x_axis = (log_axis if is_log else axis)(t("compare.unexplained_axis"), left_over, pad=0.01)
    extent = [curve[:, terms.drawn] for curve in curves]
    y_axis = axis(t("common.axis_per_sd"), *extent, 0, side="right", zeroline=True)
    charts = []
    for model, curve in zip(("ridge", "lasso"), curves, strict=True):
        view = paths_view(Curves(left_over, curve, terms), x_axis, t)
        figure = {**view.figure, "layout": view.figure["layout"] | {"yaxis": y_axis}}
        charts.append(Chart(t(f"model.{model}"), [replace(view, figure=figure)]))
    lambdas = [path.lambdas[::-1] for path in paths]
    best = 1 - lasso.unexplained(lasso.at("min").point)[0]
    start = int(np.abs(fits - best).argmin())
    control = Control(
        t("compare.unexplained"),
        left_over,
        log=is_log,
        start=start,
        description=t("compare.unexplained_axis"),
        ends=(t("explore.weak_end"), t("explore.strong_end")),
    )
    sizes = [model.sizes(path)[::-1].tolist() for model, path in zip((ridge, lasso), paths, strict=True)]
    readouts = [
        Readout(t("compare.training_r2"), [r_squared_text(value) for value in fits.tolist()], "train"),
        Readout(t("compare.ridge_lambda"), [format_number(value) for value in lambdas[0].tolist()]),
        Readout(t("explore.degrees_of_freedom"), [count_text(df) for df in sizes[0]]),
        Readout(t("compare.lasso_lambda"), [format_number(value) for value in lambdas[1].tolist()]),
        Readout(t("explore.terms_kept"), [count_text(count) for count in sizes[1]]),
    ]
    return Scene(charts, control, readouts, row_height=440, title=t("compare.section_paths"))


def comparison_scene(analysis: Analysis, t: Translator) -> Scene:
    """The models' errors. One far worse than the best is cut short, so that the rest stay apart."""
    frame, best = compare(analysis).frame, compare(analysis).best
    errors, spreads, places = (
        compare(analysis).errors.to_numpy(),
        frame["paired_error"].to_numpy(),
        np.arange(len(frame)),
    )
    longest = min((errors + spreads).max(), 4 * (errors + spreads)[errors.argmin()]) or 1.0
    whiskers = np.column_stack([errors - spreads, errors + spreads, np.full(len(places), np.nan)]).ravel()
    colours = ["cv" if model == best else "faint" for model in frame.index]
    figures = [("→ " if error > longest else "") + format_number(error) for error in errors.tolist()]
    layers = [
        Layer("bars", errors.clip(max=longest), places, colours, 0.55),
        Layer(
            "line",
            np.where(np.repeat(errors, 3) > longest, np.nan, whiskers.clip(0, longest)),
            np.repeat(places, 3),
            size=1.5,
        ),
        Layer(
            "text", (errors + spreads).clip(max=longest) + longest / 100, places, texts=figures, align="left"
        ),
    ]
    layout = {
        "xaxis": axis(
            t("compare.error_axis", name=shorten(analysis.target_label(t))), range=[0, 1.15 * longest]
        ),
        "yaxis": names_axis([t(f"model.{model}") for model in frame.index]),
    }
    chart = Chart(
        t(f"heading.cv_{analysis.traits.loss}"),
        [View({"layout": layout}, layers, note=t("compare.whiskers"))],
    )
    return Scene([chart], widths=(1,), row_height=110 + 30 * len(frame), title=t("table.name_comparison"))


def stability_scene(analysis: Analysis, t: Translator, only: Result | None = None) -> Scene:
    """With `only`, it is the same picture with one frame, at exactly that result's λ."""
    stability, path, names = bootstrap(analysis), analysis.final_path, analysis.final_terms(t)
    lambdas, curves = path.lambdas[::-1], path.per_sd[::-1]
    low, high, frequency = stability.low[::-1], stability.high[::-1], stability.frequency[::-1]
    terms = DrawnTerms(names, stability.banded)
    shown, frames = stability, (lambdas, curves)
    if only is not None:
        shown, frames = stability_at(only), (np.array([only.lambda_]), only.final.per_sd[None])
    view = paths_view(
        Curves(lambdas, curves, terms), log_axis(t("explore.lambda_axis"), lambdas), t, frames=frames
    )
    bands = [
        {"x": np.concatenate([lambdas, lambdas[::-1]]), "y": np.concatenate([low[:, k], high[::-1, k]])}
        | {"mode": "none", "fill": "toself", "fillcolor": f"{colour}/0.13", "hoverinfo": "skip"}
        for k, colour in enumerate(terms.colours)
    ]
    layout = view.figure["layout"] | {
        "yaxis": axis(t("common.axis_per_sd"), low, high, 0, side="right", zeroline=True)
    }
    view = replace(
        view,
        figure={"data": [*bands, *view.figure["data"]], "layout": layout},
        note=t("compare.bands", level=round(100 * BAND)),
    )

    best = len(lambdas) - 1 - analysis.validation.best
    if analysis.selects:
        steadiness = frequency[best] + 1e-3 * frequency.mean(axis=0)
        second = Chart(t("compare.frequency"), [_frequency_view(terms, shown.frequency[::-1], steadiness, t)])
    else:
        second = Chart(
            t("explore.coefficients"), [_spread_view(terms, frames[1], shown.low[::-1], shown.high[::-1], t)]
        )
    sparing = int(np.searchsorted(lambdas, analysis.validation.lambda_1se))
    control = lambda_control(lambdas, best, sparing, t) if only is None else Control("λ", frames[0], log=True)
    steady = Readout(
        t("compare.steady"),
        [f"{count:,}" for count in (shown.frequency[::-1] >= STEADY_SHARE).sum(axis=1).tolist()],
    )
    charts, readouts = [Chart(t("explore.paths"), [view]), second], [steady] if analysis.selects else []
    return Scene(
        charts, control, readouts, widths=(3, 2), row_height=400, title=t("compare.section_stability")
    )


def _frequency_view(terms: DrawnTerms, frequency: np.ndarray, steadiness: np.ndarray, t: Translator) -> View:
    order = np.argsort(-steadiness, kind="stable")[:MOST_BARS]
    names, places = [terms.names[j] for j in order], np.arange(len(order))
    colours = dict(zip(terms.named.tolist(), terms.colours, strict=True))
    shares = frequency[:, order]
    bar_colours = [colours.get(j, "faint") for j in order.tolist()]
    texts = [[f"{share:.0%}" for share in row] for row in shares.tolist()]
    layers = [
        Layer("bars", shares, places, bar_colours, min(0.6, len(order) / 10)),
        Layer("text", shares + 0.015, places, texts=texts, align="left"),
    ]
    x_axis = axis(t("heading.frequency"), range=[0, 1.22], tickformat=".0%", tickvals=[0, 0.25, 0.5, 0.75, 1])
    note = (
        t("diagnose.highest_of", shown=len(order), count=len(terms.names))
        if len(order) < len(terms.names)
        else ""
    )
    return View({"layout": {"xaxis": x_axis, "yaxis": names_axis(names)}}, layers, note=note)


def _spread_view(
    terms: DrawnTerms, curves: np.ndarray, low: np.ndarray, high: np.ndarray, t: Translator
) -> View:
    places = np.arange(len(terms.named))
    ends = np.stack([low, high, np.full(low.shape, np.nan)], axis=-1).reshape(len(low), -1)
    layers = [
        Layer("line", ends, np.repeat(places, 3), "muted", 2),
        Layer("points", curves[:, terms.named], places, terms.colours, 10),
    ]
    layout = {
        "xaxis": axis(t("common.axis_per_sd"), low, high, 0, zeroline=True),
        "yaxis": names_axis(terms.labels),
    }
    return View({"layout": layout}, layers)
