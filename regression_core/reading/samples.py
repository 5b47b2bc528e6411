"""The built-in tables. Their titles and credits are in `sample.toml` of each language."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from regression_core.reading import Table, table_from_frame


def _file_of(package: str, *parts: str) -> Path:
    """Found without importing the package, which would take a second."""
    spec = find_spec(package)
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent.joinpath(*parts)


def _diabetes() -> pd.DataFrame:
    folder = _file_of("sklearn", "datasets", "data")
    names = ["age", "sex", "bmi", "bp", "tc", "ldl", "hdl", "tch", "ltg", "glu"]
    frame = pd.DataFrame(np.loadtxt(folder / "diabetes_data_raw.csv.gz"), columns=names)
    return frame.assign(progression=np.loadtxt(folder / "diabetes_target.csv.gz"))


def _longley() -> pd.DataFrame:
    """Figures for the United States, from J. W. Longley (1967), JASA 62, 819–841."""
    names = ["GNP deflator", "GNP", "unemployed", "armed forces", "population", "year", "employed"]
    rows = [
        (83.0, 234289, 2356, 1590, 107608, 1947, 60323),
        (88.5, 259426, 2325, 1456, 108632, 1948, 61122),
        (88.2, 258054, 3682, 1616, 109773, 1949, 60171),
        (89.5, 284599, 3351, 1650, 110929, 1950, 61187),
        (96.2, 328975, 2099, 3099, 112075, 1951, 63221),
        (98.1, 346999, 1932, 3594, 113270, 1952, 63639),
        (99.0, 365385, 1870, 3547, 115094, 1953, 64989),
        (100.0, 363112, 3578, 3350, 116219, 1954, 63761),
        (101.2, 397469, 2904, 3048, 117388, 1955, 66019),
        (104.6, 419180, 2822, 2857, 118734, 1956, 67857),
        (108.4, 442769, 2936, 2798, 120445, 1957, 68169),
        (110.8, 444546, 4681, 2637, 121950, 1958, 66513),
        (112.6, 482704, 3813, 2552, 123366, 1959, 68655),
        (114.2, 502601, 3931, 2514, 125368, 1960, 69564),
        (115.7, 518173, 4806, 2572, 127852, 1961, 69331),
        (116.9, 554894, 4007, 2827, 130081, 1962, 70551),
    ]
    return pd.DataFrame(rows, columns=names)


def _tumours() -> pd.DataFrame:
    """The mean of each of ten measures of the cells' nuclei."""
    cells = np.loadtxt(
        _file_of("sklearn", "datasets", "data", "breast_cancer.csv"), delimiter=",", skiprows=1
    )
    names = ["radius", "texture", "perimeter", "area", "smoothness", "compactness", "concavity"]
    names += ["concave points", "symmetry", "fractal dimension"]
    frame = pd.DataFrame(cells[:, :10], columns=names)
    return frame.assign(diagnosis=np.where(cells[:, -1], "benign", "malignant"))


@dataclass(frozen=True)
class Simulation:
    """Columns come in threes, which have `correlation` with each other."""

    truth: tuple[float, ...]  # the first columns' coefficients
    columns: int
    rows: int
    noise: float
    correlation: float = 0.0
    draw: int = 0

    def __call__(self) -> pd.DataFrame:
        generator, shape = np.random.default_rng(7 + self.draw), (self.rows, self.columns)
        common = np.sqrt(self.correlation) * generator.normal(size=shape)[:, np.arange(self.columns) // 3]
        X = (common + np.sqrt(1 - self.correlation) * generator.normal(size=shape)).round(3)
        y = X[:, : len(self.truth)] @ self.truth + self.noise * generator.normal(size=self.rows)
        return pd.DataFrame(X, columns=[f"x{j + 1}" for j in range(self.columns)]).assign(y=y.round(3))


FIRST_SAMPLE = "diabetes"
SIMULATIONS = {
    "collinear": Simulation((1, 1, 1, -0.5, -0.5, -0.5), columns=9, rows=80, noise=2.5, correlation=0.98),
    "sparse": Simulation((3, -2.5, 2, -1.5, 1), columns=50, rows=120, noise=2.5),
    "wide": Simulation((3, -2.5, 2, -2, 1.5, 1.5), columns=400, rows=100, noise=1.5),
}
SAMPLES: dict[str, Callable[[], pd.DataFrame]] = {
    "diabetes": _diabetes,
    "longley": _longley,
    "tumours": _tumours,
    **SIMULATIONS,
}
SIMULATION_RANGES = {"rows": (20, 5000), "noise": (0, 20), "correlation": (0, 0.99), "draw": (0, 10**9)}


@lru_cache(maxsize=16)
def load_sample(name: str, **changes: Any) -> Table:
    """A simulated sample takes changes to any of `SIMULATION_RANGES`."""
    if name not in SIMULATIONS:
        return table_from_frame(SAMPLES[name](), name)
    simulation = replace(SIMULATIONS[name], **changes)
    truth = {f"x{j + 1}": float(value) for j, value in enumerate(simulation.truth)}
    return replace(table_from_frame(simulation(), name), truth=truth)
