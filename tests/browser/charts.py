"""Reading and moving a player as a person would."""

import io

import numpy as np
from PIL import Image


class Charts:
    def __init__(self, page, index=0):
        self.page = page
        self.root = page.locator(".ls-player").nth(index)
        self.slider = self.root.get_by_role("slider")
        self.root.locator(".ls-plot .main-svg").first.wait_for(state="attached")

    @property
    def value(self):
        return self.slider.get_attribute("aria-valuetext")

    @property
    def frame(self):
        return int(self.slider.get_attribute("aria-valuenow"))

    def readouts(self):
        pairs = "nodes => nodes.map(node => [...node.children].map(part => part.textContent))"
        return dict(self.root.locator(".ls-readout").evaluate_all(pairs))

    def chart(self, index):
        return self.root.locator(".ls-chart").nth(index)

    def hold(self, share):
        """Presses the mouse on the control, this share of the way along it."""
        self.move(share)
        self.page.mouse.down()

    def move(self, share):
        self.page.mouse.move(*point_in(self.root.locator(".ls-rail"), share, 0.5))

    def type(self, text):
        self.root.locator("input.ls-value").fill(text)
        self.page.keyboard.press("Enter")

    def rest(self):
        """Waits until plotly has taken every chart back from the canvas, but for crowds of points."""
        self.page.wait_for_function(
            "root => !root.player.isBusy && !root.player.stale.size", arg=self.root.element_handle()
        )

    def layers(self, index):
        """The x and y that plotly holds for each layer of a chart."""
        self.rest()
        self.chart(index).locator(".ls-stage").hover(position={"x": 1, "y": 1})
        read = "plot => plot.data.filter(d => d.meta === 'layer').map(d => [[...d.x], [...d.y]])"
        return [np.array(pair, dtype=float) for pair in self.chart(index).locator(".ls-plot").evaluate(read)]

    def plot_area(self, index):
        return self.chart(index).locator(".nsewdrag").first

    def zoom(self, index, corner, opposite):
        self.page.mouse.move(*point_in(self.plot_area(index), *corner))
        self.page.mouse.down()
        self.page.mouse.move(*point_in(self.plot_area(index), *opposite), steps=3)
        self.page.mouse.up()
        self.chart(index).get_by_role("button", name="Zoom out").wait_for()

    def pixels(self, index):
        picture = self.page.screenshot(clip=self.plot_area(index).bounding_box())
        return np.asarray(Image.open(io.BytesIO(picture)).convert("L"), dtype=int)


def point_in(locator, across, down):
    box = locator.bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]
