"""How the chances of a yes/no target match its outcomes, in four views."""

from typing import Any

import numpy as np

from regression_core.analysis.chances import Binned, sums_by_bin
from regression_core.analysis.links import MOST_ROWS_ALONG_A_PATH
from regression_core.analysis.measures import binned_along
from regression_core.design.outcome import Outcome
from regression_core.figures.axes import axis, span
from regression_core.figures.explore.frames import Frames
from regression_core.figures.explore.residuals import FAINT_LINE, over_legend
from regression_core.figures.names import shorten
from regression_core.figures.scene import Chart, Layer, View, band
from regression_core.locales import Translator

BARS = 20
ROWS_PER_GROUP = 25
OUTCOME_COLOURS = ("faint", "purple")  # of no, and of yes
SHARE: dict[str, Any] = {"tickformat": "~%"}


def outcome_names(outcome: Outcome, t: Translator) -> list[str]:
    return [shorten(name, 16) for name in (outcome.other_label(t), outcome.event)]


def outcome_columns(shares: list[np.ndarray], top: float, names: list[str]) -> list[Layer]:
    """The shares of the noes and of the yeses, side by side, in equal bins of chance up to `top`."""
    width = top / BARS
    return [
        Layer(
            "columns",
            width * (np.arange(BARS) + 0.28 + 0.44 * place),
            values,
            colour,
            0.44 * width,
            name=name,
            hover="%{y:.1%}",
        )
        for place, (values, colour, name) in enumerate(zip(shares, OUTCOME_COLOURS, names, strict=True))
    ]


def calibration_points(found: Binned, groups: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """In groups of like rows: the mean chance, the share of events, and its standard error."""
    grouped = found.in_groups(groups)
    with np.errstate(invalid="ignore"):
        return (
            grouped.chance / grouped.weight,
            grouped.events / grouped.weight,
            grouped.variance**0.5 / grouped.weight,
        )


def count_groups(rows: int, most: int) -> int:
    return int(np.clip(rows // ROWS_PER_GROUP, 4, most))


class ChanceViews:
    """Axes come from the whole `grid`, so that they hold still; the marks from `shown`."""

    def __init__(self, grid: Frames, shown: Frames, t: Translator) -> None:
        analysis = grid.analysis
        assert analysis.roles.outcome is not None
        self.t, self.outcomes = t, outcome_names(analysis.roles.outcome, t)
        self.everywhere, self.rows = (
            binned_along(analysis, tuple(one.lambdas.tolist())) for one in (grid, shown)
        )
        self.names = {
            "train": t("explore.rows_train"),
            "test": t(f"explore.rows_{'test' if analysis.test_rows else 'held_out'}"),
        }
        self.count = analysis.test_rows or analysis.train_rows
        self.chance_title = t("chance.axis", name=shorten(analysis.target_label(t), 24))
        # Where events are rare, all chances are small, and an axis up to 1 would be nearly empty.
        highest = np.nanmax(calibration_points(self.everywhere["test"], 50)[0])
        self.top = float(min(np.ceil(11 * highest) / 10, 1))
        is_sampled = analysis.rows_used > MOST_ROWS_ALONG_A_PATH
        self.note = (
            t("explore.sampled", shown=MOST_ROWS_ALONG_A_PATH, count=analysis.rows_used) if is_sampled else ""
        )

    def chart(self) -> Chart:
        return Chart(
            self.t("chance.chart"), [self.roc(), self.calibration(), self.by_outcome(), self.residuals()]
        )

    def three_charts(self) -> list[Chart]:
        """The same views spread out, for a fit that has no path to show."""
        return [
            Chart(self.t("chance.roc_curve"), [self.roc()]),
            Chart(self.t("chance.chances_by_outcome"), [self.by_outcome()]),
            Chart(self.t("chance.are_chances_right"), [self.calibration(), self.residuals()]),
        ]

    def roc(self) -> View:
        hover = "%{x:.1%}, %{y:.1%}"
        layers = [
            Layer(
                "line", *found.roc, rows, 2.5 if rows == "test" else 1.5, name=self.names[rows], hover=hover
            )
            for rows, found in self.rows.items()
        ]
        layout = {
            "xaxis": axis(self.t("chance.false_positives"), [0, 1], pad=0.02, **SHARE),
            "yaxis": axis(self.t("chance.sensitivity"), [0, 1], pad=0.03, **SHARE),
            "shapes": [FAINT_LINE | {"x0": 0, "x1": 1, "y0": 0, "y1": 1}],
        }
        return self._view("roc", layout, layers)

    def calibration(self) -> View:
        groups, layers = count_groups(self.count, 10), []
        for rows, found in self.rows.items():
            predicted, observed, _ = calibration_points(found, groups)
            symbol: Any = "diamond" if rows == "test" else "circle"
            layers.append(
                Layer(
                    "points",
                    predicted,
                    observed,
                    rows,
                    9,
                    0.85,
                    self.names[rows],
                    symbol=symbol,
                    hover="%{x:.1%}, %{y:.1%}",
                )
            )
        reach = [part for found in self.everywhere.values() for part in calibration_points(found, groups)[:2]]
        limits = span(0, *reach, pad=0.04)
        layout = {
            "xaxis": axis(self.chance_title, range=limits, **SHARE),
            "yaxis": axis(self.t("chance.observed_share"), range=limits, **SHARE),
            "shapes": [FAINT_LINE | {"x0": 0, "x1": 1, "y0": 0, "y1": 1}],
        }
        return self._view("calibration", layout, layers)

    def by_outcome(self) -> View:
        layers = outcome_columns(self._shares(self.rows["test"]), self.top, self.outcomes)
        # At the strongest penalty all rows share one bar, which would flatten every other frame.
        tallest = np.median(np.max(self._shares(self.everywhere["test"]), axis=(0, 2)))
        layout = {
            "xaxis": axis(self.chance_title, [0, self.top], pad=0.01, **SHARE),
            "yaxis": axis(self.t("explore.share_of_rows"), range=[0, min(1.5 * tallest, 1.02)], **SHARE),
        }
        return self._view("outcome", layout, layers, self.names["test"])

    def residuals(self) -> View:
        groups = count_groups(self.count, 20)
        predicted, observed, error = calibration_points(self.rows["test"], groups)
        # An empty group repeats its neighbour, so that the band has no gap.
        filled = np.maximum.accumulate(
            np.where(np.isnan(predicted), np.isfinite(predicted).argmax(1)[:, None], np.arange(groups)),
            axis=1,
        )
        along, reach = (np.take_along_axis(part, filled, axis=1) for part in (predicted, 2 * error))
        layers = [
            band(along, -reach, reach, "faint", 0.25, size=0, name=self.t("chance.two_errors")),
            Layer(
                "points",
                predicted,
                observed - predicted,
                "test",
                8,
                symbol="diamond",
                name=self.names["test"],
                hover="%{x:.1%}, %{y:+.3f}",
            ),
        ]
        predicted, observed, error = calibration_points(self.everywhere["test"], groups)
        widest = np.nanquantile(np.fmax(np.abs(observed - predicted), 2 * error), 0.99)
        layout = {
            "xaxis": axis(self.chance_title, predicted, 0, pad=0.03, **SHARE),
            "yaxis": axis(self.t("chance.mean_residual"), [-widest, widest], pad=0.1, zeroline=True),
        }
        return self._view("residuals", layout, layers)

    def _shares(self, found: Binned) -> list[np.ndarray]:
        chances = found.chance / np.where(found.weight > 0, found.weight, 1)
        bars = np.minimum(chances / self.top * BARS, BARS - 1).astype(int)
        sums = [sums_by_bin(bars, BARS, part) for part in (found.weight - found.events, found.events)]
        return [part / np.maximum(part.sum(axis=1, keepdims=True), 1e-300) for part in sums]

    def _view(self, kind: str, layout: dict[str, Any], layers: list[Layer], note: str = "") -> View:
        return View(
            {"layout": layout | over_legend(self.note or note, right=18)},
            layers,
            name=self.t(f"chance.view_{kind}"),
        )
