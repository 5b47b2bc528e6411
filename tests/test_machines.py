"""The command on machines that are not the developer's."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import click.core
import pytest

import regression_core as rc
import start
from regression_core.cli import main
from tests.houses import houses

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "regression_core.cli"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    houses().to_csv("houses.csv", index=False)
    return tmp_path


def test_windows_leaves_a_pattern_of_parts_whole(folder, monkeypatch, capsys):
    houses(seed=1).to_csv("houses 2.csv", index=False)
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["lambdascope", "fit", "*.csv", "--json", "--repeats", "1"])
    main(standalone_mode=False)
    assert json.loads(capsys.readouterr().out)["rows"]["train"] == 480


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="this system has no device that is always full")
def test_a_full_disk_gets_one_line(folder):
    rc.analyse(houses(), repeats=1).result.model.save("model.json")
    for words in ("fit houses.csv --repeats 1 --json", "predict model.json houses.csv", "--help"):
        with Path("/dev/full").open("w") as full:
            run = subprocess.run([*COMMAND, *words.split()], stdout=full, stderr=subprocess.PIPE, text=True)
        assert run.returncode == 2 and "Traceback" not in run.stderr and "Exception" not in run.stderr
        assert run.stderr.splitlines()[-1].endswith("No space left on device.")


@pytest.mark.parametrize("option", ["--save", "--report"])
def test_a_name_that_is_too_long_gets_a_message(folder, option, capsys):
    assert main(["fit", "houses.csv", option, "x" * 300 + ".html"], standalone_mode=False) == 2
    assert "File name too long" in capsys.readouterr().err


def test_a_read_only_install_with_no_home_compiles_without_a_cache(tmp_path):
    package = tmp_path / "regression_core"
    shutil.copytree(ROOT / "regression_core", package, ignore=shutil.ignore_patterns("__pycache__"))
    (
        package / "solvers" / "__pycache__"
    ).touch()  # Permissions would not stop root, but a file in its place does.
    script = "from regression_core.solvers import kernel; print(len(kernel.compiled_sweep().signatures))"
    homeless = {"HOME": os.devnull, "PATH": os.environ["PATH"]}
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=homeless, capture_output=True, text=True
    )
    assert (run.stdout, run.stderr, list(tmp_path.rglob("*.nbi"))) == ("1\n", "", [])


@pytest.mark.parametrize(
    ("python", "system", "machine", "reason"),
    [((3, 13), "linux", "x86_64", "needs Python 3.14"), ((3, 14), "darwin", "x86_64", "Intel Macs")],
)
def test_a_machine_without_the_libraries_is_told_before_installing(
    python, system, machine, reason, monkeypatch
):
    monkeypatch.setattr(start, "sys", SimpleNamespace(version_info=python, platform=system))
    monkeypatch.setattr(start.platform, "machine", lambda: machine)
    assert reason in start.main()


def test_only_an_environment_that_is_too_old_is_made_again(monkeypatch):
    monkeypatch.setattr(start, "PYTHON", Path(sys.executable))
    assert start.has_environment()
    monkeypatch.setattr(start, "OLDEST_PYTHON", (4, 0))
    assert not start.has_environment()


def test_a_folder_that_was_moved_is_installed_again(tmp_path, monkeypatch):
    monkeypatch.setattr(start, "INSTALLED", tmp_path / ".installed")
    for place, is_installed in [(start.ROOT, True), (tmp_path, False)]:
        start.INSTALLED.write_bytes(bytes(place))
        assert start.is_installed() == is_installed
