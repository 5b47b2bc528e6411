import threading

import pytest
from streamlit import net_util
from streamlit.web.server import server_util

import regression_core as rc
from regression_core.dashboard import link
from regression_core.dashboard.launch import keep_private
from regression_core.dashboard.tabs import Tabs
from regression_core.reading.samples import load_sample
from regression_core.workspace.choices import Choices


def followed(address):
    return link.follow(address, Tabs(lambda _: False), "owner", "session", None)


def test_a_link_gives_its_picture():
    desk = followed({"sample": "longley", "model": "ridge", "lambda": "0.02", "without": "year"}).desk
    assert (desk.origin.name, desk.workspace.choices.settings) == (
        "longley",
        rc.Settings(model="ridge", lambda_=0.02, exclude=["year"]),
    )


def test_a_link_holds_every_setting():
    settings = rc.Settings(
        "bmi", "elastic-net", 0.25, 0.125, ["age", "sex", "bp"], ["tc"], ["ldl"], ["sex"], {"sex": "2"}, 3,
        ["age"], True, True, ["bp"], ["age"], 3, [("age", "bp"), ("sex", "bp")], ["age"], True, "hdl",
        False, False, 0.3, 4, 9,
        group_column="glu", refit=False, leave_out=[3, 8], as_missing=[("bp", "101")], repeats=2,
    )  # fmt: skip
    tab = followed({})
    for split in ({}, {"split_column": "sex"}, {"time_column": "age"}, {"keep_order": True}):
        choices = Choices(settings=settings, ridge_k=0.5, errors="hc3", ridge_tests="biased", level=80)
        choices = choices.changed(
            typed_row=(("age", 50.5),), **({"group_column": None} | split if split else {})
        )
        tab.desk.workspace.choose(choices)
        assert followed(link.link_to(tab, "explore", "en")).desk.workspace.choices == choices


@pytest.mark.parametrize("junk", ["", "nan", "-1", "inf", "../../etc/passwd", "<b>"])
def test_a_malformed_link_falls_back_to_the_defaults(junk):
    names = ["sample", "lambda", "lang", "without", *vars(rc.Settings()), *vars(Choices())]
    address = {name: junk for name in names if junk or name != "features"}
    desk = followed(address).desk
    assert (desk.origin.name, desk.workspace.choices) == ("diabetes", Choices())
    assert (link.language_from(address, None), link.language_from(address, "zh-CN")) == ("en", "zh")


def test_progress_comes_on_the_callers_thread_and_raising_in_it_cancels():
    reports = []

    def progress(step, share):
        reports.append((step.key, threading.current_thread()))
        if step.key == "fit.validating" and share > 0:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        rc.analyse(load_sample("wide"), progress=progress)
    assert {thread for _, thread in reports} == {threading.current_thread()}
    assert reports[-1][0] == "fit.validating"


def test_a_foreign_page_is_refused_without_asking_anyone_for_our_address(monkeypatch):
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: None)
    monkeypatch.setattr(net_util, "get_external_ip", lambda: "foreign.example")
    assert server_util.is_url_from_allowed_origins("http://foreign.example")
    keep_private()
    assert not server_util.is_url_from_allowed_origins("http://foreign.example")
