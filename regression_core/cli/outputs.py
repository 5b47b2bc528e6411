"""Files that the command line writes: whole or not at all, and never over an input."""

import glob
import os
from collections.abc import Sequence
from pathlib import Path

from regression_core.errors import InputError


def check_outputs(outputs: Sequence[str], inputs: Sequence[str]) -> None:
    """Before the work, so that a long fit does not end in a refusal."""
    read = [Path(name) for given in inputs for name in (given, *glob.glob(given), *glob.glob(f"{given}/*"))]  # noqa: PTH207
    for index, name in enumerate(outputs):
        path = Path(name)
        if path.exists() and any(other.exists() and path.samefile(other) for other in read):
            raise InputError("cli.would_overwrite", name=name)
        if any(os.path.realpath(name) == os.path.realpath(other) for other in outputs[:index]):
            raise InputError("cli.written_twice", name=name)
        if path.is_dir() or not path.parent.is_dir():
            raise InputError("cli.no_such_folder", name=name)
