"""How many false terms each model keeps, and how often a change is suggested that cannot help."""

import numpy as np
import pandas as pd

import regression_core as rc
from benchmarks.measure import SHARED_DATA, heading, row, seconds
from regression_core.reading.samples import Simulation

DRAWS = 30
TRUTH = (2, -2, 1.5, -1.5, 1, -1, 1, -1)
CHOICES = [
    ("lasso", "min"),
    ("lasso", "1se"),
    ("lasso", "aic"),
    ("lasso", "bic"),
    ("relaxed-lasso", "min"),
    ("adaptive-lasso", "min"),
]


def terms_kept(model, rule):
    tables = [Simulation(TRUTH, columns=300, rows=150, noise=1.5, draw=draw)() for draw in range(DRAWS)]
    results = []
    taken = seconds(lambda: results.extend(rc.analyse(one, model=model).at(rule) for one in tables))
    kept = np.array([result.final.coef != 0 for result in results])
    true, false = (np.median(part.sum(axis=1)) for part in np.split(kept, [len(TRUTH)], axis=1))
    row(model, rule, f"{true:g}", f"{false:g}", f"{taken / DRAWS:.2f}")


def has_suggestion(rows, strength, seed):
    generator = np.random.default_rng(seed)
    X = np.column_stack([generator.normal(size=(rows, 4)), generator.lognormal(size=(rows, 2))])
    y = 30 + strength * X @ [2, -1, 0, 0, 1, 0.3] + generator.normal(size=rows)
    return bool(rc.suggest(rc.analyse(pd.DataFrame(X).add_prefix("x").assign(y=y))))


if __name__ == "__main__":
    heading("model", "λ", "true terms", "false terms", "seconds")
    for choice in CHOICES:
        terms_kept(*choice)
    heading("rows", "pure noise", "a linear truth")
    for rows in (30, 100, 1000):
        counts = (sum(has_suggestion(rows, strength, seed) for seed in range(DRAWS)) for strength in (0, 1))
        row(f"{rows:,}", *(f"{count} of {DRAWS}" for count in counts))
    if SHARED_DATA.is_dir():
        ames = rc.load_table(SHARED_DATA / "ames_train.csv")
        result = rc.analyse(ames, **rc.suggest(rc.analyse(ames))[0].changes).result
        print(f"\nAmes after its first suggestion: RMSE of log price {result.errors.test**0.5:.3f}")
