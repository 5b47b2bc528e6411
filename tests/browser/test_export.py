import json
import zipfile

import docx
import pandas as pd
import pytest

from tests.browser.charts import Charts
from tests.browser.driver import Visitor
from tests.houses import houses


def test_the_page_hands_over_everything_and_the_report_drags_offline(visitor, browser, tmp_path):
    houses().rename(columns={"area": "<img src=x>"}).to_csv(tmp_path / "houses.csv", index=False)
    visitor.open().upload(tmp_path / "houses.csv")
    Charts(visitor.page).type("0.5")
    visitor.settle().click("Export")

    model = visitor.download("Saved model", tmp_path)
    assert model.name == "houses-model.json" and json.loads(model.read_text())
    document = docx.Document(visitor.download("Word report", tmp_path))
    assert "λ = 0.5 was set" in " ".join(" ".join(line.text.split()) for line in document.paragraphs)
    table = pd.read_csv(visitor.download("Final coefficients", tmp_path), index_col=0)
    assert table.loc["<img src=x>", "Estimate"] == pytest.approx(2, rel=0.05)
    assert "ridge.csv" in zipfile.ZipFile(visitor.download("All tables", tmp_path)).namelist()
    assert "reproduce.R" in zipfile.ZipFile(visitor.download("Scripts and data", tmp_path)).namelist()
    report = visitor.download("HTML report", tmp_path)

    with Visitor(browser, "file:", offline=True) as reader:
        reader.page.goto(report.as_uri())
        charts = Charts(reader.page)
        charts.root.scroll_into_view_if_needed()
        before = charts.readouts(), charts.layers(1)
        charts.hold(0.3)
        charts.move(0.95)
        assert charts.readouts()["Terms kept"] != before[0]["Terms kept"]
        reader.page.mouse.up()
        assert str(charts.layers(1)) != str(before[1])
        assert reader.page.locator("main img").count() == 0
        assert reader.faults() == []
