"""The address of the page as a link to its picture. It never holds anything of an upload."""

from collections.abc import Mapping
from contextlib import suppress

import streamlit as st

from regression_core.dashboard.state import Choices
from regression_core.dashboard.visit import Visit, sample_origin
from regression_core.locales import LANGUAGES
from regression_core.models.penalties import PENALTIES
from regression_core.reading.samples import FIRST_SAMPLE, SAMPLES, load_sample

_OURS = ("sample", "target", "without", "model", "mix", "lambda", "test_size", "repeats", "seed", "lang")


def choices_from(link: Mapping[str, str], start: Choices | None) -> Choices:
    """Each malformed part falls back to its default."""
    if link.get("sample") in SAMPLES or start is None:
        start = Choices(sample_origin(link["sample"] if link.get("sample") in SAMPLES else FIRST_SAMPLE))
    if start.origin.is_sample:
        columns = load_sample(start.origin.name).frame.columns
        if link.get("target") in columns:
            start = start.changed(target=link["target"])
        without = [name for name in link.get("without", "").split(",") if name in columns]
        if 0 < len(set(without)) < len(columns) - 1:
            start = start.changed(exclude=without)
    for part, name in (("model", "model"), ("mix", "mix"), ("lambda", "lambda_")):
        with suppress(KeyError, ValueError):
            text = link[part]
            start = start.changed(
                **{name: text if name == "model" or text in ("min", "1se") else float(text)}
            )
    for name, kind in (("test_size", float), ("repeats", int), ("seed", int)):
        with suppress(KeyError, ValueError):
            start = start.changed(**{name: kind(link[name])})
    return start


def language_from(link: Mapping[str, str], browser_locale: str | None) -> str:
    wanted = (link.get("lang"), (browser_locale or "")[:2].lower())
    return next((language for language in wanted if language in LANGUAGES), "en")


def write_link(visit: Visit) -> None:
    settings, origin = visit.settings, visit.choices.origin
    penalty = PENALTIES[settings.model]
    parts: dict[str, object] = {"model": settings.model, "mix": settings.mix if penalty.has_mix else None}
    if origin.is_sample:
        parts |= {
            "sample": origin.name,
            "target": settings.target,
            "without": ",".join(settings.exclude) or None,
        }
        parts |= {"test_size": settings.test_size, "repeats": settings.repeats, "seed": settings.seed or None}
        parts["lambda"] = settings.lambda_ if penalty.has_lambda else None
    parts["lang"] = visit.t.language
    link = {name: value for name, value in st.query_params.items() if name not in _OURS}
    link |= {name: str(parts[name]) for name in _OURS if parts.get(name) is not None}
    if link != st.query_params.to_dict():
        st.query_params.from_dict(link)
