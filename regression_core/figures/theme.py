"""One look for every chart: colours by role for light and dark, type, and plotly's defaults."""

from html import escape
from typing import Any

FONTS = ("Source Sans", "Segoe UI", "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", "Arial")
FONT_STACK = ", ".join(f'"{name}"' for name in FONTS) + ", sans-serif"

# Hues after Okabe and Ito, then Paul Tol, made dark or light enough to be read as text. (light, dark)
_TERMS = [
    ("#0072B2", "#56B4E9"),
    ("#D55E00", "#FF8A47"),
    ("#009469", "#2FCB9B"),
    ("#BE5A98", "#EE9BCB"),
    ("#B98200", "#F2C230"),
    ("#4A38A8", "#A496FF"),
    ("#2E9BC9", "#A5E3F7"),
    ("#882255", "#F2688C"),
    ("#80861C", "#C3CC5A"),
    ("#116633", "#7FB98A"),
    ("#8A5636", "#CFA07C"),
    ("#44566C", "#B4C0D4"),
]
_ROLES = {
    "paper": ("#FFFFFF", "#11151C"),
    "panel": ("#F4F6F9", "#1B212B"),
    "ink": ("#1B2430", "#E6EAF0"),
    "muted": ("#5C6878", "#9BA7B8"),
    "faint": ("#A9B3C1", "#566274"),
    "grid": ("#E7EBF0", "#252D3A"),
    "primary": _TERMS[0],
    "train": _TERMS[0],
    "test": _TERMS[1],
    "cv": _TERMS[2],
    **dict(zip(("blue", "orange", "green", "pink", "gold", "purple"), _TERMS, strict=False)),
    **{f"term{rank}": pair for rank, pair in enumerate(_TERMS)},
}
PALETTES = {
    mode: {role: pair[side] for role, pair in _ROLES.items()} for side, mode in enumerate(("light", "dark"))
}
COLOURED_TERMS = len(_TERMS)
DIVERGING = [[0, "orange"], [0.5, "panel"], [1, "blue"]]

_AXIS = {
    "gridcolor": "grid",
    "linecolor": "faint",
    "zerolinecolor": "faint",
    "zerolinewidth": 1,
    "zeroline": False,
    "automargin": True,
    "exponentformat": "B",
    "minexponent": 4,
    "separatethousands": True,
    "ticks": "outside",
    "ticklen": 3,
    "tickcolor": "paper/0",
    "tickfont": {"size": 12, "color": "muted"},
    "title": {"font": {"size": 13, "color": "muted"}, "standoff": 6},
}
TEMPLATE: dict[str, Any] = {
    "layout": {
        "font": {"family": FONT_STACK, "size": 13, "color": "ink"},
        "paper_bgcolor": "paper",
        "plot_bgcolor": "paper",
        "colorway": [f"term{rank}" for rank in range(COLOURED_TERMS)],
        "margin": {"l": 52, "r": 12, "t": 10, "b": 40},
        "xaxis": _AXIS,
        "yaxis": _AXIS,
        "barmode": "overlay",
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": "panel", "bordercolor": "faint", "font": {"color": "ink", "size": 13}},
        "legend": {
            "orientation": "h",
            "x": 1,
            "xanchor": "right",
            "y": 1,
            "yanchor": "bottom",
            "bgcolor": "paper/0",
            "font": {"size": 12},
            "itemclick": False,
            "itemdoubleclick": False,
        },
        "annotationdefaults": {"showarrow": False, "font": {"size": 12, "color": "muted"}},
    },
    "data": {"scatter": [{"line": {"width": 2, "simplify": False}, "marker": {"size": 6}}]},
}


def term_colour(rank: int) -> str:
    """The role of the term that is `rank`-th strongest, from 0."""
    return f"term{rank}" if rank < COLOURED_TERMS else "faint"


def safe(text: str) -> str:
    """Users' text as plotly must be given it to show it unchanged, in hover templates too."""
    return escape(text, quote=False).replace("%", "&#37;")
