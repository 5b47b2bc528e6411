"""What a path can be drawn against. The command line reads this before it loads any library."""

from typing import Literal, get_args

Axis = Literal["lambda", "log-lambda", "l1", "shrinkage", "df"]
AXES: tuple[Axis, ...] = get_args(Axis)
