"""Lambdascope's engine: exact ridge, lasso and elastic-net paths, and the analysis around them."""

from importlib import import_module
from typing import Any

# Names load on first use, so that no command waits for a library it does not need.
_HOMES = {
    "InputError": "errors",
    "ReadOptions": "reading",
    "load_table": "reading",
    "read_table": "reading",
    "Settings": "design.settings",
    "fit_path": "models.arrays",
    "cross_validate": "models.arrays",
    "fit_ols": "models.arrays",
    "LinearRegression": "estimators",
    "Ridge": "estimators",
    "Lasso": "estimators",
    "ElasticNet": "estimators",
    "analyse": "analysis.run",
    "load_model": "analysis.model_file",
    "score_file": "analysis.scoring",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
