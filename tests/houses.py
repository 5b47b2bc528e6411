"""A simulated table with a column of every kind."""

import numpy as np
import pandas as pd


def houses(rows=240, seed=0):
    rng = np.random.default_rng(seed)
    area, age = rng.uniform(40, 160, rows).round(1), rng.integers(0, 60, rows).astype(float)
    district = rng.choice(["north", "south", "centre"], rows, p=[0.35, 0.35, 0.3])
    shares = 1 / np.arange(1, 15) ** 1.3
    builder = rng.choice(14, rows, p=shares / shares.sum())
    days = rng.integers(0, 700, rows)
    price = (
        150 + 2 * area - age + 40 * (district == "centre") + 3 * builder + days / 30 + rng.normal(0, 15, rows)
    )
    return pd.DataFrame(
        {
            "area": area,
            "age": np.where(rng.random(rows) < 0.1, np.nan, age),
            "district": pd.Series(district).mask(rng.random(rows) < 0.05),
            "builder": [f"firm {number}" for number in builder],
            "floor": rng.integers(1, 5, rows),
            "sold": pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D"),
            "price": price.round(1),
        }
    )
