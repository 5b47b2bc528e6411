import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from regression_core.parallel import CORES
from tests.browser.driver import serve, streamlit_run
from tests.browser.student import Student, attend, equation_alone
from tests.houses import houses

# One file reads slowly and then says no more, and one page is broken.
SLOW_APP = """
import pathlib, time
from regression_core.dashboard import app, compare, visit
from regression_core.workspace import choices
from regression_core.reading import load_table
from regression_core.locales import Message

def slowly(content, options, name, language, progress, recipe):
    if name == "slow.csv":
        time.sleep(visit.SECONDS_BEFORE_PROGRESS)
        progress(Message("reading.progress_rows"), 0.5)
        while not pathlib.Path(__file__).with_name("go on").exists():
            time.sleep(0.02)
    return load_table(content, options, name=name)

choices.load_table, compare.show = slowly, lambda visit: 1 / 0
app.run()
"""
COUNTING_APP = """
import gc, streamlit as st
from regression_core.dashboard import housekeeping
from regression_core.dashboard.app import run
housekeeping.SECONDS_FOR_A_RELOAD, housekeeping.SECONDS_BETWEEN_ROUNDS = 0.5, 0.2
run()
gc.collect()
alive = [type(one).__name__ for one in gc.get_objects() if vars(type(one)).get("__module__", "") in
         ("regression_core.workspace.choices", "regression_core.design.source")
         and getattr(one, "name", "").startswith("data")]
st.text(f"{alive.count('Origin')} uploads, {alive.count('InMemory')} table")
"""
# One fit never ends unless it is cancelled, and says when it has been.
ENDLESS_APP = """
import pathlib, time
from regression_core.dashboard import app, fitting
from regression_core.analysis.run import with_model
from regression_core.parallel import in_parallel
from regression_core.progress import checkpoint
from regression_core.locales import Message

def endless(name):
    try:
        while True:
            checkpoint()
            time.sleep(0.01)
    finally:
        pathlib.Path(__file__).with_name(name).touch()

def stuck_on_ridge(analysis, progress, model, mix):
    if model == "ridge":
        report = lambda share: progress(Message("fit.validating"), share)
        list(in_parallel(endless, ["a.stopped", "b.stopped"], on_share=report))
    return with_model(analysis, progress, model=model, mix=mix)

fitting.with_model = stuck_on_ridge
app.run()
"""


def eventually(is_so):
    deadline = time.monotonic() + 40
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def content_of(table):
    return table.to_csv(index=False).encode()


def test_visitors_at_the_same_time_each_get_their_own_numbers(server):
    def visit(number):
        table = houses(seed=number).rename(
            columns=lambda name: name if name == "price" else f"{name}_student{number}_"
        )
        return attend(server.url, number, content_of(table))

    with ThreadPoolExecutor(6) as pool:
        assert len(list(pool.map(visit, range(6)))) == 6


def test_one_changed_cell_under_the_same_name_gives_a_new_result(server):
    table = houses(20_000)
    with Student(server.url) as student:
        student.upload("data.csv", content_of(table))
        before = student.equation
        table.loc[12_345, "price"] = 1e5
        student.upload("data.csv", content_of(table))
        assert before != student.equation == equation_alone(content_of(table))


def test_only_the_table_on_show_is_held_as_read(tmp_path):
    script = tmp_path / "counting.py"
    script.write_text(COUNTING_APP)
    with serve(streamlit_run(script)) as server, Student(server.url) as student:
        for seed in range(5):
            student.upload("data.csv", content_of(houses(seed=seed)))
            student.run("data")
        assert student.elements[-1].text.body == "5 uploads, 1 table"


@pytest.mark.parametrize("page", ["export", "predict"])
def test_leaving_frees_the_analysis_and_keeps_the_work(tmp_path, page):
    def is_freed():
        other.run()
        return other.elements[-1].text.body == "1 uploads, 0 table"

    script = tmp_path / "counting.py"
    script.write_text(COUNTING_APP)
    with serve(streamlit_run(script)) as server, Student(server.url) as student, Student(server.url) as other:
        student.upload("data.csv", content_of(houses()))
        student.press("model", "Ridge", page)
        student.drop()
        eventually(is_freed)
        student.connect()
        student.run()
        assert student.equation == equation_alone(content_of(houses()), model="ridge")


@pytest.mark.parametrize("leaves", [False, True])
def test_a_new_choice_or_leaving_stops_the_fit_on_every_thread(tmp_path, leaves):
    script = tmp_path / "endless.py"
    script.write_text(ENDLESS_APP)
    with serve(streamlit_run(script)) as server, Student(server.url) as student:
        student.press("model", "Ridge", until="progress")
        student.drop() if leaves else student.press("model", "Least squares")
        eventually(lambda: len(list(tmp_path.glob("*.stopped"))) == min(CORES, 2))


def test_slow_work_shows_progress_and_a_newer_upload_wins(tmp_path):
    script = tmp_path / "slow.py"
    script.write_text(SLOW_APP)
    with serve(streamlit_run(script)) as server, Student(server.url) as student:
        student.upload("slow.csv", content_of(houses(seed=1)), until="progress")
        student.upload("quick.csv", content_of(houses(seed=2)))
        (tmp_path / "go on").touch()
        time.sleep(0.5)
        student.run()
        assert student.equation == equation_alone(content_of(houses(seed=2)))

        student.press("model", "Ridge", "compare")
        assert "Something went wrong" in student.errors[0]
        student.run()
        assert student.equation == equation_alone(content_of(houses(seed=2)), model="ridge")


def test_an_upload_never_touches_the_disk(tmp_path):
    script = tmp_path / "no_disk.py"
    script.write_text(f"import tempfile\ntempfile.tempdir = '/no/such/folder'\n{COUNTING_APP}")
    with serve(streamlit_run(script)) as server, Student(server.url) as student:
        student.upload("data.csv", content_of(houses(40_000)))
        assert student.equation == equation_alone(content_of(houses(40_000)))


def test_a_dropped_connection_loses_nothing(server):
    with Student(server.url) as student:
        student.upload("data.csv", content_of(houses()))
        student.press("model", "Ridge")
        student.drop()
        time.sleep(0.3)
        student.connect()
        student.run()
        assert student.equation == equation_alone(content_of(houses()), model="ridge")


def test_a_name_that_is_a_path_is_only_a_name(server, tmp_path):
    secret = tmp_path / "secret.csv"
    secret.write_bytes(content_of(houses().rename(columns={"area": "classified"})))
    with Student(server.url) as student:
        student.upload(str(secret), str(secret).encode())
        assert student.errors and b"classified" not in student.received


def test_the_server_talks_on_loopback_only(server):
    with Student(server.url):
        connections = psutil.Process(server.pid).net_connections()
    assert {address.ip for found in connections for address in (found.laddr, found.raddr) if address} == {
        "127.0.0.1"
    }
