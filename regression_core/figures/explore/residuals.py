"""Residuals of the rows shown, train and test apart, in four views."""

from collections.abc import Iterator
from statistics import NormalDist
from typing import Any

import numpy as np

from regression_core.figures.axes import axis, normal_scores, span
from regression_core.figures.explore.frames import Frames
from regression_core.figures.hints import hinted
from regression_core.figures.names import shorten
from regression_core.figures.scene import Chart, Layer, View
from regression_core.locales import Translator

MOST_QUANTILES = 200
MOST_BINS = 30
FAINT_LINE = {"type": "line", "layer": "below", "line": {"color": "muted", "width": 1}}


class ResidualViews:
    """Axes and bins come from the whole `grid`, so that they hold still; the marks from `shown`."""

    def __init__(self, grid: Frames, shown: Frames, t: Translator) -> None:
        analysis = grid.analysis
        self.t, self.rows = t, shown.marks
        everywhere, self.fitted = grid.marks.fitted, shown.marks.fitted
        self.names = {
            "train": "explore.rows_train",
            "test": f"explore.rows_{'test' if analysis.test_rows else 'held_out'}",
        }
        self.residuals = self.rows.target - self.fitted
        # Of a perfect fit only rounding is left, which the Q–Q plot would blow up into a pattern.
        self.residuals[np.abs(self.residuals) < 1e-12 * np.ptp(self.rows.target)] = 0
        self.fitted_range = span(everywhere)
        self.residual_range = span(self.rows.target - everywhere, 0, pad=0.04)
        self.target = shorten(analysis.target_label(t), 24)
        count = len(analysis.shown.target)
        # Marks get smaller and fainter from 20 rows to 2,000.
        self.size, self.opacity = (
            float(np.interp(np.log10(count), [1.3, 3.3], ends)) for ends in ([9, 4], [0.85, 0.4])
        )
        self.note = (
            t("explore.sampled", shown=count, count=analysis.rows_used) if count < analysis.rows_used else ""
        )

    def chart(self) -> Chart:
        views = [self.against_fitted(), self.actual_against_predicted(), self.quantiles(), self.histogram()]
        return Chart(self.t("explore.residuals"), views)

    def three_charts(self) -> list[Chart]:
        """The same views spread out, for a fit that has no path to show."""
        return [
            Chart(self.t("explore.actual_against_predicted"), [self.actual_against_predicted()]),
            Chart(self.t("explore.residuals_against_fitted"), [self.against_fitted()]),
            Chart(self.t("explore.residual_distribution"), [self.quantiles(), self.histogram()]),
        ]

    def against_fitted(self) -> View:
        layout = {
            "xaxis": axis(self.t("explore.fitted", name=self.target), range=self.fitted_range),
            "yaxis": axis(self.t("explore.residual"), range=self.residual_range),
            "shapes": [FAINT_LINE | {"xref": "paper", "x0": 0, "x1": 1, "y0": 0, "y1": 0}],
        }
        return self._view("fitted", layout, self._scatter(self.residuals))

    def actual_against_predicted(self) -> View:
        low, high = span(self.rows.target, self.fitted_range)
        layout = {
            "xaxis": axis(self.t("explore.predicted", name=self.target), range=self.fitted_range),
            "yaxis": axis(self.t("explore.actual", name=self.target), self.rows.target),
            "shapes": [FAINT_LINE | {"x0": low, "x1": high, "y0": low, "y1": high}],
        }
        return self._view("actual", layout, self._scatter(self.rows.target))

    def quantiles(self) -> View:
        """Each set of rows is standardised by itself, so that only its shape shows."""
        layers = []
        for rows, members in self._groups():
            ranks, normal = _thinned_scores(int(members.sum()))
            ordered = np.sort(_standardised(self.residuals[:, members]), axis=1)[:, ranks]
            layers.append(Layer("points", normal, ordered, size=self.size, opacity=0.8, **self._style(rows)))
        reach = -NormalDist().inv_cdf(0.5 / (len(self.rows.target) + 1))
        layout = {
            "xaxis": axis(self.t("explore.normal_quantile")),
            "yaxis": axis(self.t("explore.standardized_residual")),
            "shapes": [FAINT_LINE | {"x0": -reach, "x1": reach, "y0": -reach, "y1": reach}],
        }
        return self._view("quantiles", layout, layers)

    def histogram(self) -> View:
        groups = list(self._groups())
        bins = int(np.clip(1.2 * np.sqrt(len(self.rows.target)), 7, MOST_BINS))
        low, high = self.residual_range
        width, frames = (high - low) / bins, len(self.residuals)
        cells = (
            np.clip((self.residuals - low) // width, 0, bins - 1).astype(int)
            + bins * np.arange(frames)[:, None]
        )
        layers = []
        for place, (rows, members) in enumerate(groups):
            counts = np.bincount(cells[:, members].ravel(), minlength=frames * bins).reshape(frames, bins)
            thickness = 0.88 * width / len(groups)
            centres = low + width * (np.arange(bins) + 0.06) + thickness * (place + 0.5)
            shares = counts / members.sum()
            layers.append(
                Layer("columns", centres, shares, size=thickness, hover="%{y:.1%}", **self._style(rows))
            )
        layout = {
            "xaxis": axis(self.t("explore.residual"), range=self.residual_range),
            "yaxis": axis(self.t("explore.share_of_rows"), rangemode="tozero", tickformat="~%"),
        }
        return self._view("histogram", layout, layers)

    def _groups(self) -> Iterator[tuple[str, np.ndarray]]:
        for rows, members in (("train", ~self.rows.is_test), ("test", self.rows.is_test)):
            if members.any():
                yield rows, members

    def _style(self, rows: str) -> dict[str, Any]:
        symbol = "diamond" if rows == "test" else "circle"
        return {"colour": rows, "symbol": symbol, "name": self.t(self.names[rows])}

    def _scatter(self, y: np.ndarray) -> list[Layer]:
        hover = f"<b>{self.t('explore.row')} %{{text}}</b><br>%{{x:,.4~g}}, %{{y:,.4~g}}"
        return [
            Layer(
                "points",
                self.fitted[:, members],
                y[..., members],
                size=self.size,
                opacity=min(self.opacity + 0.2, 1) if rows == "test" else self.opacity,
                texts=[str(number) for number in self.rows.number[members].tolist()],
                hover=hover,
                **self._style(rows),
            )
            for rows, members in self._groups()
        ]

    def _view(self, kind: str, layout: dict[str, Any], layers: list[Layer]) -> View:
        return View({"layout": layout | over_legend(self.note)}, layers, name=self.t(f"explore.view_{kind}"))


def over_legend(text: str, right: int = 2) -> dict[str, Any]:
    """A layout in which a note shares the legend's line, since the heading is full of buttons."""
    return hinted({"margin": {"t": 26, "r": right}, "showlegend": True}, note=text)


def _thinned_scores(count: int) -> tuple[np.ndarray, np.ndarray]:
    """Ranks and their normal scores. They are thinned in the middle, where points overlap."""
    ranks = np.arange(count)
    if count > MOST_QUANTILES:
        along = (1 - np.cos(np.linspace(0, np.pi, MOST_QUANTILES))) / 2
        ranks = np.unique((along * (count - 1)).round().astype(int))
    return ranks, normal_scores(ranks, count)


def _standardised(residuals: np.ndarray) -> np.ndarray:
    centred = residuals - residuals.mean(axis=1, keepdims=True)
    spread = centred.std(axis=1, keepdims=True)
    return centred / np.where(spread > 0, spread, 1)
