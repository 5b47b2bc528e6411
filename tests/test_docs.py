"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil
from dataclasses import fields
from pathlib import Path

import pytest
from click.testing import CliRunner

import regression_core as rc
from docs import generate
from regression_core.cli import main
from tests.houses import houses
from tests.patients import patients

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])


def examples(page):
    blocks = re.findall(r"```(python|sh)\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    commands = [line for kind, code in blocks if kind == "sh" for line in code.splitlines()]
    return [line for line in commands if re.match("lambdascope (fit|predict)", line)], [
        code for kind, code in blocks if kind == "python"
    ]


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    houses().to_csv("houses.csv", index=False)
    houses(5, seed=1).drop(columns="price").to_csv("new.csv", index=False)
    patients().to_csv("patients.csv", index=False)
    for table in ROOT.glob("docs/guide/*.csv"):
        shutil.copy(table, tmp_path)
    Path("parts").mkdir()
    for part in range(2):
        houses(seed=part).to_parquet(f"parts/{part}.parquet")
    commands, scripts = examples(page)
    for command in commands:
        assert (
            CliRunner()
            .invoke(main, shlex.split(command, comments=True)[1:], catch_exceptions=False)
            .exit_code
            == 0
        ), command
    for script in scripts:
        exec(script, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(("page", "table"), [("md", "csv"), ("zh-CN.md", "zh.csv")])
def test_the_walk_through_quotes_what_its_table_gives(page, table):
    result = rc.analyse(rc.read_table(ROOT / f"docs/guide/flats.{table}"), lambda_="1se").result
    area, age, _, _ = result.final.coef[result.final.coef != 0]
    figures = [f"{area:.2f}", f"{-age:.2f}", f"{result.r_squared.test:.2f}", f"{result.errors.test**0.5:.0f}"]
    text = (ROOT / f"docs/walk-through.{page}").read_text(encoding="utf-8")
    assert set(figures) <= set(re.findall(r"\d+(?:\.\d+)?", text))


@pytest.mark.parametrize("name", generate.PAGES)
def test_a_generated_page_is_up_to_date(name):
    written = (ROOT / "docs" / name).read_text(encoding="utf-8")
    assert written == generate.PAGES[name](), "run: python -m docs.generate"


def test_the_reference_has_every_public_name():
    assert sorted(name for names in generate.GROUPS.values() for name in names) == sorted(rc.__all__)


def test_every_setting_is_described():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    names = [field.name for kind in (rc.Settings, rc.ReadOptions) for field in fields(kind)]
    assert [name for name in names if not re.search(f"`{name}`|{name}=|--{name} ", manual)] == []
