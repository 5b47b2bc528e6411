"""Files named on the command line: one table, or many parts of one."""

import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from regression_core.cli.options import typed
from regression_core.design.columns import require_columns
from regression_core.design.settings import Settings
from regression_core.design.source import Source
from regression_core.locales import Message, Translator
from regression_core.progress import Progress
from regression_core.reading import ReadOptions
from regression_core.reading.file import file_name, read_bytes
from regression_core.reading.samples import FIRST_SAMPLE
from regression_core.workspace.choices import Choices, Origin
from regression_core.workspace.saved import Saved, is_saved_analysis, unpack


def open_table(
    file: str, given: dict[str, Any], progress: Progress, language: str = "en"
) -> tuple[Saved, Source]:
    """A table, its parts or a saved analysis, with the options that were given laid over its choices."""
    if given.get("scheduler") or (not Path(file).exists() and set(file) & set("*?[")) or Path(file).is_dir():
        from regression_core.design.parts import open_parts

        parts = open_parts(file, ReadOptions(**typed(ReadOptions, given)), given.get("scheduler"), language)
        saved = Saved(Origin(parts.name, parts=parts), Choices())
    elif is_saved_analysis(file, content := read_bytes(file)):
        saved = unpack(content)
    else:
        saved = Saved(Origin(file_name(file), content, language=language), Choices())
    choices = saved.choices.changed(**typed(ReadOptions, given))
    source = saved.origin.read(choices.options, progress)
    return replace(saved, choices=choices.changed(**typed(Settings, given, source.head.columns))), source


def opened_for_page(file: str | None, given: dict[str, Any]) -> Saved:
    """The file is read here first, so that a bad one is refused in the terminal."""
    if file is None:
        return Saved(Origin(FIRST_SAMPLE), Choices().changed(**typed(Settings, given)))
    saved, source = open_table(file, given, terminal_progress(Translator()))
    require_columns(saved.choices.settings.columns_named(), list(source.kinds))
    return replace(saved, origin=replace(saved.origin, read_already={saved.choices.options: source}))


def terminal_progress(t: Translator) -> Progress:
    """A line on standard error each second, or each ten when nobody is watching it."""
    due = time.monotonic() + 1

    def report(step: Message, share: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + (1 if sys.stderr.isatty() else 10)
            click.echo(f"{t(step)}… {share:.0%}", err=True)

    return report
