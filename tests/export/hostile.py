"""A table whose column names would be markup, mathematics or code if they were not kept as text."""

import numpy as np
import pandas as pd

HOSTILE = [
    "a_b*c",
    "$x^$",
    "<b>y</b>",
    "![](x.png)",
    "=1+1",
    'a"b',
    "</script>",
    "_under",
    "{{7*7}}",
    "NA",
    "面积",
]


def hostile_table(names=HOSTILE):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(60, len(names))), columns=names)
    return table.assign(**{"<i>t</i>": table.sum(axis=1) + rng.normal(size=60)})
