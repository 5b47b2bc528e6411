"""Writes the manual's pages that are made from the code: `python -m docs.generate`."""

import inspect
import re
from pathlib import Path

import regression_core as rc
from regression_core.locales.glossary import entries

GROUPS = {
    "Tables": ["read_table", "load_table", "Table", "ReadOptions"],
    "Analysing a table": ["analyse", "Settings", "Analysis", "Result", "suggest", "Suggestion"],
    "Predicting": ["Model", "load_model", "score_file", "Scored"],
    "Arrays": ["fit_path", "cross_validate", "fit_ols", "Path", "Fit", "CrossValidation", "Inference"],
    "Estimators": ["LinearRegression", "Ridge", "Lasso", "ElasticNet", "RidgeCV", "LassoCV", "ElasticNetCV"],
    "Errors": ["InputError"],
}
METHODS = {
    "Path": ["at", "knots"],
    "Fit": ["predict"],
    "Analysis": ["at"],
    "Model": ["predict", "save"],
    "Ridge": ["fit", "predict"],
}


def call_of(name, public):
    """The name with its parameters and defaults. A class that users only receive has none."""
    if inspect.isclass(public) and "Parameters\n" not in inspect.getdoc(public):
        return ""
    parameters = [one for one in inspect.signature(public).parameters.values() if one.name != "self"]
    if len(parameters) > 14:
        return f"`{name}(…)`\n\n"
    bare = inspect.Signature([one.replace(annotation=one.empty) for one in parameters])
    call = re.sub(r"<function (\w+) at \w+>", r"\1", str(bare))
    call = re.sub(r"ReadOptions\([^=]*=.*?\)(?=, \*|, [a-z_]+=silent|\)$)", "ReadOptions()", call)
    return f"`{name}{call}`\n\n"


def as_list(section):
    """A NumPy docstring's fields: each name and type, with the indented lines under it."""
    items = []
    for field in re.split(r"\n(?=\S)", section):
        first, *lines = map(str.strip, field.splitlines())
        name, _, kind = first.partition(" : ")
        about = " ".join(lines)
        items.append(f"- `{name}`" + (f" ({kind})" if kind else "") + (f": {about}" if about else ""))
    return "\n".join(items)


def described(name, public, level):
    summary, *sections = re.split(r"\n\n(\w+)\n-+\n", inspect.getdoc(public))
    parts = [f"{'#' * level} {name}", call_of(name, public) + summary]
    for heading, text in zip(sections[::2], sections[1::2], strict=True):
        parts.append(
            f"```pycon\n{text}\n```" if heading == "Examples" else f"**{heading}**\n\n{as_list(text)}"
        )
    return "\n\n".join(parts)


def api():
    parts = [
        "# API reference",
        "Every public name of `regression_core`, made from its docstring.\n"
        "[Command line and Python](python.md) shows how they fit together. The examples assume\n"
        "`import numpy as np, pandas as pd, regression_core as rc`.",
        "\n".join(
            f"- {group}: " + ", ".join(f"[`{name}`](#{name.lower()})" for name in names)
            for group, names in GROUPS.items()
        ),
    ]
    for group, names in GROUPS.items():
        parts.append(f"## {group}")
        for name in names:
            public = getattr(rc, name)
            parts.append(described(name, public, 3))
            parts += [described(f"{name}.{one}", getattr(public, one), 4) for one in METHODS.get(name, ())]
    return "\n\n".join(parts) + "\n"


def glossary():
    pairs = sorted(
        zip(entries("en"), entries("zh"), strict=True), key=lambda pair: pair[0].spellings[0].lower()
    )
    rows = [
        f"| {en.spellings[0]} | {en.explanation} | {zh.spellings[0]} | {zh.explanation} |" for en, zh in pairs
    ]
    start = "# Glossary\n\nOn the page, rest the pointer on one of these words to see its line.\n"
    return "\n".join([start, "| word | meaning | 术语 | 含义 |", "| --- | --- | --- | --- |", *rows]) + "\n"


PAGES = {"api.md": api, "glossary.md": glossary}

if __name__ == "__main__":
    for name, write in PAGES.items():
        Path(__file__).with_name(name).write_text(write(), encoding="utf-8")
