"""Curves of one value for each term, named at their ends: coefficient paths and the ridge trace."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from regression_core.figures.axes import axis
from regression_core.figures.hints import hinted
from regression_core.figures.names import (
    LONGEST_BRIEF_NAME,
    LONGEST_NAME,
    shorten_apart,
    text_width,
)
from regression_core.figures.scene import Control, EndLabel, Layer, Repeated, View, cursor
from regression_core.figures.theme import COLOURED_TERMS, safe, term_colour
from regression_core.locales import Translator

MOST_TERMS_DRAWN = 400
LONGEST_HOVER_NAME = 60
TOP_TICKS = 8
AXIS_MARGIN = 66  # px, for the vertical axis
COMPACT_TYPE = 0.88  # the size of names on a narrow chart, as a share of the usual


@dataclass(frozen=True)
class DrawnTerms:
    """Which terms a chart draws, and in what colour."""

    names: Sequence[str]
    drawn: np.ndarray  # indices, strongest first

    @classmethod
    def ranked(cls, names: Sequence[str], strength: np.ndarray) -> DrawnTerms:
        return cls(names, np.argsort(-strength, kind="stable")[:MOST_TERMS_DRAWN])

    @property
    def named(self) -> np.ndarray:
        return self.drawn[:COLOURED_TERMS]

    @property
    def colours(self) -> list[str]:
        """The named terms' colours go by column, so that in a small table no change of model alters them."""
        return [term_colour(place) for place in self.named.argsort().argsort().tolist()]

    def names_of(self, indices: np.ndarray, width: int = LONGEST_HOVER_NAME) -> list[str]:
        return shorten_apart([self.names[index] for index in indices.tolist()], width)

    @property
    def labels(self) -> list[str]:
        return self.names_of(self.named, LONGEST_NAME)

    @property
    def brief_labels(self) -> list[str]:
        return shorten_apart([self.names[index] for index in self.named.tolist()], LONGEST_BRIEF_NAME)


@dataclass(frozen=True)
class Curves:
    """What a chart of paths shows. The page and the printed figures both draw from this."""

    x: np.ndarray  # (L,). The names stand at the first, where the penalty is weakest.
    values: np.ndarray  # (L, p)
    terms: DrawnTerms  # Charts share this, so that each term keeps its colour.
    title: str = "common.axis_per_sd"  # the message that names the values

    def heights(self, named: int = COLOURED_TERMS) -> np.ndarray:
        """The values that the vertical axis must span, when this many terms are named."""
        # Near least squares, weak terms that cancel each other can be huge, and would flatten the named ones.
        reach = 2 * np.abs(self.values[:, self.terms.drawn[:named]]).max(initial=0) or np.inf
        return self.values[:, self.terms.drawn].clip(-reach, reach)


class Counts(NamedTuple):
    """The model's size at each x, for an axis along the top."""

    title: str
    sizes: np.ndarray

    def ticks(self, x: np.ndarray, is_log: bool) -> tuple[list[float], list[str]]:
        """The places and texts of the points that are nearest to being evenly spaced."""
        count = TOP_TICKS if self.sizes.max() < 100 else TOP_TICKS // 2  # Longer numbers would run together.
        along = np.log(x) if is_log else x
        wanted = along.min() + np.ptp(along) * (np.arange(count) + 0.5) / count
        picked = np.unique(np.abs(along - wanted[:, None]).argmin(axis=1))
        picked = picked[np.argsort(x[picked])]
        return x[picked].tolist(), [count_text(size) for size in self.sizes[picked].tolist()]


@dataclass(frozen=True)
class Margins:
    """The room beside a chart of curves, in px: for their names on one side, and the axis on the other."""

    names: int
    brief_names: int
    names_right: bool

    @classmethod
    def around(cls, terms: DrawnTerms, others: Sequence[str] = (), names_right: bool = False) -> Margins:
        """They hold the `others` too, so that another chart can share them."""
        brief = round(COMPACT_TYPE * _label_margin([*terms.brief_labels, *others]))
        return cls(_label_margin([*terms.labels, *others]), brief, names_right)

    @property
    def axis_side(self) -> str:
        return "left" if self.names_right else "right"

    def layout(self, top: int, bottom: int | None = None, own: Sequence[str] = ()) -> dict[str, Any]:
        """A chart that has its `own` names needs room only for those once it lines up with no other."""
        near, far = "rl" if self.names_right else "lr"
        margin = {near: self.names, far: AXIS_MARGIN, "t": top} | ({"b": bottom} if bottom else {})
        compact = {"margin": {near: self.brief_names}}
        stacked = {"margin": {near: _label_margin(own)}} if own else {}
        return hinted({"margin": margin}, names_right=self.names_right, compact=compact, stacked=stacked)


def lambda_control(lambdas: np.ndarray, best: int, simplest: int, t: Translator) -> Control:
    """It starts at the best λ, and has a button for each of the two chosen frames."""
    marks = {t("explore.min"): best, t("explore.one_se"): simplest}
    description, ends = t("explore.penalty_strength"), (t("explore.weak_end"), t("explore.strong_end"))
    return Control("λ", lambdas, log=True, marks=marks, start=best, description=description, ends=ends)


def _label_margin(labels: Sequence[str]) -> int:
    """The margin, in px, that holds these end labels."""
    widths = [6.5 * (text_width(one) + one.count("…")) + 1.8 * sum(map(str.isupper, one)) for one in labels]
    return round(24 + max(widths, default=0))


def paths_view(
    curves: Curves,
    x_axis: dict[str, Any],
    t: Translator,
    *,
    frames: tuple[np.ndarray, np.ndarray] | None = None,
    top: Counts | None = None,
    margins: Margins | None = None,
) -> View:
    """Draws the curves, with a dot on each at the control's position.

    `frames` is x and the coefficients for each frame of the control, if those are not the curves' own points.
    """
    x, coefficients, terms = curves.x, curves.values, curves.terms
    named, rest = terms.named, terms.drawn[COLOURED_TERMS:]
    hover = "<b>{}</b><br>%{{y:,.4~g}}<extra></extra>"
    data: list[dict[str, Any]] = [
        {"x": x, "y": _while_in_use(coefficients[:, index]), "mode": "lines", "line": {"color": colour}}
        | {"hovertemplate": hover.format(safe(name))}
        for index, name, colour in zip(named, terms.names_of(named), terms.colours, strict=True)
    ][::-1]
    if len(rest):
        data.insert(0, _grey_trace(terms, rest, x, coefficients) | {"hovertemplate": hover.format("%{text}")})
    margins = margins or Margins.around(terms)
    layout = hinted(margins.layout(top=22 if top else 10), brief=terms.brief_labels) | {
        "xaxis": x_axis,
        "yaxis": axis(t(curves.title), curves.heights(), 0, side=margins.axis_side, zeroline=True),
    }
    if top:
        layout |= _top_axis(x, x_axis, top, margins)
        data.append({"x": [], "y": [], "xaxis": "x2"})  # Plotly draws only the axes that have a trace.
    at, values = frames or (x, coefficients)
    dots = np.where(values[:, named] == 0, np.nan, values[:, named])
    layers = [cursor(at), Layer("points", np.repeat(at[:, None], len(named), 1), dots, terms.colours, 8)]
    ends = zip(terms.labels, coefficients[0, named].tolist(), terms.colours, strict=True)
    return View(
        {"data": data, "layout": layout},
        layers,
        note=_left_out(terms, t),
        labels=[EndLabel(*end) for end in ends],
        seeks=True,
    )


def _while_in_use(curves: np.ndarray) -> np.ndarray:
    """Leaves out stretches along zero, so that a curve is seen to end where its term leaves."""
    drawn = curves != 0
    drawn[1:] |= curves[:-1] != 0
    drawn[:-1] |= curves[1:] != 0
    return np.where(drawn, curves, np.nan)


def _grey_trace(
    terms: DrawnTerms, rest: np.ndarray, x: np.ndarray, coefficients: np.ndarray
) -> dict[str, Any]:
    """All the weaker terms as one line with gaps, which is far quicker to draw than a trace each."""
    y = np.pad(_while_in_use(coefficients[:, rest]).T, ((0, 0), (0, 1)), constant_values=np.nan)
    return {
        "x": np.tile(np.append(x, np.nan), len(rest)),
        "y": y.ravel(),
        "text": Repeated([safe(name) for name in terms.names_of(rest)], len(x) + 1),
        "mode": "lines",
        "line": {"color": "faint/0.6", "width": 1},
    }


def _top_axis(x: np.ndarray, x_axis: dict[str, Any], top: Counts, margins: Margins) -> dict[str, Any]:
    places, texts = top.ticks(x, x_axis["type"] == "log")
    corner = {"x": 0, "xanchor": "right"} if margins.names_right else {"x": 1, "xanchor": "left"}
    return {
        "xaxis2": {
            "type": x_axis["type"],
            "range": x_axis.get("range"),
            "overlaying": "x",
            "matches": "x",
            "side": "top",
            "showgrid": False,
            "tickangle": 0,
            "tickvals": places,
            "ticktext": texts,
        },
        "annotations": [
            {"text": safe(top.title), "xref": "paper", **corner}
            | {"yref": "paper", "y": 1, "yanchor": "bottom", "yshift": 2}
        ],
    }


def count_text(count: float) -> str:
    """A number of terms, or of degrees of freedom."""
    return f"{count:,.0f}" if isinstance(count, int) or count >= 100 else f"{count:.1f}"


def _left_out(terms: DrawnTerms, t: Translator) -> str:
    if len(terms.drawn) == len(terms.names):
        return ""
    return t("explore.strongest_of", shown=len(terms.drawn), count=len(terms.names))
