import ast
import re
from pathlib import Path
from string import Formatter

import pytest

import regression_core
from regression_core.locales import LANGUAGES, Translator, catalogue
from regression_core.locales.numbers import format_number

PACKAGE = Path(regression_core.__file__).parent
AREAS = sorted(path.stem for path in (PACKAGE / "locales" / "en").glob("*.toml"))
KEY = re.compile(rf"(?:{'|'.join(AREAS)})\.[a-z0-9_-]*")


def messages(language):
    return {f"{area}.{name}": entry for area in AREAS for name, entry in catalogue(language, area).items()}


def placeholders(entry):
    template = entry["other"] if isinstance(entry, dict) else entry
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def keys_in_source():
    """Whole keys, and patterns for those that are put together in f-strings."""
    whole, patterns = set(), set()
    for path in PACKAGE.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        inside = {id(part) for node in nodes if isinstance(node, ast.JoinedStr) for part in node.values}
        for node in nodes:
            if isinstance(node, ast.JoinedStr) and node.values:
                texts = [part.value if isinstance(part, ast.Constant) else None for part in node.values]
                if KEY.fullmatch(texts[0] or "") or texts[:2] == [None, ".section_"]:
                    patterns.add("".join(".+" if text is None else re.escape(text) for text in texts))
            elif isinstance(node, ast.Constant) and id(node) not in inside and KEY.fullmatch(str(node.value)):
                whole.add(node.value)
    for path in PACKAGE.rglob("*.jinja"):
        whole |= set(re.findall(rf"""t\(["']({KEY.pattern})["']""", path.read_text(encoding="utf-8")))
    is_not_a_key = re.compile(r".*\.(js|css|py|csv|json|html|docx|zip|xml|svg|reading|settings)")
    return {key for key in whole if not is_not_a_key.fullmatch(key) or key in messages("en")}, patterns


@pytest.mark.parametrize("language", [language for language in LANGUAGES if language != "en"])
def test_languages_have_the_same_messages_and_placeholders(language):
    english, other = messages("en"), messages(language)
    assert other.keys() == english.keys()
    assert [key for key in english if placeholders(english[key]) != placeholders(other[key])] == []


def test_no_message_is_missing_or_unused():
    known, (whole, patterns) = messages("en").keys(), keys_in_source()
    assert whole - known == set()
    assert [pattern for pattern in patterns if not any(re.fullmatch(pattern, key) for key in known)] == []
    assert [key for key in known - whole if not any(re.fullmatch(pattern, key) for pattern in patterns)] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_familys_own_words_replace_existing_ones_and_need_no_other_values(language):
    def own(language):
        areas = catalogue(language, "families/binomial").items()
        return {f"{area}.{name}": entry for area, entries in areas for name, entry in entries.items()}

    usual = messages(language)
    assert own(language).keys() == own("en").keys() <= usual.keys()
    given = {"least", "most"}  # The tour passes these for the family's sake.
    assert [
        key for key, entry in own(language).items() if placeholders(entry) - placeholders(usual[key]) - given
    ] == []


def test_no_english_sentence_is_left_in_chinese():
    sentence = re.compile(r"\b[a-z]{2,} [a-z]{2,} [a-z]{2,}\b")
    assert [key for key, entry in messages("zh").items() if sentence.search(str(entry))] == []


def test_values_are_spelt_for_people():
    assert (
        Translator()("notice.rows_without_target", count=1200, name="{y}")
        == "1,200 rows have no “{y}”, and are left out."
    )
    assert [format_number(value) for value in (0.99996, -1234.56, 0.00012345, 3e-9)] == [
        "1",
        "−1,235",
        "0.0001234",
        "3e−9",
    ]
