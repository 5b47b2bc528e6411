"""Makes the manual's pictures and the walk-through's table: `python -m docs.record`."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from regression_core.locales import Translator
from tests.browser.charts import Charts
from tests.browser.driver import Visitor, chromium, serve

DOCS = Path(__file__).parent
TABLES = {"en": DOCS / "guide" / "flats.csv", "zh": DOCS / "guide" / "flats.zh.csv"}
CHINESE = {
    "id": "编号", "area": "建筑面积", "living_area": "套内面积", "rooms": "房间数", "age": "房龄",
    "metro_km": "地铁距离", "floor": "楼层", "windows": "窗户数", "district": "区域", "price": "房价",
    "centre": "市中心", "north": "城北", "south": "城南",
}  # fmt: skip


def flats(rows=150):
    """The three sizes move together, and the floor and the windows have no effect."""
    rng = np.random.default_rng(3)
    area, age = rng.uniform(45, 150, rows), rng.integers(1, 40, rows)
    metro, district = (
        rng.gamma(3, 0.5, rows),
        rng.choice(["north", "south", "centre"], rows, p=[0.4, 0.3, 0.3]),
    )
    price = 120 + 2 * area - 2.5 * age - 25 * metro + 60 * (district == "centre") + rng.normal(0, 35, rows)
    return pd.DataFrame(
        {
            "id": np.arange(1, rows + 1),
            "area": area.round(1),
            "living_area": (0.8 * area + rng.normal(0, 2, rows)).round(1),
            "rooms": (area / 32 + rng.normal(0, 0.4, rows)).round().astype(int),
            "age": pd.Series(age, dtype="Int64").mask(rng.random(rows) < 0.03),
            "metro_km": metro.round(2),
            "floor": rng.integers(1, 19, rows),
            "windows": rng.integers(3, 10, rows),
            "district": district,
            "price": price.round(1),
        }
    )


def screen(visitor):
    return Image.open(io.BytesIO(visitor.page.screenshot())).convert("RGB")


def palette_of(picture):
    return picture.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3)


def record_dragging(visitor):
    charts, frames = Charts(visitor.open().page), []
    charts.hold(0.62)
    for share in 0.55 + 0.42 * np.sin(0.17 + np.linspace(0, 2 * np.pi, 48, endpoint=False)):
        charts.move(share)
        frames.append(screen(visitor))
    palette = palette_of(frames[0])
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(DOCS / "explore.gif", save_all=True, append_images=rest, duration=110, loop=0)


def record_walk(visitor, language):
    t = Translator(language)

    def keep(name):
        visitor.page.mouse.move(0, 0)
        visitor.settle()
        palette_of(screen(visitor)).save(DOCS / "guide" / f"{name}.{language}.png", optimize=True)

    visitor.open(f"lang={language}").upload(TABLES[language]).click("1-SE")
    keep("explore")
    visitor.go(t("app.page_compare"))
    keep("compare")
    visitor.go(t("app.page_diagnose")).click(t("diagnose.section_collinearity"))
    keep("diagnose")
    visitor.go(t("app.page_export"))
    keep("export")


if __name__ == "__main__":
    flats().to_csv(TABLES["en"], index=False)
    # Excel needs the byte order mark to show Chinese.
    flats().rename(columns=CHINESE).replace(CHINESE).to_csv(TABLES["zh"], index=False, encoding="utf-8-sig")
    with serve() as server, chromium() as browser:
        with Visitor(browser, server.url) as visitor:
            record_dragging(visitor)
        for language in TABLES:
            with Visitor(browser, server.url) as visitor:
                record_walk(visitor, language)
