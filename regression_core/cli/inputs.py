"""Files named on the command line: one table, or many parts of one."""

import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from regression_core.cli.options import build
from regression_core.design.settings import Settings
from regression_core.design.source import InMemory, Source
from regression_core.locales import Message, Translator
from regression_core.progress import Progress
from regression_core.reading import ReadOptions, load_table
from regression_core.reading.samples import FIRST_SAMPLE

if TYPE_CHECKING:
    from regression_core.dashboard.state import Choices


def open_source(
    file: str, given: dict[str, Any], progress: Progress, language: str = "en"
) -> tuple[Source, Settings]:
    options = build(ReadOptions, given)
    source: Source
    if given.get("scheduler") or (not Path(file).exists() and set(file) & set("*?[")) or Path(file).is_dir():
        from regression_core.design.parts import open_parts

        source = open_parts(file, options, given.get("scheduler"), language)
    else:
        source = InMemory(load_table(file, options, language=language, progress=progress), options)
    return source, build(Settings, given, source.head.columns)


def choices_for_page(file: str | None, given: dict[str, Any]) -> "Choices":
    """The file is read here first, so that a bad one is refused in the terminal."""
    from regression_core.dashboard.state import Choices, Origin
    from regression_core.design.columns import require_columns

    if file is None:
        return Choices(Origin(FIRST_SAMPLE), settings=build(Settings, given))
    source, settings = open_source(file, given, terminal_progress(Translator()))
    require_columns(settings.columns_named(), list(source.kinds))
    content = Path(file).resolve() if isinstance(source, InMemory) else None
    return Choices(Origin(source.name, content, source), build(ReadOptions, given), settings)


def terminal_progress(t: Translator) -> Progress:
    """A line on standard error each second, or each ten when nobody is watching it."""
    due = time.monotonic() + 1

    def report(step: Message, share: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + (1 if sys.stderr.isatty() else 10)
            click.echo(f"{t(step)}… {share:.0%}", err=True)

    return report
