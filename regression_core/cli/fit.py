"""`lambdascope fit`: the analysis as a readable summary or as JSON."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click
import pandas as pd

from regression_core.analysis.coefficients import estimates
from regression_core.analysis.expectation import expectation
from regression_core.analysis.findings import Findings
from regression_core.analysis.model_file import pack
from regression_core.analysis.result import Result
from regression_core.analysis.run import analyse
from regression_core.analysis.sections import checked_sections, kept_sections
from regression_core.analysis.suggestions import suggest
from regression_core.analysis.tables import fit as tables, odds
from regression_core.cli.figure import figure_format, write_figures
from regression_core.cli.inputs import open_table, terminal_progress
from regression_core.cli.outputs import as_options, check_outputs, notice_line, printable
from regression_core.errors import InputError
from regression_core.export.figure_style import FigureStyle
from regression_core.figures.names import text_width
from regression_core.files import write_atomically
from regression_core.locales import Translator
from regression_core.locales.numbers import format_number
from regression_core.models.penalties import PENALTIES, VARIANTS
from regression_core.solvers import kernel
from regression_core.workspace import saved
from regression_core.workspace.choices import Origin

MOST_TERMS_PRINTED = 60


def run(
    file: str, given: dict[str, Any], as_json: bool, save: str | None, reports: Sequence[str], t: Translator
) -> None:
    figures = given["figure"]
    check_outputs([*reports, *figures, *filter(None, [save])], [file])
    for report in reports:
        if Path(report).suffix.lower() not in (".html", ".docx"):
            raise InputError("cli.unknown_report", name=report)
    for figure in figures:
        figure_format(figure)
    kernel.interpret_small_problems()
    progress = terminal_progress(t)
    opened, source = open_table(file, given, progress, t.language)
    chosen = {name: given[name] for name in ("threshold", "axis") if given[name] is not None}
    opened = replace(opened, choices=opened.choices.changed(**chosen))
    if figures and not PENALTIES[opened.choices.settings.model].has_lambda:
        raise InputError("export.no_pair")
    saves_all = save is not None and save.lower().endswith(saved.ENDING)
    if saves_all:
        saved.require_one_file(opened.origin)
    else:
        opened = replace(opened, origin=Origin(source.name))  # This frees the file's bytes before the fit.
    result = analyse(source, opened.choices.settings, progress=progress).result
    found, t = opened.choices.findings(result), result.analysis.words(t)
    if given["sections"] is not None:
        named = checked_sections(found, given["sections"].replace(",", " ").split())
        opened = replace(opened, choices=opened.choices.changed(sections=tuple(named)))
    sections = kept_sections(found, opened.choices.sections)
    if save:
        write_atomically(save, saved.pack(opened, source) if saves_all else pack(found.model))
    for report in reports:
        write_atomically(report, _report(found, Path(report).suffix.lower(), t, sections))
    if figures:
        write_figures(figures, found, FigureStyle(given["figure_columns"], given["grey"]), t)
    suggestions = suggest(result.analysis, progress=progress) if given["suggest"] else []
    if as_json:
        listed = [
            {"description": t(one.description), "changes": one.changes, "gain": one.gain}
            for one in suggestions
        ]
        click.echo(
            json.dumps(
                summary(result, t) | ({"suggestions": listed} if given["suggest"] else {}), allow_nan=False
            )
        )
        return
    click.echo("\n".join(map(printable, _lines(result, t))))
    if given["suggest"]:
        heading = "compare.suggestions" if suggestions else "compare.no_suggestions"
        click.echo("\n" + t(heading, count=len(suggestions)))
    for one in suggestions:
        lines = [f"- {t(one.description)}", f"  {t(one.gain_in_words)}", f"  {as_options(one.changes)}"]
        click.echo("\n".join(map(printable, lines)))


def summary(result: Result, t: Translator) -> dict[str, Any]:
    analysis, final, validation = result.analysis, result.final, result.analysis.validation
    outcome, (intercept, *coef) = analysis.roles.outcome, estimates(analysis, final).tolist()
    penalty = {"lambda": result.lambda_, "l1_ratio": analysis.path.l1_ratio}
    penalty |= {"gamma": analysis.path.method.gamma} if PENALTIES[analysis.settings.model].gammas else {}
    penalty |= {"lambda_min": validation.lambda_min, "lambda_1se": validation.lambda_1se}
    return {
        "target": analysis.target,
        "model": analysis.settings.model,
        "family": analysis.traits.name,
        "event": outcome.event if outcome else None,
        **(penalty if analysis.has_lambda else dict.fromkeys(penalty)),
        "log_target": analysis.settings.log_target,
        "rows_used": analysis.rows_used,
        "rows": {"train": analysis.train_rows, "test": analysis.test_rows, "final": analysis.final_rows},
        "split": analysis.design.split.kind,
        "repeats": analysis.repeats,
        "features": analysis.features,
        **_finite({"intercept": intercept}),
        "coefficients": _finite(dict(zip(final.names, coef, strict=True))),
        "mse": _finite(asdict(result.measure("mse"))),
        "r_squared": _finite(asdict(result.r_squared)),
        **{name: _finite(asdict(result.measure(name))) for name in ("deviance", "auc") if outcome},
        "notices": [{"code": notice.code, "message": t(notice.message)} for notice in result.notices],
    }


def _report(found: Findings, suffix: str, t: Translator, sections: list[str]) -> bytes:
    if suffix == ".html":
        from regression_core.export.html import html_report

        return html_report(found, t, sections)
    from regression_core.export.word import word_report

    return word_report(found, t, sections)


def _finite(figures: dict[str, float]) -> dict[str, float | None]:
    return {name: value if math.isfinite(value) else None for name, value in figures.items()}


def _lines(result: Result, t: Translator) -> Iterator[str]:
    analysis, found, validation = result.analysis, Findings(result), result.analysis.validation
    model = t(f"model.{analysis.settings.model}")
    yield t("cli.heading", model=model, target=analysis.target_label(t), name=analysis.source.name)
    yield t(analysis.split_in_words)
    if analysis.has_lambda:
        yield t(
            "cli.lambdas", chosen=result.lambda_, best=validation.lambda_min, sparing=validation.lambda_1se
        )
    if analysis.settings.model in VARIANTS:
        yield t(f"explore.about_{analysis.settings.model}", gamma=analysis.path.method.gamma)
    yield from ["", *_aligned(tables.accuracy(found).translated(t).frame), ""]
    if not analysis.test_rows:
        yield from [t(expectation(result)), ""]

    kept = int((result.final.coef != 0).sum())
    yield t("cli.final_model", rows=analysis.final_rows, kept=kept, terms=found.term_count)
    is_long = found.term_count > MOST_TERMS_PRINTED and not found.has_odds_tests
    left_out = found.term_count - min(kept, MOST_TERMS_PRINTED) if is_long else 0
    frame = (odds.odds_ratios if found.has_odds_tests else tables.coefficients)(found).translated(t).frame
    yield from _aligned(frame.head(len(frame) - left_out).sort_index())
    if left_out:
        yield t("cli.more_terms", count=left_out)
    if result.notices:
        yield from ["", *(notice_line(notice, t) for notice in result.notices)]


def _aligned(frame: pd.DataFrame) -> Iterator[str]:
    rows = [frame.columns, *frame.itertuples(index=False)]
    cells = [[cell if isinstance(cell, str) else format_number(cell) for cell in row] for row in rows]
    widths = [max(map(text_width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        first, *rest = (
            (cell, " " * (width - text_width(cell))) for cell, width in zip(row, widths, strict=True)
        )
        yield "   ".join(["".join(first), *(padding + cell for cell, padding in rest)]).rstrip()
