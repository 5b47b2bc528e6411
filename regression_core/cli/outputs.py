"""Checks on what the command line writes: never over an input, and only text to the terminal."""

import glob
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from unicodedata import category

from regression_core.errors import InputError
from regression_core.locales import Translator
from regression_core.notices import Notice


def check_outputs(outputs: Sequence[str], inputs: Sequence[str]) -> None:
    """This runs before the work, so that a long fit does not end in a refusal."""
    patterns = [pattern for given in inputs for pattern in (given, f"{given}/**")]
    found = [name for pattern in patterns for name in glob.glob(pattern, recursive=True)]  # noqa: PTH207
    read = list(map(Path, [*inputs, *found]))
    for index, name in enumerate(outputs):
        path = Path(name)
        if path.exists() and any(other.exists() and path.samefile(other) for other in read):
            raise InputError("cli.would_overwrite", name=name)
        if any(os.path.realpath(name) == os.path.realpath(other) for other in outputs[:index]):
            raise InputError("cli.written_twice", name=name)
        if path.is_dir() or not path.parent.is_dir():
            raise InputError("cli.no_such_folder", name=name)


def notice_line(notice: Notice, t: Translator) -> str:
    typed = ((t(fix.label), as_options(fix.changes)) for fix in notice.fixes)
    fixes = "".join(f" ({label}: {options})" for label, options in typed if options)
    return printable(f"- {t(notice.message)}{fixes}")


def as_options(changes: Mapping[str, Any]) -> str:
    """What is a button on the page, as what to type."""
    options = []
    for name, value in changes.items():
        flag = name.replace("_", "-")
        if value in (None, ()) or (name == "keep_order" and not value):
            continue  # It clears an option, which is done by not typing it.
        if isinstance(value, bool):
            options.append(f"--{'' if value else 'no-'}{flag}")
        elif isinstance(value, tuple) and isinstance(value[0], tuple):
            options += [f"--{flag} {_typed(first)} {_typed(second)}" for first, second in value]
        else:
            options.append(
                f"--{flag} {_typed(','.join(map(str, value)) if isinstance(value, tuple) else str(value))}"
            )
    return " ".join(options)


def _typed(text: str) -> str:
    return text if re.fullmatch(r"[\w,.+-]+", text) else repr(text)


def printable(line: str) -> str:
    """A name from a file must not be able to steer the terminal."""
    return "".join("\ufffd" if category(letter) == "Cc" else letter for letter in line)
