from regression_core.dashboard.cache import Cache
from regression_core.dashboard.fitting import Fitting
from regression_core.progress import silent
from regression_core.workspace.choices import Choices
from regression_core.workspace.desk import Desk, sample_origin


def test_a_change_of_axis_and_its_undoing_keep_the_analysis():
    desk = Desk()
    desk.open(sample_origin("longley"), Choices())
    fitting = Fitting(desk, Cache(), silent)
    fitting.refresh()
    analysis = fitting.good.analysis
    desk.workspace.choose(Choices(axis="df"))
    fitting.refresh()
    assert fitting.good.choices.axis == "df" and fitting.good.analysis is analysis
    desk.workspace.undo()
    fitting.refresh()
    assert fitting.good.choices.axis == "lambda" and fitting.good.analysis is analysis
