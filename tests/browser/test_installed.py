"""The page is the same however it is started."""

import shutil
import site
import subprocess
import sys
import venv
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.browser.charts import Charts
from tests.browser.driver import Visitor, serve

ROOT = Path(__file__).parents[2]
SETTINGS = Path(".streamlit/config.toml")


def assert_serves_the_page(browser, command, folder):
    with serve(command, cwd=folder) as server, Visitor(browser, server.url) as visitor:
        assert Charts(visitor.open().page).readouts()["Terms kept"].endswith("/ 10")
        colour = visitor.page.locator("[data-testid=stSidebar]").evaluate(
            "node => getComputedStyle(node).backgroundColor"
        )
        assert (colour, visitor.faults()) == ("rgb(244, 246, 249)", [])


def test_the_package_carries_the_checkouts_settings():
    assert (ROOT / SETTINGS).read_text() == (ROOT / "regression_core/dashboard/launch" / SETTINGS).read_text()


def test_streamlit_run_serves_the_page(browser):
    command = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        "app.py",
        "--server.headless=true",
        "--server.port={port}",
    ]
    assert_serves_the_page(browser, command, ROOT)


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_command_serves_the_page(browser, tmp_path, route):
    source, environment = tmp_path / "source", tmp_path / "environment"
    shutil.copytree(
        ROOT / "regression_core", source / "regression_core", ignore=shutil.ignore_patterns("__pycache__")
    )
    for name in ("pyproject.toml", "requirements.txt", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)

    def run(*command):
        subprocess.run(command, cwd=source, check=True, capture_output=True)

    pip = [sys.executable, "-m", "pip"]
    if route == "wheel":
        run(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ".")
        (package,) = tmp_path.glob("*.whl")
        files = (path for path in (source / "regression_core").rglob("*") if path.is_file())
        assert {path.relative_to(source).as_posix() for path in files} <= set(ZipFile(package).namelist())
    else:
        run("git", "init")
        run("git", "add", ".")
        run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Test")
        package = f"git+{source.as_uri()}"
    venv.create(environment, symlinks=True)
    run(*pip, "--python", environment / "bin" / "python", "install", "--no-deps", package)
    # The libraries are borrowed. A plain path does not bring the editable install of the checkout with it.
    next(environment.glob("lib/*/site-packages")).joinpath("borrowed.pth").write_text(
        site.getsitepackages()[0]
    )
    shutil.rmtree(source)
    assert_serves_the_page(
        browser, [environment / "bin" / "lambdascope", "open", "--no-browser", "--port", "{port}"], tmp_path
    )
