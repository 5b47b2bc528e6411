"""Names at the ends of printed curves. Unlike a legend's, they can be matched without colour."""

from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from regression_core.export.canvas import Canvas

# In points.
TYPE_SIZE, LEADING, LEADER, EDGE, TICK_GAP = 7, 8.2, 11, 4, 4
LONGEST_NAME = 20
MEASURING_DOTS_PER_INCH = 600  # With fewer, letters are rounded to whole pixels and seem narrower.
MOST_ROOM = 0.45  # of the panel's width


def name_ends(axes: Any, key: list[tuple[Any, str]], canvas: Canvas, on_right: bool) -> None:
    """Widens the x axis to hold each line's name beside its first point. Call it when all else is drawn."""
    lines, names = zip(*key, strict=True)
    look = canvas.text | {
        "fontsize": TYPE_SIZE,
        "va": "center_baseline",
        "ha": "left" if on_right else "right",
    }
    texts = [
        axes.text(0, 0, label, color=line.get_color(), transform=axes.transAxes, in_layout=False, **look)
        for line, label in zip(lines, canvas.labels(names, LONGEST_NAME), strict=True)
    ]
    canvas.figure.set_dpi(MEASURING_DOTS_PER_INCH)
    canvas.figure.draw_without_rendering()
    pixels = canvas.figure.dpi / 72
    width, height = axes.bbox.size / pixels
    longest = max(text.get_window_extent().width for text in texts) / pixels
    if (shrink := (MOST_ROOM * width - LEADER - EDGE) / longest) < 1:
        longest *= shrink
        for text in texts:
            text.set_fontsize(TYPE_SIZE * shrink)
    room = (longest + LEADER + EDGE) / width
    _widen(axes, room, on_right)
    _thin_labels(axes, TICK_GAP * pixels)

    to_panel = axes.transData + axes.transAxes.inverted()
    ends = to_panel.transform([line.get_xydata()[0] for line in lines])
    heights = spread(ends[:, 1], LEADING / height, 0.7 * LEADING / height)
    side = 1 if on_right else -1
    start = 0.5 + side * (0.5 - room)
    for text, line, end, y in zip(texts, lines, ends, heights, strict=True):
        text.set_position((start + side * (LEADER - 1) / width, y))
        across = np.array([start - side * 2 / width, start + side * (LEADER - 2.5) / width])
        axes.plot(across, [end[1], y], color=line.get_color(), linewidth=0.35, transform=axes.transAxes)


def spread(wanted: np.ndarray, gap: float, edge: float) -> np.ndarray:
    """The places nearest to `wanted` that keep its order, `gap` apart and `edge` inside 0 to 1."""
    from scipy.optimize import isotonic_regression  # It is slow to load.

    order, steps = np.argsort(wanted, kind="stable"), gap * np.arange(len(wanted))
    placed = np.empty(len(wanted))
    placed[order] = isotonic_regression(wanted[order] - steps).x.clip(edge, 1 - edge - steps[-1]) + steps
    return placed


def _thin_labels(axes: Any, gap: float) -> None:
    """The names have squeezed the ticks. If their labels now meet, every other one goes."""
    labels = axes.get_xticklabels()
    boxes = [label.get_window_extent() for label in labels]
    if any(right.x0 - left.x1 < gap for left, right in pairwise(boxes)):
        for label in labels[1::2]:
            label.set_visible(False)


def _widen(axes: Any, share: float, on_right: bool) -> None:
    """Leaves this share of the axis empty at one end, and without ticks."""
    low, high = axes.get_xlim()
    for minor in (False, True):
        ticks = axes.get_xticks(minor=minor)
        axes.set_xticks(ticks[(low <= ticks) & (ticks <= high)], minor=minor)
    scale = axes.xaxis.get_transform()
    ends = scale.transform(np.array([low, high]))
    ends[int(on_right)] += (1 if on_right else -1) * np.ptp(ends) * share / (1 - share)
    axes.set_xlim(scale.inverted().transform(ends))
