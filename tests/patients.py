"""A simulated table with a yes/no target, a category and blanks."""

import numpy as np
import pandas as pd


def patients(rows=300, seed=0, shift=0.0):
    rng = np.random.default_rng(seed)
    age, dose = rng.uniform(20, 80, rows).round(1), rng.gamma(4, 2, rows).round(2)
    ward = rng.choice(["east", "north", "west"], rows)
    link = 0.05 * (age - 55) - 0.25 * (dose - 8) + 0.9 * (ward == "west") - 0.7 + shift
    return pd.DataFrame(
        {
            "age": age,
            "dose": np.where(rng.random(rows) < 0.05, np.nan, dose),
            "ward": ward,
            "noise": rng.normal(size=rows).round(3),
            "outcome": np.where(rng.random(rows) < 1 / (1 + np.exp(-link)), "ill", "well"),
        }
    )
