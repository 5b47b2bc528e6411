"""Lambdascope's engine: exact ridge, lasso and elastic-net paths, and the analysis around them.

The examples in its docstrings assume `import numpy as np, pandas as pd, regression_core as rc`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

# Names load on first use, so that no command waits for a library that it does not need.
_HOMES = {
    "errors": ["InputError"],
    "reading": ["ReadOptions", "Table", "load_table", "read_table"],
    "design.settings": ["Settings"],
    "models.arrays": ["cross_validate", "fit_ols", "fit_path"],
    "models.least_squares": ["Inference"],
    "models.path": ["Fit", "Path"],
    "models.validation": ["CrossValidation"],
    "estimators": ["ElasticNet", "ElasticNetCV", "Lasso", "LassoCV", "LinearRegression", "Ridge", "RidgeCV"],
    "analysis.model": ["Model", "load_model"],
    "analysis.result": ["Analysis", "Result"],
    "analysis.run": ["analyse"],
    "analysis.suggestions": ["Suggestion", "suggest"],
    "analysis.scoring": ["Scored", "score_file"],
}

if TYPE_CHECKING:  # Editors and mypy see the same names, with their real types.
    from regression_core.analysis.model import Model as Model, load_model as load_model
    from regression_core.analysis.result import Analysis as Analysis, Result as Result
    from regression_core.analysis.run import analyse as analyse
    from regression_core.analysis.scoring import Scored as Scored, score_file as score_file
    from regression_core.analysis.suggestions import Suggestion as Suggestion, suggest as suggest
    from regression_core.design.settings import Settings as Settings
    from regression_core.errors import InputError as InputError
    from regression_core.estimators import *  # noqa: F403
    from regression_core.models.arrays import (
        cross_validate as cross_validate,
        fit_ols as fit_ols,
        fit_path as fit_path,
    )
    from regression_core.models.least_squares import Inference as Inference
    from regression_core.models.path import Fit as Fit, Path as Path
    from regression_core.models.validation import CrossValidation as CrossValidation
    from regression_core.reading import (
        ReadOptions as ReadOptions,
        Table as Table,
        load_table as load_table,
        read_table as read_table,
    )
else:
    __all__ = [name for names in _HOMES.values() for name in names]

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
