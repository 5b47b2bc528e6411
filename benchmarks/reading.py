"""Reading speed beside pandas, and how it grows. Run as `python -m benchmarks.reading`."""

import io
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.measure import best_seconds
from regression_core.reading import load_table

seconds = partial(best_seconds, budget=2)
DISTINCT_ROWS = 5000


def csv_bytes(rows: int, columns: int) -> bytes:
    values = np.random.default_rng(0).normal(size=(min(rows, DISTINCT_ROWS), columns))
    np.savetxt(body := io.BytesIO(), values, fmt="%.6f", delimiter=",")
    header = ",".join(f"x{k}" for k in range(columns))
    return f"{header}\n".encode() + body.getvalue() * (rows // len(values))


def beside_pandas(label: str, data: bytes, target: str, **options: object) -> None:
    def by_pandas() -> pd.DataFrame:
        return pd.read_csv(io.BytesIO(data), **options)

    np.testing.assert_allclose(load_table(data).frame, by_pandas(), rtol=1e-12)
    ours, theirs = seconds(partial(load_table, data)), seconds(by_pandas)
    print(
        f"| {label}, {len(data) / 1e6:.0f} MB | {ours:.2f} s | {theirs:.2f} s "
        f"| {theirs / ours:.2f}× | {target} |"
    )


def growth(small: tuple[int, int], large: tuple[int, int]) -> None:
    before, after = (seconds(partial(load_table, csv_bytes(*shape))) for shape in (small, large))
    shapes = " to ".join(f"{rows:,} × {columns:,}" for rows, columns in (small, large))
    print(f"| {shapes} | {before:.3f} s | {after:.3f} s | {after / before:.1f}× | 10× |")


def main() -> None:
    clean = csv_bytes(530_000, 20)
    messy = b"Survey of 2021\n\n" + clean.replace(b",", b";").replace(b".", b",")
    print("| file | Lambdascope | pandas | speed-up | target |")
    print("| --- | ---: | ---: | ---: | ---: |")
    beside_pandas("clean", clean, "1×")
    beside_pandas("semicolons, decimal commas, a title", messy, "1×", sep=";", decimal=",", skiprows=2)
    print("\n| rows × columns | before | after | growth | target |")
    print("| --- | ---: | ---: | ---: | ---: |")
    growth((50_000, 20), (500_000, 20))
    growth((200, 2_000), (200, 20_000))


if __name__ == "__main__":
    main()
