"""Records the README's moving picture: `python -m docs.record`."""

import io
from pathlib import Path

import numpy as np
from PIL import Image

from tests.browser.charts import Charts
from tests.browser.driver import Visitor, chromium, serve

if __name__ == "__main__":
    with serve() as server, chromium() as browser, Visitor(browser, server.url) as visitor:
        charts, frames = Charts(visitor.open().page), []
        charts.hold(0.62)
        for share in 0.55 + 0.42 * np.sin(0.17 + np.linspace(0, 2 * np.pi, 48, endpoint=False)):
            charts.move(share)
            frames.append(Image.open(io.BytesIO(visitor.page.screenshot())).convert("RGB"))
    palette = frames[0].quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(
        Path(__file__).with_name("explore.gif"), save_all=True, append_images=rest, duration=110, loop=0
    )
