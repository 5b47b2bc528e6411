"""`lambdascope fit --figure`: the pair of figures for a paper."""

from collections.abc import Sequence
from pathlib import Path

import click

from regression_core.analysis.findings import Findings
from regression_core.cli.outputs import printable
from regression_core.errors import InputError
from regression_core.export.figure_style import FORMATS, FigureStyle
from regression_core.files import write_atomically
from regression_core.locales import Translator


def figure_format(name: str) -> str:
    ending = Path(name).suffix.lower()[1:]
    format_ = "tiff" if ending == "tif" else ending
    if format_ not in FORMATS:
        raise InputError("cli.unknown_figure", name=name)
    return format_


def write_figures(names: Sequence[str], found: Findings, style: FigureStyle, t: Translator) -> None:
    from regression_core.export.figure_files import figure_file  # matplotlib is slow to load

    for name in names:
        made = figure_file(found, t, style, figure_format(name))
        write_atomically(name, made.content)
        if made.key:
            click.echo(printable(f"{name}: {made.key}"), err=True)
