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
    frame = pd.read_csv(_file_of("statsmodels", "datasets", "longley", "longley.csv"))
    names = {
        "GNPDEFL": "GNP deflator",
        "GNP": "GNP",
        "UNEMP": "unemployed",
        "ARMED": "armed forces",
        "POP": "population",
        "YEAR": "year",
        "TOTEMP": "employed",
    }
    return frame[list(names)].rename(columns=names)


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
