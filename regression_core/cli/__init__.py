"""The `lambdascope` command. Each subcommand loads its libraries only when it runs."""

import sys
from typing import Any

import click

from regression_core.analysis.axis import AXES
from regression_core.analysis.sections import SECTIONS
from regression_core.cli.options import analysis_options, language_option, reading_options
from regression_core.errors import InputError
from regression_core.export.figure_style import WIDTHS_MM
from regression_core.locales import Translator

t = Translator()


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if hasattr(stream, "reconfigure"):  # a legacy locale would refuse λ and users' own names
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        try:
            return super().invoke(context)
        except InputError as refusal:
            click.echo(Translator(context.meta.get("language", "en"))(refusal.message), err=True)
            context.exit(2)


@click.group(cls=_Commands, invoke_without_command=True, help=t("cli.help_main"))
@click.version_option(package_name="lambdascope")
@click.pass_context
def main(context: click.Context) -> None:
    if context.invoked_subcommand is None:
        context.invoke(open_)


@main.command("open", help=t("cli.help_open"))
@click.argument("file", required=False)
@click.option("--port", type=click.IntRange(1, 65535), help=t("cli.help_port"))
@click.option("--no-browser", is_flag=True, help=t("cli.help_no_browser"))
@click.option("--host", help=t("cli.help_host"))
@analysis_options
def open_(file: str | None, port: int | None, no_browser: bool, host: str | None, **given: Any) -> None:
    from regression_core.dashboard.launch import serve

    start_with = None
    if file is not None or any(value not in (None, ()) for value in given.values()):
        from regression_core.cli.inputs import opened_for_page

        start_with = opened_for_page(file, given)
    serve(start_with, port, host, browser=not no_browser)


@main.command(help=t("cli.help_fit"))
@click.argument("file")
@analysis_options
@click.option("--json", "as_json", is_flag=True, help=t("cli.help_json"))
@click.option("--suggest", is_flag=True, help=t("cli.help_suggest"))
@click.option("--save", metavar="MODEL.json|OUT.lambdascope", help=t("cli.help_save"))
@click.option("--report", metavar="OUT.html|OUT.docx", multiple=True, help=t("cli.help_report"))
@click.option("--sections", metavar="A,B", help=t("report.help_sections", names=", ".join(SECTIONS)))
@click.option("--figure", metavar="OUT.svg|pdf|png|tiff", multiple=True, help=t("cli.help_figure"))
@click.option("--axis", type=click.Choice(AXES), help=t("cli.help_axis"))
@click.option(
    "--figure-columns",
    type=click.Choice(list(WIDTHS_MM)),
    default=2,
    show_default=True,
    help=t("cli.help_figure_columns"),
)
@click.option("--grey", "--gray", is_flag=True, help=t("cli.help_grey"))
@click.option("--threshold", type=click.FloatRange(0, 1), help=t("cli.help_threshold"))
@language_option
def fit(
    file: str, as_json: bool, save: str | None, report: tuple[str, ...], language: str, **given: Any
) -> None:
    from regression_core.cli.fit import run

    run(file, given, as_json, save, report, Translator(language))


@main.command(help=t("cli.help_predict"))
@click.argument("model", metavar="MODEL.json")
@click.argument("file")
@click.option("--output", metavar="OUT.csv", help=t("cli.help_output"))
@click.option("--level", type=click.IntRange(50, 99), default=95, show_default=True, help=t("cli.help_level"))
@click.option("--threshold", type=click.FloatRange(0, 1), help=t("cli.help_threshold"))
@reading_options
@language_option
def predict(model: str, file: str, output: str | None, level: int, language: str, **given: Any) -> None:
    from regression_core.cli.predict import run

    run(model, file, output, level, given, Translator(language))
