"""The one definition of what can be chosen. The page, the command line and Python all fill in this."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any, Literal, get_args

from regression_core.errors import InputError

ModelName = Literal["lasso", "ridge", "elastic-net", "ols", "relaxed-lasso", "adaptive-lasso"]
MODELS: tuple[str, ...] = get_args(ModelName)
FamilyName = Literal["gaussian", "binomial"]
Names = tuple[str, ...]
Pairs = tuple[tuple[str, str], ...]

CRITERIA = ("aic", "bic")
RULES = ("min", "1se", *CRITERIA)  # for choosing λ
MOST_FOLDS = 200
HIGHEST_DEGREE = 20


@dataclass(frozen=True)
class Settings:
    """What to fit, and how. None leaves a choice to Lambdascope; `docs/data.md` says how each is made.

    Where a field lists columns, a single name will do. Where it lists pairs, so will a single pair.

    Parameters
    ----------
    target : str, optional
        The column to predict.
    model : {"lasso", "ridge", "elastic-net", "ols", "relaxed-lasso", "adaptive-lasso"}, default "lasso"
        For the binomial family, "ols" means no penalty.
    family : {"gaussian", "binomial"}, optional
        By default it is "binomial", which is logistic regression, for a target with two values.
    event : str, optional
        The target's value that counts as yes. All its other values count as no.
    mix : float, default 0.5
        The elastic net's mix, from ridge (0) to the lasso (1). It is glmnet's `alpha`.
    lambda_ : float, "min", "1se", "aic" or "bic", default "min"
    features, exclude, include : list of str
        Use only these columns; leave these out; put these back.
    categories : list of str
        Columns of numbers to treat as categories.
    reference : dict or list of (column, level)
        The level that a category's others are measured against.
    pool_below : int, default 5
        Rare levels with fewer rows than this become `(other)`.
    calendar : list of str
        Dates to add a month, a weekday and an hour for.
    drop_incomplete : bool, default False
        Drop rows with a blank feature, instead of filling the blank.
    log_target : bool, default False
    log, polynomial : list of str
        Features to take the log of; features to add the powers up to `degree` of.
    log1p : list of str
        Features to take log(1 + x) of, which allows zeros.
    degree : int, default 2
    interactions : list of (column, column)
    unpenalised : list of str
        Features that are never penalised.
    positive : bool, default False
        Allow no negative coefficient.
    weights : str, optional
        A column of row weights.
    intercept, standardize : bool, default True
    test_size : float, optional
        The share of rows to set aside as test rows. Giving it, even as 0, stops the detection of series
        and of copied rows.
    folds : int, optional
    repeats : int, optional
        How often cross-validation is repeated, on other folds.
    seed : int, default 0
    split_column, group_column, time_column : str, optional
        Split the rows by this column's marks, by its groups, or in its order.
    keep_order : bool, default False
        Split the rows in their own order, as a time series.
    refit : bool, default True
        Whether the final model takes in the test rows.
    leave_out : list of int
        Row numbers, from 1.
    as_missing : list of (column, number)
        Values to treat as missing, each in its own column only.

    Examples
    --------
    >>> rc.Settings(model="ridge", interactions=("area", "age")).interactions
    (('area', 'age'),)
    """

    target: str | None = None
    model: ModelName = "lasso"
    mix: float = 0.5
    lambda_: float | str = "min"
    features: Names | None = None
    exclude: Names = ()
    include: Names = ()

    categories: Names = ()
    reference: Pairs = ()
    pool_below: int = 5
    calendar: Names = ()
    drop_incomplete: bool = False
    log_target: bool = False
    log: Names = ()
    polynomial: Names = ()
    degree: int = 2
    interactions: Pairs = ()

    unpenalised: Names = ()
    positive: bool = False
    weights: str | None = None
    intercept: bool = True
    standardize: bool = True

    test_size: float | None = None
    folds: int | None = None
    seed: int = 0
    split_column: str | None = None
    group_column: str | None = None
    time_column: str | None = None
    keep_order: bool = False
    refit: bool = True
    leave_out: tuple[int, ...] = ()
    as_missing: Pairs = ()
    repeats: int | None = None

    family: FamilyName | None = None
    event: str | None = None
    log1p: Names = ()

    def __post_init__(self) -> None:
        for name in (*SEVERAL_COLUMNS, "leave_out"):
            given = getattr(self, name)
            object.__setattr__(self, name, None if given is None and name == "features" else _listed(given))
        for name in ("reference", "interactions", "as_missing"):
            object.__setattr__(self, name, _pairs(name, getattr(self, name)))
        if self.model not in MODELS:
            raise InputError("setting.not_one_of", name="model", allowed=MODELS, value=str(self.model))
        if self.family not in (None, *get_args(FamilyName)):
            raise InputError(
                "setting.not_one_of", name="family", allowed=get_args(FamilyName), value=str(self.family)
            )
        if self.event is not None:
            object.__setattr__(self, "event", str(self.event))
        if self.lambda_ not in RULES and not _is_between(self.lambda_, Real, 0, 1e300):
            raise InputError("setting.bad_lambda", value=repr(self.lambda_))
        for name, (kind, low, high) in RANGES.items():
            value = getattr(self, name)
            if not _is_between(value, kind, low, high) and not (value is None and name in _OPTIONAL):
                key = "setting.not_whole_between" if kind is Integral else "setting.not_between"
                raise InputError(key, name=name, low=low, high=high, value=str(value))
        for row in self.leave_out:
            if not _is_between(row, Integral, 1, math.inf):
                raise InputError("setting.not_a_row", value=str(row))
        for _, value in self.as_missing:
            if not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", value):
                raise InputError("setting.not_a_number", name="as_missing", value=value)
        if both := [name for name in self.log if name in self.log1p]:
            raise InputError("setting.two_logs", name=both[0])
        splits = (self.split_column, self.group_column, self.time_column, self.keep_order or None)
        if sum(split is not None for split in splits) > 1:
            raise InputError("setting.two_splits")

    @property
    def split_key(self) -> str | None:
        """The column that decides the split, if one does."""
        return self.split_column or self.group_column or self.time_column

    def columns_named(self) -> list[str]:
        """Every column that some field names."""
        single = (getattr(self, name) for name in ONE_COLUMN)
        listed = (column for name in SEVERAL_COLUMNS for column in getattr(self, name) or ())
        paired = (column for pair in self.interactions for column in pair)
        return [
            *filter(None, single),
            *listed,
            *paired,
            *(column for column, _ in (*self.reference, *self.as_missing)),
        ]


RANGES: dict[str, tuple[type, float, float]] = {
    "mix": (Real, 0, 1),
    "test_size": (Real, 0, 0.9),
    "folds": (Integral, 2, MOST_FOLDS),
    "repeats": (Integral, 1, 100),
    "seed": (Integral, 0, 2**32 - 1),
    "degree": (Integral, 2, HIGHEST_DEGREE),
    "pool_below": (Integral, 0, 10**6),
}
ONE_COLUMN = ("target", "weights", "split_column", "group_column", "time_column")
SEVERAL_COLUMNS = tuple(field.name for field in fields(Settings) if field.type in (Names, Names | None))
_OPTIONAL = ("test_size", "folds", "repeats")


def _is_between(value: Any, kind: type, low: float, high: float) -> bool:
    return isinstance(value, kind) and low <= float(value) <= high  # type: ignore[arg-type]


def _listed(given: Any) -> tuple:
    if given is None:
        return ()
    return (given,) if isinstance(given, str | Integral) else tuple(given)


def _pairs(name: str, given: Any) -> Pairs:
    items = _listed(given.items() if isinstance(given, dict) else given)
    if items and isinstance(items[0], str):
        items = (items,)
    for pair in items:
        if isinstance(pair, str) or not isinstance(pair, Collection) or len(pair) != 2:
            raise InputError("setting.not_pairs", name=name, value=str(given))
    return tuple((str(left), str(right)) for left, right in items)
