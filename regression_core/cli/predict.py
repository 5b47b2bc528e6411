"""`lambdascope predict`: a saved model's predictions for a file."""

from dataclasses import replace
from typing import Any

import click

from regression_core.analysis.model import load_model
from regression_core.analysis.scoring import score_file
from regression_core.cli.options import typed
from regression_core.cli.outputs import check_outputs, notice_line
from regression_core.export.spreadsheet import csv_bytes
from regression_core.files import write_atomically
from regression_core.locales import Translator
from regression_core.reading import ReadOptions


def run(model: str, file: str, output: str | None, level: int, given: dict[str, Any], t: Translator) -> None:
    check_outputs([output] if output else [], [model, file])
    loaded = load_model(model)
    if given["threshold"] is not None:
        loaded = replace(loaded, threshold=given["threshold"])
    scored = score_file(loaded, file, ReadOptions(**typed(ReadOptions, given)), level)
    content = csv_bytes(scored.table(t), for_excel=output is not None)
    if output is None:
        click.echo(content, nl=False)
    else:
        write_atomically(output, content)
    for notice in scored.notices:
        click.echo(notice_line(notice, t), err=True)
    if scored.accuracy:
        click.echo(t(scored.accuracy.in_words), err=True)
