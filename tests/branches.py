"""A table of sales whose categories have hundreds of levels with long names."""

import numpy as np
import pandas as pd

BRANCH, PRODUCT = "branch where the sale was made", "product as listed in the catalogue"


def sales(rows=4000, branches=300, products=40, seed=0):
    rng = np.random.default_rng(seed)
    branch, product = ((count * rng.random(rows) ** 1.3).astype(int) for count in (branches, products))
    effects, table = np.random.default_rng(0), pd.DataFrame({"discount": rng.uniform(0, 30, rows).round(1)})
    table[BRANCH] = [f"Riverside Retail Group store {code:04} (high street)" for code in branch]
    table[PRODUCT] = [f"Stainless steel kitchen set, model K{code}" for code in product]
    table["visitors"] = rng.poisson(200, rows)
    table["revenue"] = (
        60_000
        + 9000 * effects.normal(size=branches)[branch]
        + 6000 * effects.normal(size=products)[product]
        + 300 * (table["visitors"] - table["discount"])
        + rng.normal(0, 8000, rows)
    ).round()
    return table
