"""Formulas as outlines, which look the same on every machine and need no font."""

from functools import cache
from threading import Lock
from xml.etree.ElementTree import tostring

from regression_core.figures.scene import Formula

_EM = 24
_typesetting = Lock()  # The library reads its font through one shared file position.


@cache
def typeset(latex: str) -> Formula:
    import ziamath  # It loads its font when it is imported.

    with _typesetting:
        drawing = ziamath.Latex(latex, size=_EM).svgxml()
    width, height = (float(drawing.attrib[side]) / _EM for side in ("width", "height"))
    return Formula(tostring(drawing, encoding="unicode"), width, height, latex)
