"""`python start.py` installs Lambdascope into .venv, if it is not there yet, and opens the dashboard.

It needs only Python, on any system. Its arguments go to the `lambdascope` command.
"""

import os
import platform
import subprocess
import sys
import venv
from pathlib import Path

OLDEST_PYTHON = (3, 14)
ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
INSTALLED = ENVIRONMENT / ".installed"


def is_installed() -> bool:
    changed = max((ROOT / name).stat().st_mtime for name in ("pyproject.toml", "requirements.txt"))
    is_fresh = INSTALLED.exists() and INSTALLED.stat().st_mtime >= changed
    return is_fresh and INSTALLED.read_bytes() == bytes(ROOT)  # An installation does not survive a move.


def has_environment() -> bool:
    """One whose Python is gone, or too old, does not count."""
    check = f"import sys; sys.exit(sys.version_info < {OLDEST_PYTHON})"
    return PYTHON.exists() and subprocess.run([PYTHON, "-c", check], capture_output=True).returncode == 0


def install() -> None:
    print("Installing Lambdascope. This takes a few minutes, once.", file=sys.stderr)
    if not has_environment():
        venv.create(ENVIRONMENT, clear=True, symlinks=os.name != "nt")
    subprocess.run([PYTHON, "-m", "ensurepip", "--default-pip"], check=True, stdout=subprocess.DEVNULL)
    subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", "--editable", ROOT], check=True)
    # The solvers are compiled here, so that no fit waits for it.
    subprocess.run([PYTHON, "-m", "regression_core.solvers.kernel"], check=True)
    INSTALLED.write_bytes(bytes(ROOT))


def obstacle() -> str:
    """Why the libraries cannot be installed here, where that is known beforehand."""
    if sys.version_info < OLDEST_PYTHON:
        return "Lambdascope needs Python 3.14. Install it from python.org, and run this with it."
    if (sys.platform, platform.machine()) == ("darwin", "x86_64"):
        return (
            "Lambdascope needs numba, which has no build for Intel Macs. "
            "Run it in a container instead, as docs/deployment.md shows."
        )
    return ""


def failure() -> str:
    message = "The installation failed, for the reason above. Run this again once that is mended."
    if sys.version_info >= (3, 15):
        message += (
            " After Python 3.14, CleverCSV must be compiled."
            " Install a C compiler, or delete .venv and use Python 3.14."
        )
    return message


def main() -> "int | str":
    if reason := obstacle():
        return reason
    try:
        if not is_installed():
            install()
        return subprocess.run([PYTHON.with_stem("lambdascope"), *sys.argv[1:]]).returncode
    except subprocess.CalledProcessError:
        return failure()
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
