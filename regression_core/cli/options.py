"""Command-line options, made from the fields of `Settings` and `ReadOptions`."""

import csv
from collections.abc import Callable, Collection
from dataclasses import Field, fields
from typing import Any, Literal, get_args, get_origin

import click

from regression_core.design.settings import Pairs, Settings
from regression_core.locales import LANGUAGES, Translator
from regression_core.reading.options import ReadOptions

Command = Callable[..., Any]
t = Translator()


def reading_options(command: Command) -> Command:
    for field in reversed(fields(ReadOptions)):
        command = _option(field, t(f"reading.option_{field.name}"))(command)
    return command


def analysis_options(command: Command) -> Command:
    command = click.option("--scheduler", metavar="ADDRESS", help=t("cli.help_scheduler"))(
        reading_options(command)
    )
    for field in reversed(fields(Settings)):
        command = _option(field, t(f"setting.label_{field.name}"))(command)
    return command


def language_option(command: Command) -> Command:
    def note(context: click.Context, parameter: click.Parameter, language: str) -> str:
        context.meta["language"] = language
        return language

    choice = click.Choice(list(LANGUAGES))
    return click.option("--language", type=choice, default="en", callback=note, help=t("cli.help_language"))(
        command
    )


def typed(kind: type, given: dict[str, Any], columns: Collection[str] = ()) -> dict[str, Any]:
    """The fields of `Settings` or `ReadOptions` that were given as options."""
    chosen = {}
    for field in fields(kind):
        value: Any = given.get(field.name)
        if value is None or value == ():
            continue
        if isinstance(value, tuple) and field.type != Pairs:
            # A name that itself holds a comma is taken whole.
            items = (
                [text] if text in columns else next(csv.reader([text], skipinitialspace=True))
                for text in value
            )
            value = [_number(item) if field.name == "leave_out" else item for part in items for item in part]
        chosen[field.name] = _number(value) if field.name == "lambda_" else value
    return chosen


def _option(field: Field, help_text: str) -> Callable[[Command], Command]:
    flag = field.name.strip("_").replace("_", "-")
    kinds = (field.type, *get_args(field.type))
    details: dict[str, Any] = {"default": None}
    if field.type == Pairs:
        details = {"nargs": 2, "multiple": True, "metavar": "A B"}
    elif any(get_origin(kind) is tuple for kind in kinds):
        details = {"multiple": True, "metavar": "A,B"}
    elif choices := [choice for kind in kinds if get_origin(kind) is Literal for choice in get_args(kind)]:
        details["type"] = click.Choice(choices)
    elif bool in kinds:
        flag = f"{flag}/--no-{flag}"
    else:
        details["type"] = next(kind for kind in (str, float, int) if kind in kinds)
    if field.default not in (None, (), False):
        help_text = t("cli.with_default", text=help_text, value=str(field.default).lower())
    return click.option(f"--{flag}", field.name, help=help_text, **details)


def _number(text: str) -> float | str:
    """What is not a number is left for `Settings` to judge."""
    try:
        return int(text) if text.isdigit() else float(text)
    except ValueError:
        return text.lower()
