"""The page behind a proxy, in a container and on a hosting service. Everything stays on loopback."""

import json
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

import regression_core as rc
from tests.browser.charts import Charts
from tests.browser.driver import LAMBDASCOPE, Visitor, serve
from tests.houses import houses

ROOT = Path(__file__).parents[2]
NAME = "stats.localhost"  # Browsers send every name under localhost to this machine.
NGINX = """
daemon off; master_process off; pid nginx.pid; events {}
http {
  access_log off; client_body_temp_path temp; proxy_temp_path temp;
  fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
  server { listen 127.0.0.1:PORT; LOCATIONS }
}"""


def manuals_location(prefix, port):
    manual = (ROOT / "docs" / "deployment.md").read_text(encoding="utf-8")
    location = manual.split("```nginx")[1].split("```")[0]
    return location.replace("8501", str(port)).replace("/lambdascope/", prefix)


def accepts(port, host, origin=None, address="127.0.0.1"):
    """Whether the page's connection is accepted from a browser that knows the server as `host`."""
    with socket.create_connection((address, port)) as plain:
        try:
            with connect(f"ws://{host}/_stcore/stream", sock=plain, origin=f"http://{origin or host}"):
                return True
        except InvalidStatus:
            return False


@pytest.fixture(scope="module")
def named_server():
    with serve([*LAMBDASCOPE, "--public-name", f"https://{NAME}/any/path"]) as running:
        yield running


def test_only_the_public_name_is_added(server, named_server):
    assert not accepts(server.port, NAME)
    port = named_server.port
    assert accepts(port, NAME) and accepts(port, "localhost") and accepts(port, "127.0.0.1", origin=NAME)
    assert not accepts(port, "other.localhost") and not accepts(port, NAME, origin="other.localhost")
    with pytest.raises(ConnectionRefusedError):
        accepts(port, NAME, address="127.0.0.2")


@pytest.mark.skipif(not shutil.which("nginx"), reason="nginx is absent")
@pytest.mark.parametrize("prefix", ["/", "/user/7/proxy/8501/"])
def test_the_page_works_through_the_manuals_proxy(browser, named_server, tmp_path, prefix):
    settings = NGINX.replace("LOCATIONS", manuals_location(prefix, named_server.port))
    (tmp_path / "template").write_text(settings)
    start = "sed s/PORT/{port}/ template > nginx.conf; exec nginx -p . -e error.log -c nginx.conf"
    houses(40_000).to_csv(tmp_path / "houses.csv", index=False)
    assert (tmp_path / "houses.csv").stat().st_size > 2**20  # nginx's own limit
    with (
        serve(["sh", "-c", start], cwd=tmp_path) as proxy,
        Visitor(browser, f"http://{NAME}:{proxy.port}{prefix}".rstrip("/")) as visitor,
    ):
        page = visitor.open().page
        assert Charts(page).readouts()["Terms kept"].endswith("/ 10")
        visitor.upload(tmp_path / "houses.csv").go("Diagnose").reload()
        assert page.url.startswith(f"{visitor.url}/diagnose") and Charts(page).chart(0).is_visible()
        model = rc.load_model(visitor.go("Export").download("Saved model", tmp_path))
        assert "area" in model.needed
        ours = [cookie for cookie in visitor.context.cookies() if cookie["name"].startswith("lambdascope")]
        assert ([cookie["path"] for cookie in ours], visitor.faults()) == ([prefix], [])


def test_the_containers_command_answers_on_another_address():
    _, *words = json.loads((ROOT / "Dockerfile").read_text().split("ENTRYPOINT")[1])
    with serve([*LAMBDASCOPE[:3], *words, "--port", "{port}", "--public-name", NAME]) as server:
        for host, expected in [("localhost", True), (NAME, True), ("other.localhost", False)]:
            assert accepts(server.port, host, address="127.0.0.2") == expected


def test_the_cloud_file_serves_the_page_under_any_name(browser):
    # Like the `streamlit` command, -P keeps the working folder out of Python's path.
    command = [sys.executable, "-P", "-m", "streamlit", "run", "cloud/app.py", "--server.headless=true"]
    with (
        serve([*command, "--server.port={port}"], cwd=ROOT, stderr=subprocess.DEVNULL) as server,
        Visitor(browser, f"http://{NAME}:{server.port}") as visitor,
    ):
        assert Charts(visitor.open().page).readouts()["Terms kept"].endswith("/ 10")
        assert accepts(server.port, NAME, address="127.0.0.2") and visitor.faults() == []
