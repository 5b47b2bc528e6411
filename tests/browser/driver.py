"""A real server and a real browser, for the tests and the benchmarks."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass

from playwright.sync_api import expect, sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

LAMBDASCOPE = [sys.executable, "-m", "regression_core.cli", "open", "--no-browser", "--port", "{port}"]
PATIENCE_MS = 45_000
# Counted in frames, which a busy page does not draw, and not in milliseconds, which pass anyway.
_SOME_FRAMES = "async () => { for (let i = 0; i < 18; i++) await new Promise(requestAnimationFrame); }"


def streamlit_run(script):
    flags = "--server.headless=true --server.address=127.0.0.1 --browser.gatherUsageStats=false"
    return [sys.executable, "-m", "streamlit", "run", str(script), *flags.split(), "--server.port={port}"]


@dataclass(frozen=True)
class Server:
    url: str
    port: int
    pid: int


@contextmanager
def serve(command=LAMBDASCOPE, **popen):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    arguments = [str(part).replace("{port}", str(port)) for part in command]
    process = subprocess.Popen(arguments, stdout=subprocess.DEVNULL, **popen)
    try:
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not _is_listening(port):
            assert process.poll() is None and time.monotonic() < deadline, "the server did not start"
            time.sleep(0.02)
        yield Server(f"http://127.0.0.1:{port}", port, process.pid)
    finally:
        process.kill()
        process.wait()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def chromium():
    """The Chromium on PATH, else Playwright's own. With neither, this raises."""
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])
        yield browser
        browser.close()


class Visitor:
    """One person's tab. `context` takes Playwright's options: locale, color_scheme, has_touch and so on."""

    def __init__(self, browser, url, size=(1366, 768), **context):
        self.url = url
        self.context = browser.new_context(viewport={"width": size[0], "height": size[1]}, **context)
        self.page = self.context.new_page()
        self.page.set_default_timeout(PATIENCE_MS)
        self._faults, self._runs, self._is_running, self._requests = [], 0, False, b""
        self.bytes_received = 0
        self.page.on("websocket", self._listen)
        self.page.on("pageerror", lambda error: self._faults.append(f"script error: {error}"))
        self.page.on("request", self._note_foreign)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.context.close()

    def _note_foreign(self, request):
        if not request.url.startswith((self.url, "data:", "blob:", "file:")):
            self._faults.append(f"request to {request.url}")

    def faults(self):
        return (
            self._faults
            + self.page.locator("[data-testid=stException], [class*=st-key-fault]").all_inner_texts()
        )

    def open(self, query=""):
        self.page.goto(f"{self.url}/?{query}")
        return self._loaded()

    def reload(self):
        self.page.reload()
        return self._loaded()

    def _loaded(self):
        self.page.locator("[data-testid=stMain] [data-testid=stElementContainer]").first.wait_for(
            state="attached"
        )
        return self.settle()

    def settle(self):
        """Waits until every run that the page asked for has ended and been drawn."""
        while True:
            self._wait_until(lambda: not self._is_running)
            runs = self._runs
            self.page.evaluate(_SOME_FRAMES)
            if runs == self._runs:
                return self

    def upload(self, path, within="[data-testid=stSidebar]"):
        with self.page.expect_response(lambda response: response.request.method == "PUT") as stored:
            chooser = self.page.locator(f"{within} input[type=file]").first
            chooser.evaluate("input => input.value = null")  # as a click on it does
            chooser.set_input_files(path)
        self._wait_until(lambda: stored.value.url.rsplit("/", 1)[-1].encode() in self._requests)
        return self.settle()

    def _wait_until(self, is_so):
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not is_so():
            assert time.monotonic() < deadline, "the page did not come to rest"
            self.page.wait_for_timeout(20)

    def _listen(self, socket):
        def sent(frame):
            if BackMsg.FromString(frame).HasField("rerun_script"):
                self._runs, self._is_running, self._requests = self._runs + 1, True, self._requests + frame

        def received(frame):
            self.bytes_received += len(frame)
            message = ForwardMsg.FromString(frame)
            if message.HasField("new_session"):
                self._runs, self._is_running = self._runs + 1, True
            elif message.HasField("script_finished"):
                self._is_running = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN

        socket.on("framesent", sent)
        socket.on("framereceived", received)

    def choose(self, label, option):
        """Picks an option of the select box with this label."""
        box = self.page.get_by_role("combobox", name=label).first
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        self.page.keyboard.press("Escape")
        return self.settle()

    def click(self, text):
        self.page.get_by_text(text, exact=True).locator("visible=true").first.click()
        return self.settle()

    def go(self, page):
        self.page.locator("header").get_by_role("link", name=page).click()
        return self.settle()

    def download(self, text, folder):
        with self.page.expect_download() as pending:
            self.page.get_by_role("button", name=text).first.click()
        path = folder / pending.value.suggested_filename
        pending.value.save_as(path)
        return path
