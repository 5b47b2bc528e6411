"""How a figure for a paper is asked for. The command line reads this before it loads any library."""

from dataclasses import dataclass

from regression_core.analysis.axis import Axis

FORMATS = ("svg", "pdf", "png", "tiff")
WIDTHS_MM = {1: 85, 2: 170}  # by the number of a journal's columns


@dataclass(frozen=True)
class FigureStyle:
    axis: Axis = "lambda"
    columns: int = 2
    is_grey: bool = False
