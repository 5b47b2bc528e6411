"""The size and ink of a figure for a paper. The command line reads this before it loads any library."""

from dataclasses import dataclass

FORMATS = ("svg", "pdf", "png", "tiff")
WIDTHS_MM = {1: 85, 2: 170}  # by the number of a journal's columns


@dataclass(frozen=True)
class FigureStyle:
    columns: int = 2
    is_grey: bool = False
