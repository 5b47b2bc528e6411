"""Timing, memory and printing, for all the benchmarks."""

import re
import time
from pathlib import Path

import numpy as np
import pandas as pd

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best_seconds(work, budget=0.6, most=30):
    """The best of as many runs as fit the budget."""
    times = [seconds(work)]
    while sum(times) < budget and len(times) < most:
        times.append(seconds(work))
    return min(times)


def megabytes(field, pid="self"):
    """VmRSS is the memory in use, and VmHWM its peak. Linux only."""
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) * 1024 / 1e6


def reset_peak(pid="self"):
    """Gives the memory in use, from which the peak now counts."""
    Path(f"/proc/{pid}/clear_refs").write_text("5")
    return megabytes("VmRSS", pid)


def simulate(rows, columns, correlation=0.0, seed=0):
    """Neighbouring columns are correlated. A tenth of them, at most 20, have an effect, and R² is 0.8."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, columns))
    for j in range(1, columns if correlation else 0):
        X[:, j] = correlation * X[:, j - 1] + np.sqrt(1 - correlation**2) * X[:, j]
    effective = rng.choice(columns, int(np.clip(columns // 10, 3, 20)), replace=False)
    signal = X[:, effective] @ rng.normal(size=len(effective))
    return X, signal + rng.normal(0, signal.std() / 2, rows)


def simulated_table(rows, columns, seed=0):
    X, y = simulate(rows, columns, seed=seed)
    return pd.DataFrame(X.round(4), columns=[f"x{j + 1}" for j in range(columns)]).assign(y=y.round(4))


def table_with_levels(rows, levels, seed=0, cities=0):
    """Five numbers, and a category for each count of `levels`, half of which have an effect.

    The first category's levels can be nested in `cities`.
    """
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 5))
    table, y = pd.DataFrame(X.round(4)).add_prefix("x"), X @ rng.normal(0, 0.5, 5) + rng.normal(size=rows)
    codes = [rng.permutation(rows) % count for count in levels]
    for index, code in enumerate([*codes, codes[0] % cities] if cities else codes):
        count = code.max() + 1
        table[f"c{index}"] = pd.Categorical.from_codes(code, [f"L{level}" for level in range(count)])
        y += (rng.normal(size=count) * (rng.random(count) < 0.5))[code]
    return table.assign(y=y.round(4))


def write_csv(table, path):
    import pyarrow
    from pyarrow import csv

    csv.write_csv(pyarrow.Table.from_pandas(table, preserve_index=False), path)
    return path


def heading(*names):
    print()
    row(*names)
    row(*["---"] * len(names))


def row(*cells):
    print(
        "|",
        " | ".join(
            f"{cell:.3g}"
            if isinstance(cell, float) and cell < 999
            else f"{cell:,.0f}"
            if isinstance(cell, float)
            else str(cell)
            for cell in cells
        ),
        "|",
        flush=True,
    )
