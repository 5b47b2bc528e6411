"""A `Scene` describes a picture that moves under one control. Every chart in Lambdascope is part of one.

Plotly draws each view's `figure`, which stays still. Its `layers` are drawn above it, frame by frame:

    lambdas = np.geomspace(0.01, 10, 100)                      # frames run left to right: values ascend
    view = View(
        figure={"data": [...], "layout": {"xaxis": log_axis("λ", lambdas), "yaxis": axis("Error")}},
        layers=[cursor(lambdas), Layer("points", lambdas[:, None], errors[:, None], colour="cv", size=9)],
        seeks=True,
    )
    scene = Scene([Chart("Error", [view])], Control("λ", lambdas, log=True, marks={"best": 40}))

`dashboard.player.play` puts a scene on a page, and `figures.player.embed` in an offline HTML file.
A scene without a control is a grid of still charts.

Figures are plain dicts, and may hold numpy arrays. Under any key with "color" in it, write a role of
`theme.PALETTES`, with an opacity if wanted ("cv/0.2"); the browser resolves it for light or dark.
Give sizes as for a laptop: the player enlarges them on big screens and when presenting.
Plotly reads markup, so users' text inside a figure or a `hover` goes through `theme.safe`.
Every other string in a scene is plain text.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True, eq=False)
class Layer:
    """Marks that move. `x` and `y` are each (frames, n), or (n,) if the same in every frame.

    | kind    | draws                                                  | `size`             |
    | ------- | ------------------------------------------------------ | ------------------ |
    | points  | markers                                                | diameter, px       |
    | line    | a polyline; NaN leaves a gap                           | width, px          |
    | area    | filled polygons, parted by NaN; see `band`             | outline width, px  |
    | bars    | horizontal bars from 0 to x, at y                      | thickness, y units |
    | columns | vertical bars from 0 to y, at x                        | thickness, x units |
    | text    | `texts` at x, y                                        | font size, px      |
    | cursor  | vertical lines at x, or horizontal at y; see `cursor`  | width, px          |

    Axes must be numeric (name bars with `tickvals` and `ticktext`). One without a range fits all frames.
    """

    kind: Literal["points", "line", "area", "bars", "columns", "text", "cursor"]
    x: ArrayLike | None = None
    y: ArrayLike | None = None
    colour: str | Sequence[str] = "ink"  # a role; points, bars, columns and text may have one for each mark
    size: float | None = None
    opacity: float = 1.0  # of an area, only the fill
    name: str = ""  # puts the layer in the legend
    dash: Literal["solid", "dash", "dot"] = "solid"
    symbol: Literal["circle", "diamond", "square", "circle-open"] = "circle"
    align: Literal["left", "center", "right"] = "center"  # the side of a text that touches its x
    texts: Sequence[str] | Sequence[Sequence[str]] = ()  # (n,) or (frames, n); %{text} in `hover`
    hover: str = ""  # a plotly hovertemplate; none, no hover
    ids: ArrayLike | None = None  # (n,) whole numbers; %{customdata} in `hover`; a click reports one
    axes: tuple[str, str] = ("x", "y")


def cursor(x: ArrayLike, colour: str = "ink") -> Layer:
    """A vertical line at `x`, (frames,)."""
    return Layer("cursor", x=np.asarray(x)[:, None], colour=colour)


def band(
    x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str, opacity: float = 0.2, **style: Any
) -> Layer:
    """The area between two curves, each (n,) or (frames, n). Stacked areas are bands on one another."""
    along = np.asarray(x)
    below, above = np.broadcast_arrays(low, high)
    outline_x = np.concatenate([along, along[..., ::-1]], axis=-1)
    outline_y = np.concatenate([below, above[..., ::-1]], axis=-1)
    return Layer("area", outline_x, outline_y, colour, opacity=opacity, **style)


def figures_column(texts: Sequence[Sequence[str]]) -> tuple[Layer, dict[str, Any]]:
    """A figure for each row of a bar chart, (frames, n), and the layout that gives them a margin.

    The margin is in pixels and fits the longest, so no width of screen cuts off a sign or a digit.
    """
    padded = [[f"\u2002{text}" if text[0] == "−" else f"\u2002\u2007{text}" for text in row] for row in texts]
    count, longest = len(padded[0]), max((len(text) for row in padded for text in row), default=0)
    layer = Layer("text", np.ones(count), np.arange(count), texts=padded, align="left", axes=("x2", "y"))
    beside = {"overlaying": "x", "range": [0, 1], "visible": False, "fixedrange": True}
    return layer, {"xaxis2": beside, "margin": {"t": 4, "b": 42, "r": 8 * longest}}


@dataclass(frozen=True)
class Repeated:
    """In a figure, stands for each of `texts` repeated `times` over, and is sent only once."""

    texts: Sequence[str]
    times: int


@dataclass(frozen=True)
class EndLabel:
    """A curve's name, in the left margin beside its end at `y`. The player keeps labels apart."""

    text: str
    y: float
    colour: str


@dataclass(frozen=True, eq=False)
class View:
    figure: Mapping[str, Any]
    layers: Sequence[Layer] = ()
    name: str = ""  # on its button, if the chart has several views
    note: str = ""  # small print beside the title, such as what is left out
    labels: Sequence[EndLabel] = ()  # leave room with the layout's left margin
    seeks: bool = False  # a click goes to the frame whose cursor is nearest


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    views: Sequence[View]
    across: int = 1  # how many cells of the grid it spans
    down: int = 1
    actions: Mapping[str, str] = field(default_factory=dict)  # buttons that report their key to the page
    opening: int = 0  # the view that is shown first


@dataclass(frozen=True, eq=False)
class Control:
    label: str  # short, such as "λ"
    values: ArrayLike  # (frames,), ascending
    texts: Sequence[str] = ()  # how each value reads; by default four significant digits
    log: bool = False
    marks: Mapping[str, int] = field(default_factory=dict)  # buttons that jump to a frame
    start: int = 0
    description: str = ""  # follows the label in the name that screen readers give
    ends: tuple[str, str] = ("", "")  # what the left and the right end mean
    typed: bool = False  # whether a value of zero or more can be typed


@dataclass(frozen=True)
class Readout:
    label: str
    texts: Sequence[str]  # (frames,)
    colour: str = "ink"


@dataclass(frozen=True)
class Stop:
    """One step of a guided tour. It shows the chart with this index alone, or all of them."""

    frame: int
    caption: str
    chart: int | None = None
    title: str = ""
    views: Sequence[int] = ()  # for each chart, the view that the caption speaks of; by default its opening
    quotes_frame: bool = True  # The caption is then taken down while the control is elsewhere.


@dataclass(frozen=True)
class Formula:
    svg: str
    width: float  # in em
    height: float
    source: str  # for screen readers


@dataclass(frozen=True)
class Sheet:
    """A table to present. Without headings, it is set as the steps of a derivation."""

    rows: Sequence[Sequence[str | Formula]]
    headings: Sequence[str] = ()
    is_numeric: Sequence[bool] = ()
    note: str = ""


@dataclass(frozen=True, eq=False)
class Scene:
    charts: Sequence[Chart]  # fill the grid row by row
    control: Control | None = None
    readouts: Sequence[Readout] = ()
    captions: Sequence[str] = ()  # (frames,), shown under the charts
    tour: Sequence[Stop] = ()
    widths: Sequence[float] = (1, 1)  # relative widths of the grid's columns
    row_height: int | None = 340  # px; None fits the whole scene into the window
    reserve: int = 64  # the least px of the window left to the rest of the page, if `row_height` is None
    title: str = ""  # shown when presenting
    sheet: Sheet | None = None  # stands in place of charts

    def frame_at(self, value: float | None) -> int:
        """The frame that is nearest to this value of the control, or else the opening one."""
        if self.control is None:
            return 0
        if value is None:
            return self.control.start
        return int(np.abs(np.asarray(self.control.values) - value).argmin())
