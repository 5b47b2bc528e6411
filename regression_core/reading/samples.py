"""The built-in tables. Their titles and credits are in `sample.toml` of each language."""

from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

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


def _simulation(rows: int, truth: list[float], columns: int, shared: float, noise: float) -> pd.DataFrame:
    """Columns come in threes that have `shared` of their variance in common."""
    generator = np.random.default_rng(7)
    common = generator.normal(size=(rows, columns))[:, np.arange(columns) // 3]
    X = (np.sqrt(shared) * common + np.sqrt(1 - shared) * generator.normal(size=(rows, columns))).round(3)
    y = X[:, : len(truth)] @ truth + noise * generator.normal(size=rows)
    return pd.DataFrame(X, columns=[f"x{j + 1}" for j in range(columns)]).assign(y=y.round(3))


FIRST_SAMPLE = "diabetes"
SAMPLES: dict[str, Callable[[], pd.DataFrame]] = {
    "diabetes": _diabetes,
    "longley": _longley,
    "tumours": _tumours,
    "collinear": lambda: _simulation(80, [1, 1, 1, -0.5, -0.5, -0.5], 9, 0.98, 2.5),
    "sparse": lambda: _simulation(120, [3, -2.5, 2, -1.5, 1], 50, 0, 2.5),
    "wide": lambda: _simulation(100, [3, -2.5, 2, -2, 1.5, 1.5], 400, 0, 1.5),
}


@cache
def load_sample(name: str) -> Table:
    return table_from_frame(SAMPLES[name](), name)
