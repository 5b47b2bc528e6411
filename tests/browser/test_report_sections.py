import docx


def test_sections_are_chosen_undone_and_linked(visitor, tmp_path):
    page = visitor.open().click("Export").page

    def tick(name):
        page.get_by_test_id("stCheckbox").filter(has_text=name).locator("label").click()
        visitor.settle()

    def headings():
        document = docx.Document(visitor.download("Word report", tmp_path))
        return [
            line.text.split("\u2002")[-1] for line in document.paragraphs if line.style.name == "Heading 1"
        ]

    visitor.click("Report sections: 10 of 12")
    for name in ("Model comparison", "Ridge analysis", "Diagnostics"):
        tick(name)
    page.keyboard.press("Escape")
    assert "ridge" in page.url and "diagnostics" not in page.url
    visitor.click("Undo")
    page.reload()
    visitor.settle()
    assert headings()[-4:] == [
        "Collinearity and least squares",
        "Ridge analysis",
        "Diagnostics",
        "References",
    ]
    assert "Model comparison" not in visitor.download("HTML report", tmp_path).read_text(encoding="utf-8")
    visitor.click("Report sections: 10 of 12").click("Back to the usual sections")
    assert "sections=" not in page.url
