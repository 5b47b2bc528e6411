"""How far the seed alone moves the default answer, and how honest it is about pure noise.

python -m benchmarks.steadiness TABLE...
"""

import sys
import time

import numpy as np
import pandas as pd

import regression_core as rc
from benchmarks.measure import simulated_table

SEEDS = 20


def over_seeds(path: str) -> str:
    table, scores, predictions, kept = rc.load_table(path), [], [], []
    for seed in range(SEEDS):
        result = (analysis := rc.analyse(table, seed=seed)).result
        scores.append(result.r_squared.test)
        kept.append(np.count_nonzero(result.final.coef))
        predictions.append(result.final.predict(analysis.shown.terms) / analysis.shown.target.std())
    spread = np.std(predictions, axis=0)  # for each row, over the seeds
    moved = f"{spread.mean():.3f}, {np.sqrt(np.mean(spread**2)):.3f}"
    figures = f"{np.mean(scores):.3f} | {np.ptp(scores):.3f} | {moved} | {min(kept)} to {max(kept)}"
    return f"| {table.name} | {analysis.split_name} | {figures} |"


def on_noise(rows: int, columns: int) -> str:
    tables = (np.random.default_rng(seed).normal(size=(rows, columns + 1)) for seed in range(SEEDS))
    found = [
        rc.analyse(pd.DataFrame(table).add_prefix("x"), target="x0").result.r_squared for table in tables
    ]
    lowest, expected = (np.mean([getattr(one, name) for one in found]) for name in ("cv", "test"))
    return f"| {rows} × {columns} | {lowest:.3f} | {expected:.3f} |"


def main(paths: list[str]) -> None:
    print(
        "| table | split | expected R² | its range | predictions: mean, RMS | terms |\n" + "| --- " * 6 + "|"
    )
    for path in paths:
        print(over_seeds(path))
    print("\n| noise | R² at the best λ | expected R² |\n| --- | --- | --- |")
    for shape in ((30, 10), (60, 200), (200, 20)):
        print(on_noise(*shape))
    table, seconds = simulated_table(2000, 50), []
    for _ in range(5):
        start = time.perf_counter()
        _ = rc.analyse(table).result.errors
        seconds.append(time.perf_counter() - start)
    print(f"\n2,000 × 50: {np.median(seconds):.2f} s")


if __name__ == "__main__":
    main(sys.argv[1:])
