"""The report as one HTML file that needs no network, and in which λ can still be dragged."""

from collections.abc import Collection
from functools import partial
from xml.etree.ElementTree import tostring

from regression_core.analysis.findings import Findings
from regression_core.analysis.residuals import residuals_of
from regression_core.export.content import describe
from regression_core.export.numbering import numbered
from regression_core.export.templating import render
from regression_core.export.typesetting import columns_of, legible, runs_of
from regression_core.figures.player import embed, head
from regression_core.locales import Translator


def html_report(found: Findings, t: Translator, sections: Collection[str] | None = None) -> bytes:
    """`sections` are some of `analysis.sections.SECTIONS`. By default they suit the model."""
    t = found.analysis.words(t)
    report = describe(found, t, sections)
    return render(
        "report.html.jinja",
        report=report,
        sections=numbered(report, t, on_paper=False),
        holds=_holds(found, {section.name for section in report.sections}, t),
        t=t,
        head=head(),
        embed=embed,
        columns_of=columns_of,
        legible=legible,
        runs_of=partial(runs_of, lookalikes=report.lookalikes),
        mathml=partial(tostring, encoding="unicode"),
    )


def _holds(found: Findings, sections: set[str], t: Translator) -> str:
    """Only the charts of the results and of the residuals hold rows."""
    analysis, rows = found.analysis, set()
    if "results" in sections:
        rows.update(analysis.shown.number.tolist())
    if "diagnostics" in sections:
        rows.update(residuals_of(found.result).rows["row"].tolist())
    if not rows:
        return t("report.holds_no_rows")
    return t("report.holds", count=len(rows), total=analysis.rows_used, name=analysis.target)
