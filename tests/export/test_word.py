"""The Word file itself: its schema, fields, equations and references."""

import io
import re
from collections import Counter

import docx
import pytest
from docx.oxml.ns import qn
from openxml_audit import OpenXmlValidator

from regression_core.analysis.findings import Findings
from regression_core.analysis.run import analyse
from regression_core.analysis.sections import offered_sections
from regression_core.export.html import html_report
from regression_core.export.numbering import Citation, Label
from regression_core.export.references import WORKS, entry
from regression_core.export.word import word_report
from regression_core.locales import Translator
from tests.export.hostile import HOSTILE, hostile_table
from tests.export.reading import captioned
from tests.houses import houses
from tests.patients import patients

QUICK = {"folds": 3, "repeats": 1}
CASES = {
    "net": ("en", lambda: analyse(houses(), target="price", model="elastic-net", **QUICK)),
    "ridge": ("zh", lambda: analyse(extreme(), target="<i>t</i>", model="ridge", **QUICK)),
    "yes/no": ("en", lambda: analyse(patients(), model="ols", **QUICK)),
}


def extreme():
    """Its coefficients and means need exponents, and one of its names only looks as if it had one."""
    table = hostile_table([*HOSTILE, "huge", "tiny", "3e5", "long name " * 12])
    return table.assign(huge=table["huge"] * 1e12, tiny=table["tiny"] * 1e-12)


@pytest.fixture(scope="module")
def made():
    files = {}
    for name, (language, fit) in CASES.items():
        found = Findings(fit().result)
        files[name] = word_report(found, Translator(language), offered_sections(found))
    return lambda name: docx.Document(io.BytesIO(files[name]))


def faults(document, folder):
    """By the schemas of ISO/IEC 29500, in the form that Microsoft's Open XML SDK publishes."""
    document.save(folder / "report.docx")
    return [str(fault) for fault in OpenXmlValidator().validate(folder / "report.docx").errors]


def fields(document, kind):
    """Each field's first argument, and the value that it shows."""
    codes = document.element.xpath(f"//w:instrText[starts-with(., ' {kind} ')]")
    return [(code.text.split()[1], code.getparent().getnext().getnext().text) for code in codes]


@pytest.mark.parametrize("case", CASES)
def test_the_file_follows_the_schema(made, case, tmp_path):
    assert faults(made(case), tmp_path) == []


@pytest.mark.parametrize(
    ("path", "damage"),
    [
        ("//w:tblPr/w:tblBorders", lambda part: part.getparent().append(part)),
        ("//w:fldChar", lambda part: part.set(qn("w:fldCharType"), "start")),
        ("//w:bookmarkStart", lambda part: part.attrib.pop(qn("w:name"))),
        ("//m:f/m:den", lambda part: part.getparent().remove(part)),
        ("//m:nary/m:naryPr", lambda part: part.getparent().append(part)),
        ("//m:sSub", lambda part: setattr(part, "tag", qn("m:subscript"))),
    ],
)
def test_a_broken_file_does_not(made, path, damage, tmp_path):
    document = made("net")
    damage(document.element.xpath(path)[0])
    assert faults(document, tmp_path)


@pytest.mark.parametrize("case", CASES)
def test_the_text_refers_to_every_table_figure_and_work_by_its_number(made, case):
    document, marked = made(case), {}
    for start in document.element.xpath("//w:bookmarkStart"):
        (end,) = document.element.xpath(f"//w:bookmarkEnd[@w:id='{start.get(qn('w:id'))}']")
        runs = start.getparent()[start.getparent().index(start) + 1 : start.getparent().index(end)]
        marked[start.get(qn("w:name"))] = "".join(run.text for run in runs)
    referred = fields(document, "REF")
    assert all(marked[name] == shown for name, shown in referred)
    captions = {text for text in marked.values() if "\u00a0" in text}
    assert len(captions) == len(captioned(document)) + len(document.inline_shapes)
    assert captions <= {shown for _, shown in referred}

    counts = Counter()
    for sequence, shown in fields(document, "SEQ"):
        counts[sequence] += 1
        assert shown == str(counts[sequence])
    prose = " ".join(line.text for line in document.paragraphs if line.style.name == "Body Text")
    spans = re.findall(r"(\d+)(?:[-–](\d+))?", " ".join(re.findall(r"\[[\d,–-]+\]", prose)))
    cited = [number for low, high in spans for number in range(int(low), int(high or low) + 1)]
    works = [line for line in document.paragraphs if line.style.name == "Bibliography"]
    assert works and list(dict.fromkeys(cited)) == list(range(1, len(works) + 1))


def test_powers_of_ten_are_raised_and_names_are_left_alone(made):
    document = made("ridge")
    body = document.element
    texts = body.xpath("//w:t/text() | //m:t/text()")
    assert {found for text in texts for found in re.findall(r"[\d.]+e−?\d+", text)} == {"3e5"}
    powers = set(body.xpath("//m:sSup[m:e/m:r/m:t = '10']/m:sup/m:r/m:t/text()"))
    assert powers & {"−12", "−13"} and powers & {"11", "12"}
    for place in ("//w:tc/w:p", "//w:body/w:p"):
        assert powers <= set(body.xpath(f"{place}/w:r[w:rPr/w:vertAlign]/w:t/text()"))


def test_a_long_equation_is_set_in_lines_that_fit(made):
    (cell, _) = made("ridge").element.xpath("//w:tc[count(w:p/m:oMathPara) > 1]")
    lines = ["".join(line.itertext()) for line in cell.xpath(".//m:oMath")]
    assert max(map(len, lines)) < 70 and all(line[0] in "+−" for line in lines[1:])
    assert "".join(lines).count("⋅") == 15


@pytest.mark.parametrize(
    ("choices", "authors"),
    [
        ({"model": "ols"}, ["Hastie"]),
        ({"lambda_": "bic"}, ["Tibshirani", "Hastie", "Schwarz"]),
        ({"model": "ridge", "keep_order": True}, ["Hoerl"]),
        ({"model": "relaxed-lasso"}, ["Tibshirani", "Meinshausen", "Hastie", "Hastie"]),
        ({"model": "adaptive-lasso", "lambda_": "aic"}, ["Tibshirani", "Zou", "Hurvich", "Hastie", "Akaike"]),
    ],
)
def test_only_the_methods_in_use_are_cited(choices, authors):
    found = Findings(analyse(houses(), target="price", **QUICK, **choices).result)
    page = html_report(found, Translator(), ["methods", "references"]).decode()
    assert re.findall(r"<span>\[\d+\]</span><span>(\w+),", page) == authors


def test_entries_and_citations_have_their_standard_forms():
    def text(name, language):
        return "".join(run.text for run in entry(WORKS[name], language))

    assert text("cook", "zh") == (
        "COOK R D. Detection of influential observation in linear regression[J]. "
        "Technometrics, 1977, 19(1): 15-18."
    )
    assert text("cross_validation", "zh").endswith("prediction[M]. 2nd ed. New York: Springer, 2009.")
    assert "bootstrap[C]//Proceedings" in text("resampled_lasso", "zh")
    assert text("gcv", "en").startswith("Golub, G. H., Heath, M., & Wahba, G. (1979). Generalized")
    parts = Citation([Label("reference", number) for number in (1, 2, 4, 5, 6, 7, 9)]).parts("-")
    assert "".join(str(getattr(part, "number", part)) for part in parts) == "[1,2,4-7,9]"


def test_two_models_of_one_table_share_no_bookmark():
    """Word drops the second of two that have one name, and its mentions then point at the first."""
    names = []
    for features in (["area"], ["area", "floor"]):
        found = Findings(analyse(houses(), target="price", features=features, **QUICK).result)
        document = docx.Document(io.BytesIO(word_report(found, Translator(), ["data"])))
        names.append(set(document.element.xpath("//w:bookmarkStart/@w:name")))
    assert names[0] and not names[0] & names[1]
