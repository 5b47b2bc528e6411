"""Any run of uploads, samples, settings, undos and reloads, against a model that is only lists."""

from functools import cache

import numpy as np
import pandas as pd
from hypothesis import settings, strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

import regression_core as rc
from regression_core.dashboard import link
from regression_core.dashboard.fitting import Fitting
from regression_core.dashboard.tabs import Tabs
from regression_core.progress import silent
from regression_core.reading.samples import load_sample
from regression_core.workspace import saved
from regression_core.workspace.choices import Origin
from regression_core.workspace.desk import sample_origin

OWNER = "a" * 32


def table(seed):
    """All have the same columns, and none is a copy of another."""
    cells = np.random.default_rng(seed).uniform(1, 9, (25, 3)).round(2)
    frame = pd.DataFrame(cells, columns=["a", "b", "y"]).assign(y=lambda t: t["y"] + 2 * t["a"])
    return frame.to_csv(index=False).encode()


FILES = {"north.csv": table(1), "south.csv": table(2), "east.csv": table(3)}
REFUSED = {"photo.png": b"\x89PNG\r\n\x1a\n", "north.csv": b"Notes\nbuy milk\n", "cut.lambdascope": b"PK"}
CHANGES = [
    {"model": "ridge"}, {"model": "ols"}, {"model": "lasso"}, {"log_target": True}, {"log_target": False},
    {"intercept": False}, {"seed": 3}, {"lambda_": "1se"}, {"keep_order": True}, {"leave_out": (2,)},
]  # fmt: skip


@cache
def expected_coefficients(name, chosen):
    source = rc.load_table(FILES[name]) if name in FILES else load_sample(name)
    return rc.analyse(source, chosen).result.final.coef


class Browsing(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.session = 0
        self.tabs = Tabs(lambda session: session == str(self.session))
        self.tab = link.follow({"sample": "longley"}, self.tabs, OWNER, "0", None)
        self.name, self.uploaded = "longley", set()
        self.histories = {}  # for each table: its settings in turn, and the place among them

    @property
    def history(self):
        return self.histories.setdefault(self.name, {"steps": [rc.Settings()], "at": 0})

    @property
    def chosen(self):
        return self.history["steps"][self.history["at"]]

    @rule(name=st.sampled_from(list(FILES)))
    def upload(self, name):
        self.tab.desk.upload(Origin(name, FILES[name]))
        self.name = name
        self.uploaded.add(name)

    @rule(name=st.sampled_from(list(REFUSED)))
    def upload_what_is_refused(self, name):
        self.tab.desk.upload(Origin(name, REFUSED[name]))
        Fitting(self.tab.desk, self.tab.cache, silent).refresh()
        assert self.tab.desk.refusal is not None

    @rule()
    def turn_to_a_sample(self):
        self.tab.desk.show(sample_origin("longley"))
        self.name = "longley"

    @rule(changes=st.sampled_from(CHANGES))
    def change(self, changes):
        workspace, history = self.tab.desk.workspace, self.history
        workspace.choose(workspace.choices.changed(**changes))
        if (new := rc.Settings(**vars(self.chosen) | changes)) != self.chosen:
            history["at"] += 1
            history["steps"][history["at"] :] = [new]

    @rule()
    def undo(self):
        self.tab.desk.workspace.undo()
        self.history["at"] = max(self.history["at"] - 1, 0)

    @rule()
    def redo(self):
        self.tab.desk.workspace.redo()
        self.history["at"] = min(self.history["at"] + 1, len(self.history["steps"]) - 1)

    @rule(is_duplicate=st.booleans(), hours=st.sampled_from([0, 9]))
    def reload(self, is_duplicate, hours):
        self.session += not is_duplicate
        self.tabs.clear_up(self.tab.seen + 3600 * hours, 10)
        self.tab = link.follow(self.tab.link, self.tabs, OWNER, str(self.session), None)

    @precondition(lambda self: self.name in FILES)
    @rule()
    def save_and_reopen(self):
        desk = self.tab.desk
        source = Fitting(desk, self.tab.cache, silent).present.source
        content = saved.pack(saved.Saved(desk.origin, desk.workspace.choices), source)
        desk.upload(Origin("work.lambdascope", content))

    @invariant()
    def the_page_shows_what_the_model_says(self):
        desk, fitting = self.tab.desk, Fitting(self.tab.desk, self.tab.cache, silent)
        fitting.refresh()
        self.tab.link = link.link_to(self.tab, "explore", "en")
        assert (desk.origin.name, desk.workspace.choices.settings) == (self.name, self.chosen)
        assert {origin.name for origin in desk.files.values()} == self.uploaded
        found = fitting.good.analysis.at(self.chosen.lambda_).final.coef
        np.testing.assert_allclose(found, expected_coefficients(self.name, self.chosen), rtol=1e-9)

    @invariant()
    def nobody_else_gets_an_upload_from_the_address(self):
        address = link.link_to(self.tab, "explore", "en")
        stranger = link.follow(address, self.tabs, "b" * 32, "stranger", None).desk
        assert stranger.files == {} and stranger.origin.is_sample
        if self.name in FILES:
            assert [message.key for message in stranger.news] == ["workspace.expired"]
        else:
            assert stranger.workspace.choices == self.tab.desk.workspace.choices


TestBrowsing = Browsing.TestCase
TestBrowsing.settings = settings(
    max_examples=15, stateful_step_count=25, deadline=None, derandomize=True, database=None
)
