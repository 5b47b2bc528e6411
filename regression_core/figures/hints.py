"""What a figure asks of the player beyond what plotly can draw. It travels in the layout's `meta`.

| hint        | meaning                                                                                    |
| ----------- | ------------------------------------------------------------------------------------------ |
| names_right | the end labels stand in the right margin                                                   |
| compact     | on a narrow chart, parts of the layout to lay over it                                      |
| stacked     | the same, where the charts stand in one column                                             |
| brief       | on a narrow chart, a shorter text for each end label                                       |
| note        | small print on the legend's line, or above it where the two would meet                     |
| menu        | the x axis's title opens it: its `label`, the `options` as (action, text), the `chosen` one |
"""

from collections.abc import Mapping
from typing import Any


def hinted(layout: Mapping[str, Any], **hints: Any) -> dict[str, Any]:
    return {**layout, "meta": layout.get("meta", {}) | hints}
