import threading

import pytest
from streamlit import net_util
from streamlit.web.server import server_util

import regression_core as rc
from regression_core.dashboard.launch import keep_private
from regression_core.dashboard.link import choices_from, language_from
from regression_core.dashboard.state import Choices, Origin
from regression_core.reading.samples import load_sample


def test_a_link_gives_its_picture():
    choices = choices_from({"sample": "longley", "model": "ridge", "lambda": "0.02", "without": "year"}, None)
    assert (choices.origin.name, choices.settings) == (
        "longley",
        rc.Settings(model="ridge", lambda_=0.02, exclude=["year"]),
    )


@pytest.mark.parametrize("junk", ["", "nan", "-1", "inf", "../../etc/passwd", "<b>"])
def test_a_malformed_link_falls_back_to_the_defaults(junk):
    link = dict.fromkeys(["sample", "model", "mix", "lambda", "lang", "target", "without"], junk)
    choices = choices_from(link, None)
    assert (choices.origin.name, choices.settings) == ("diabetes", rc.Settings())
    assert (language_from(link, None), language_from(link, "zh-CN")) == ("en", "zh")


def test_a_new_file_resets_only_what_no_longer_applies():
    settings = rc.Settings(
        target="y", model="ridge", lambda_=3, log=["a", "b"], weights="w", interactions=[("a", "b")], seed=4
    )
    moved = Choices(Origin("old", b""), rc.ReadOptions(separator=";"), settings).moved_to(Origin("new", b""))
    kept = moved.limited_to({"a", "y"})
    assert (kept.options, kept.settings) == (
        rc.ReadOptions(),
        rc.Settings(target="y", model="ridge", log=["a"], seed=4),
    )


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
