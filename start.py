"""`python start.py` installs Lambdascope into .venv, if it is not there yet, and opens the dashboard.

It needs only Python, on any system. Its arguments go to the `lambdascope` command.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
INSTALLED = ENVIRONMENT / ".installed"


def is_installed() -> bool:
    changed = max((ROOT / name).stat().st_mtime for name in ("pyproject.toml", "requirements.txt"))
    return INSTALLED.exists() and INSTALLED.stat().st_mtime >= changed


def install() -> None:
    print("Installing Lambdascope. This takes a few minutes, once.", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, symlinks=os.name != "nt", with_pip=True)
    subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", "--editable", ROOT], check=True)
    # The solvers are compiled here, so that no fit waits for it.
    subprocess.run([PYTHON, "-m", "regression_core.solvers.kernel"], check=True)
    INSTALLED.touch()


def main() -> "int | str":  # An older Python must get as far as the message.
    if sys.version_info < (3, 11):  # noqa: UP036
        return "Lambdascope needs Python 3.11 or later."
    try:
        if not is_installed():
            install()
        return subprocess.run([PYTHON, "-m", "regression_core.cli", *sys.argv[1:]]).returncode
    except subprocess.CalledProcessError:
        return "The installation failed, for the reason above. Run this again once that is mended."
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
