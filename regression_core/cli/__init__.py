"""The `lambdascope` command. Each subcommand loads its libraries only when it runs."""

import sys
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import click

from regression_core.analysis.axis import AXES
from regression_core.analysis.sections import SECTIONS
from regression_core.cli.options import analysis_options, language_option, reading_options
from regression_core.errors import InputError
from regression_core.export.figure_style import WIDTHS_MM
from regression_core.locales import Message, Translator

t = Translator()


class _Commands(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        try:
            # On Windows, click would turn a pattern of parts into many arguments.
            return super().main(*arguments, windows_expand_args=False, **options)
        except OSError as error:  # The help and the version are printed before any command is invoked.
            click.echo(t(_explained(error)), err=True)
            sys.exit(2)

    def invoke(self, context: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if hasattr(stream, "reconfigure"):  # a legacy locale would refuse λ and users' own names
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        try:
            return super().invoke(context)
        except InputError as refusal:
            message = refusal.message
        except BrokenPipeError:
            raise  # A reader such as `head` has had enough, and click then ends quietly.
        except OSError as error:
            message = _explained(error)
        click.echo(Translator(context.meta.get("language", "en"))(message), err=True)
        raise click.exceptions.Exit(2)


def _explained(error: OSError) -> Message:
    reason = error.strerror or str(error)
    if error.filename is not None:
        return Message("cli.cannot_use", name=str(error.filename), reason=reason)
    # Python would try again to write what is left of the output as it ends, and complain a second time.
    with suppress(OSError):
        sys.stdout.close()
    return Message("cli.cannot_finish", reason=reason)


def _host_names(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> list[str]:
    """People also paste a whole address."""
    names = []
    for address in given:
        name = None
        with suppress(ValueError):
            name = urlsplit(address if "//" in address else f"//{address}").hostname
        if not name or " " in name:
            raise click.BadParameter(t("cli.not_a_host", name=address))
        names.append(name)
    return names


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
@click.option(
    "--public-name", metavar="HOST", multiple=True, callback=_host_names, help=t("cli.help_public_name")
)
@analysis_options
def open_(
    file: str | None,
    port: int | None,
    no_browser: bool,
    host: str | None,
    public_name: list[str] | None,
    **given: Any,
) -> None:
    from regression_core.dashboard.launch import serve

    start_with = None
    if file is not None or any(value not in (None, ()) for value in given.values()):
        from regression_core.cli.inputs import opened_for_page

        start_with = opened_for_page(file, given)
    serve(start_with, port, host, public_name or [], browser=not no_browser)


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
