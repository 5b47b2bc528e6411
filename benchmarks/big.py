"""Big tables through the page: the wait, the server's peak memory, and what is sent to the browser."""

import tempfile
from pathlib import Path

from benchmarks.measure import heading, megabytes, reset_peak, row, simulated_table, write_csv
from regression_core.locales import Translator
from tests.browser.driver import serve
from tests.browser.student import Student
from tests.browser.test_pages import SECTIONS

t = Translator()


def through_every_page(student):
    """The seconds and bytes of each section, by name."""
    found = {}
    for page, sections in SECTIONS.items():
        opening, size = student.run(page), len(student.received)
        for section in sections:
            title = t(f"{page}.section_{section}")
            found[title] = (
                opening + student.press(f"{page}_section", title, page),
                max(size, len(student.received)),
            )
            assert student.errors == []
            opening = size = 0
    return found


def measure(rows, columns, folder):
    content = write_csv(simulated_table(rows, columns), folder / "big.csv").read_bytes()
    table_size = 8 * rows * (columns + 1) / 1e6
    with serve() as server, Student(server.url) as student:
        student.upload("small.csv", write_csv(simulated_table(100, 30), folder / "small.csv").read_bytes())
        through_every_page(student)  # so that idle includes every library
        student.run()
        idle = reset_peak(server.pid)
        wait = student.upload("big.csv", content)
        assert student.errors == []
        sent, peak = len(student.received), megabytes("VmHWM", server.pid) - idle
        pages = through_every_page(student)
        overall = megabytes("VmHWM", server.pid) - idle
    slowest = max(pages, key=pages.get)
    row(
        f"{rows:,} × {columns:,}",
        len(content) / 1e6,
        wait,
        f"{peak:,.0f} ({peak / table_size:.1f}×)",
        f"{overall:,.0f} ({overall / table_size:.1f}×)",
        max(sent, *(size for _, size in pages.values())) / 1e6,
        f"{slowest}, {pages[slowest][0]:.1f} s",
    )


if __name__ == "__main__":
    heading(
        "table",
        "CSV, MB",
        "upload to Explore, s",
        "peak MB (× the table)",
        "the same over every page",
        "most sent, MB",
        "slowest section",
    )
    with tempfile.TemporaryDirectory() as scratch:
        for shape in [(100_000, 50), (1_000_000, 50), (200, 2000), (200, 20_000)]:
            measure(*shape, Path(scratch))
