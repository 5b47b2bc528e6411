import docx
import pytest
from click.testing import CliRunner

from regression_core.analysis.findings import Findings
from regression_core.analysis.run import analyse
from regression_core.analysis.sections import SECTIONS, kept_sections, offered_sections, usual_sections
from regression_core.cli import main
from regression_core.dashboard.link import choices_from
from regression_core.errors import InputError
from regression_core.export import content, html, pictures, ridge_analysis
from regression_core.export.content import describe
from regression_core.export.html import html_report
from regression_core.export.word import word_report
from regression_core.locales import Translator
from regression_core.reading.samples import FIRST_SAMPLE
from regression_core.workspace.choices import Choices
from tests.export.reading import tables_in
from tests.houses import houses
from tests.patients import patients

EN = Translator()
ALWAYS = {
    "finding",
    "data",
    "correlations",
    "methods",
    "results",
    "collinearity",
    "diagnostics",
    "references",
}


def fitted(model="lasso", is_yes_no=False):
    table, target = (patients(), "outcome") if is_yes_no else (houses(), "price")
    return Findings(analyse(table, target=target, model=model, folds=3, repeats=1).result)


@pytest.mark.parametrize(
    ("model", "is_yes_no", "extra"),
    [
        ("lasso", False, {"selection", "comparison"}),
        ("elastic-net", False, {"selection", "comparison"}),
        ("ridge", False, {"ridge", "comparison"}),
        ("ols", False, set()),
        ("lasso", True, {"classification", "selection", "comparison"}),
        ("ridge", True, {"classification", "comparison"}),
        ("ols", True, {"classification"}),
    ],
)
def test_the_usual_sections_suit_the_model(model, is_yes_no, extra):
    assert set(usual_sections(fitted(model, is_yes_no))) == ALWAYS | extra


@pytest.mark.parametrize(("model", "is_yes_no"), [("ridge", False), ("ols", False), ("lasso", True)])
def test_each_section_can_stand_alone(model, is_yes_no):
    found = fitted(model, is_yes_no)
    for name in offered_sections(found)[:-1]:
        page = html_report(found, EN, [name]).decode().split("<body>")[1]
        assert page.count("<h2>") == 1 and f'class="{name}"' in page and "#reference" not in page


def test_the_tests_of_least_squares_are_given_once_wherever_there_is_room():
    found = fitted("ols")
    for sections in (["results"], ["collinearity"], ["results", "collinearity"]):
        assert "least_squares" in tables_in(describe(found, EN, sections))
    assert html_report(found, EN).decode().count("Least squares coefficients</b>") == 1


def test_what_is_not_chosen_is_not_computed(monkeypatch):
    costly = {
        content: ["compare", "stability_at", "residuals_of", "collinearity_in_words", "correlations"],
        html: ["residuals_of"],
        pictures: ["explore_scene"],
        ridge_analysis: ["ridge_trace", "along_k"],
    }
    for module, names in costly.items():
        for name in names:
            monkeypatch.setattr(module, name, lambda *_, name=name: pytest.fail(f"{name} was computed"))
    found = fitted()
    assert b"no rows of the table" in html_report(found, EN, ["finding", "data", "methods"])
    assert word_report(found, EN, ["finding", "data", "methods"])


def test_a_section_that_cannot_be_had_is_refused_unless_it_was_chosen_earlier():
    found = fitted("ridge")
    for names in (["data", "selection"], ["datta"], ["references"], []):
        with pytest.raises(InputError):
            describe(found, EN, names)
    assert kept_sections(found, ["selection", "data"]) == ["data"]
    assert kept_sections(found, ["selection"]) == usual_sections(found)


def test_the_choice_is_linked_and_lasts_until_the_model_changes():
    chosen = choices_from({"sections": "data,ridge", "model": "ridge"}, FIRST_SAMPLE, Choices())
    assert chosen.changed(lambda_=2.0, folds=4).sections == ("data", "ridge")
    assert chosen.changed(model="lasso").sections is None
    assert choices_from({"sections": "data,nonsense"}, FIRST_SAMPLE, Choices()).sections is None


def test_the_command_takes_sections_and_saves_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    houses().to_csv("houses.csv", index=False)
    first = "fit houses.csv --target price --folds 3 --repeats 1 --save a.lambdascope --sections"
    refusal = CliRunner().invoke(main, [*first.split(), "data,classification"])
    assert refusal.exit_code == 2 and "classification" in refusal.output
    assert not (tmp_path / "a.lambdascope").exists()
    for command in (f"{first} methods,data", "fit a.lambdascope --report a.docx"):
        assert CliRunner().invoke(main, command.split(), catch_exceptions=False).exit_code == 0
    headings = [line.text for line in docx.Document("a.docx").paragraphs if line.style.name == "Heading 1"]
    assert headings == ["1\u2002Data", "2\u2002Methods"]
    assert all(name in CliRunner().invoke(main, ["fit", "--help"]).output for name in SECTIONS)
