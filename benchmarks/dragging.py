"""How much work one frame takes while λ is dragged: `python -m benchmarks.dragging`.

A frame's work runs from the pointer event to the end of the browser's style, layout and paint for it.
"""

import tempfile
from pathlib import Path

import numpy as np

from benchmarks.measure import simulated_table, write_csv
from tests.browser.charts import Charts
from tests.browser.driver import Visitor, chromium, serve

FRAMES = 300
CASES = [  # rows, terms, window, presenting, yes/no
    (2_000, 50, (1366, 768), False, False),
    (2_000, 50, (1920, 1080), False, False),
    (2_000, 50, (1920, 1080), True, False),
    (1_000_000, 50, (1366, 768), False, False),
    (5_000, 50, (1366, 768), False, True),
    (200, 20_000, (1366, 768), False, False),
]
# The real mouse is held down. Its moves come from inside the page, so that each frame gets exactly one.
SWEEP = """async (track, frames) => {
    const rail = track.firstElementChild.getBoundingClientRect();
    const timings = [];
    for (let i = 1; i <= frames; i++) {
        await new Promise(requestAnimationFrame);
        const [started, before] = [performance.now(), track.ariaValueNow];
        const clientX = rail.left + rail.width * Math.abs(1 - (i % 100) / 50);
        track.dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, clientX }));
        await new Promise((painted) => {
            const channel = new MessageChannel();
            channel.port1.onmessage = painted;
            channel.port2.postMessage(null);
        });
        timings.push([started, performance.now() - started, Number(track.ariaValueNow !== before)]);
    }
    return timings;
}"""


def write_table(folder: Path, rows: int, terms: int, is_yes_no: bool) -> Path:
    table = simulated_table(rows, terms)
    return write_csv(
        table.assign(y=table["y"] > table["x1"]) if is_yes_no else table, folder / f"{rows}x{terms}.csv"
    )


def measure(visitor: Visitor, presenting: bool) -> str:
    charts = Charts(visitor.page)
    if presenting:
        charts.slider.press("f")
    visitor.settle()
    charts.rest()
    charts.hold(1)
    started, work, moved = np.array(charts.slider.evaluate(SWEEP, FRAMES)).T
    assert moved.all(), "the picture did not move in every frame"
    rate = 1000 / np.diff(started).mean()
    return f"{np.median(work):.1f} | {np.percentile(work, 95):.1f} | {rate:.0f}"


def main() -> None:
    print("| rows × terms | window | median ms | 95th percentile ms | frames a second |")
    print("| --- | --- | ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as folder, serve() as server, chromium() as browser:
        for rows, terms, size, presenting, is_yes_no in CASES:
            with Visitor(browser, server.url, size) as visitor:
                visitor.open().upload(write_table(Path(folder), rows, terms, is_yes_no))
                visitor.page.locator(".ls-readout").get_by_text(f"/ {terms:,}").wait_for()
                window = f"{size[0]} × {size[1]}{', presenting' if presenting else ''}"
                table = f"{rows:,} × {terms:,}{', yes/no' if is_yes_no else ''}"
                print(f"| {table} | {window} | {measure(visitor, presenting)} |", flush=True)


if __name__ == "__main__":
    main()
