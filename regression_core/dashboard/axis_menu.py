"""The choice of what the paths and errors are drawn against. On Explore, the axis's own title offers it."""

from dataclasses import replace

from regression_core.analysis.axis import AXES, Axis
from regression_core.figures.hints import hinted
from regression_core.figures.scene import Scene, View
from regression_core.locales import Translator


def axis_names(t: Translator) -> dict[str, str]:
    return {axis: t(f"explore.against_{axis}") for axis in AXES}


def with_axis_menu(scene: Scene, chosen: Axis, t: Translator) -> Scene:
    """Each view whose cursor follows λ gets the menu. A choice is reported as the action of that name."""
    menu = {"label": t("explore.axis_menu"), "options": list(axis_names(t).items()), "chosen": chosen}

    def offering(view: View) -> View:
        if not view.seeks:
            return view
        return replace(view, figure={**view.figure, "layout": hinted(view.figure["layout"], menu=menu)})

    charts = [replace(chart, views=list(map(offering, chart.views))) for chart in scene.charts]
    return replace(scene, charts=charts)
