"""Checks on what the command line writes: never over an input, and only text to the terminal."""

import glob
import os
from collections.abc import Sequence
from pathlib import Path
from unicodedata import category

from regression_core.errors import InputError
from regression_core.locales import Translator
from regression_core.notices import Fix, Notice


def check_outputs(outputs: Sequence[str], inputs: Sequence[str]) -> None:
    """This runs before the work, so that a long fit does not end in a refusal."""
    read = [Path(name) for given in inputs for name in (given, *glob.glob(given), *glob.glob(f"{given}/*"))]  # noqa: PTH207
    for index, name in enumerate(outputs):
        path = Path(name)
        if path.exists() and any(other.exists() and path.samefile(other) for other in read):
            raise InputError("cli.would_overwrite", name=name)
        if any(os.path.realpath(name) == os.path.realpath(other) for other in outputs[:index]):
            raise InputError("cli.written_twice", name=name)
        if path.is_dir() or not path.parent.is_dir():
            raise InputError("cli.no_such_folder", name=name)


def notice_line(notice: Notice, t: Translator) -> str:
    return printable(f"- {t(notice.message)}{_as_options(notice.fix, t)}")


def _as_options(fix: Fix | None, t: Translator) -> str:
    """The fix that is a button on the page, as what to type."""
    options = []
    for name, value in fix.changes.items() if fix else ():
        flag = name.replace("_", "-")
        if value in (None, ()) or (name == "keep_order" and not value):
            continue  # It clears an option, which is done by not typing it.
        if isinstance(value, bool):
            options.append(f"--{'' if value else 'no-'}{flag}")
        else:
            text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
            options.append(f"--{flag} {text if text.replace(',', '').isalnum() else repr(text)}")
    return f" ({t(fix.label)}: {' '.join(options)})" if fix and options else ""


def printable(line: str) -> str:
    """A name from a file must not be able to steer the terminal."""
    return "".join("\ufffd" if category(letter) == "Cc" else letter for letter in line)
