"""`lambdascope fit`: the analysis as a readable summary or as JSON."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click
import numpy as np

from regression_core.analysis.result import Result
from regression_core.analysis.run import analyse
from regression_core.cli.inputs import open_source, terminal_progress
from regression_core.cli.outputs import check_outputs, notice_line, printable
from regression_core.errors import InputError
from regression_core.figures.axes import text_width
from regression_core.files import write_atomically
from regression_core.locales import Translator
from regression_core.locales.numbers import format_number
from regression_core.solvers import kernel

MOST_TERMS_PRINTED = 60


def run(
    file: str, given: dict[str, Any], as_json: bool, save: str | None, reports: Sequence[str], t: Translator
) -> None:
    check_outputs([*reports, *filter(None, [save])], [file])
    for report in reports:
        if Path(report).suffix.lower() not in (".html", ".docx"):
            raise InputError("cli.unknown_report", name=report)
    kernel.interpret_small_problems()
    progress = terminal_progress(t)
    source, settings = open_source(file, given, progress)
    result = analyse(source, settings, progress=progress).result
    if save:
        result.model.save(save)
    for report in reports:
        write_atomically(report, _report(result, Path(report).suffix.lower(), t))
    if as_json:
        click.echo(json.dumps(summary(result, t), allow_nan=False))
    else:
        click.echo("\n".join(map(printable, _lines(result, t))))


def summary(result: Result, t: Translator) -> dict[str, Any]:
    analysis, final = result.analysis, result.final
    is_ols = analysis.settings.model == "ols"
    return {
        "target": analysis.target,
        "model": analysis.settings.model,
        "lambda": None if is_ols else result.lambda_,
        "l1_ratio": None if is_ols else analysis.path.l1_ratio,
        "lambda_min": None if is_ols else analysis.validation.lambda_min,
        "lambda_1se": None if is_ols else analysis.validation.lambda_1se,
        "log_target": analysis.settings.log_target,
        "rows_used": analysis.rows_used,
        "rows": {"train": analysis.train_rows, "test": analysis.test_rows, "final": analysis.final_rows},
        "features": analysis.features,
        "intercept": final.intercept,
        "coefficients": dict(
            zip(analysis.final_terms(Translator()), (final.coef + 0.0).tolist(), strict=True)
        ),
        "mse": _finite(asdict(result.errors)),
        "r_squared": _finite(asdict(result.r_squared)),
        "notices": [{"code": notice.code, "message": t(notice.message)} for notice in result.notices],
    }


def _report(result: Result, suffix: str, t: Translator) -> bytes:
    if suffix == ".html":
        from regression_core.export.html import html_report

        return html_report(result, t)
    from regression_core.export.word import word_report

    return word_report(result, t)


def _finite(figures: dict[str, float | None]) -> dict[str, float | None]:
    return {
        name: value if value is not None and math.isfinite(value) else None for name, value in figures.items()
    }


def _lines(result: Result, t: Translator) -> Iterator[str]:
    analysis, final = result.analysis, result.final
    model, validation = analysis.settings.model, analysis.validation
    yield t(
        "cli.heading", model=t(f"model.{model}"), target=analysis.target_label(t), name=analysis.source.name
    )
    yield t(
        "cli.rows",
        train=analysis.train_rows,
        test=analysis.test_rows,
        folds=len(analysis.folds),
        seed=str(analysis.settings.seed),
    )
    if model != "ols":
        yield t(
            "cli.lambdas", chosen=result.lambda_, best=validation.lambda_min, sparing=validation.lambda_1se
        )
    yield ""
    errors, r_squared = asdict(result.errors), asdict(result.r_squared)
    rows = [
        [t(f"cli.on_{part}"), error, error**0.5, r_squared[part]]
        for part, error in errors.items()
        if error is not None
    ]
    yield from _aligned([["", "MSE", "RMSE", "R²"], *rows])
    yield ""

    kept = np.flatnonzero(final.coef)
    yield t("cli.final_model", rows=analysis.final_rows, kept=len(kept), terms=len(final.coef))
    shown = np.sort(np.argsort(-np.abs(final.standardized), kind="stable")[:MOST_TERMS_PRINTED])
    shown = shown if len(final.coef) <= MOST_TERMS_PRINTED else np.intersect1d(shown, kept)
    names = analysis.final_terms(t)
    rows = [[names[j], final.coef[j], final.standardized[j]] for j in shown]
    intercept = [[t("term.intercept"), final.intercept, ""]] * analysis.settings.intercept
    yield from _aligned([["", t("cli.coefficient"), t("cli.standardized")], *intercept, *rows])
    if len(shown) < len(final.coef):
        yield t("cli.more_terms", count=len(final.coef) - len(shown))
    if result.notices:
        yield ""
    for notice in result.notices:
        yield notice_line(notice, t)


def _aligned(rows: list[list[Any]]) -> Iterator[str]:
    cells = [[cell if isinstance(cell, str) else format_number(cell) for cell in row] for row in rows]
    widths = [max(map(text_width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        first, *rest = (
            (cell, " " * (width - text_width(cell))) for cell, width in zip(row, widths, strict=True)
        )
        yield "   ".join(["".join(first), *(padding + cell for cell, padding in rest)]).rstrip()
