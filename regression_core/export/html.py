"""The report as one HTML file that needs no network, and in which λ can still be dragged."""

from regression_core.analysis.findings import Findings
from regression_core.analysis.residuals import residuals_of
from regression_core.export.content import describe
from regression_core.export.templating import render
from regression_core.export.typesetting import columns_of, legible
from regression_core.figures.player import embed, head
from regression_core.locales import Translator


def html_report(found: Findings, t: Translator) -> bytes:
    analysis, t = found.analysis, found.analysis.words(t)
    report = describe(found, t)
    rows = {*analysis.shown.number.tolist(), *residuals_of(found.result).rows["row"].tolist()}
    return render(
        "report.html.jinja",
        report=report,
        holds=t("report.holds", count=len(rows), total=analysis.rows_used, name=analysis.target),
        t=t,
        head=head(),
        embed=embed,
        columns_of=columns_of,
        legible=legible,
    )
