"""Columns that give the target back to its last digit, or to single precision.

Only an unweighted sum, a product or ratio, or a monotone function of one column counts. Fitted weights never
do, however well they fit, since that is what a good model looks like.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from math import lgamma
from typing import Literal

import numpy as np
import pandas as pd

from regression_core.design.columns import correlations, kinds_of, levels_of, numbers_of
from regression_core.design.guesses import TIME_NAME

MOST_COLUMNS_SEARCHED = 300
FEWEST_ROWS = 8
FEWEST_MONOTONE_VALUES = 30
MOST_IN_ORDER_BY_CHANCE = 300
SINGLE_PRECISION = 2.0**-22
COARSEST_DIGIT = 0.02  # A last digit that is over this share of the target's spread is no excuse for a miss.
_RATE_NAME = re.compile(
    r"(?i:unit|(?<![a-z])per(?![a-z])|rat(e|io)|avg|average|mean|share|pct|yield)|Per[A-Z]|[/单均率比每]"
)


@dataclass(frozen=True)
class Sum:
    columns: list[str]
    signs: np.ndarray
    allowed: float
    reason: Literal["adds_up"] = "adds_up"

    @property
    def excluded(self) -> list[str]:
        return self.columns

    def misses(self, values: np.ndarray, target: np.ndarray) -> np.ndarray:
        return np.abs(values @ self.signs - target) > self.allowed


@dataclass(frozen=True)
class Product:
    columns: list[str]  # The first is the one that was computed from the target.
    powers: np.ndarray
    scale: float
    digits: tuple[float, float]  # the last digit of the target, and of the first column
    most_allowed: float
    reason: Literal["factor"] = "factor"

    @property
    def excluded(self) -> list[str]:
        return self.columns[:1]

    def misses(self, values: np.ndarray, target: np.ndarray) -> np.ndarray:
        rounding = np.fmin(self.digits[0] + np.abs(target * self.digits[1] / values[:, 0]), self.most_allowed)
        product = self.scale * (values**self.powers).prod(axis=1)
        return np.isfinite(product) & (
            np.abs(product - target) > rounding + SINGLE_PRECISION * np.abs(target)
        )


@dataclass(frozen=True)
class Monotone:
    columns: list[str]
    sign: float
    known: np.ndarray  # (2, n): the target, ascending, and the column times `sign`, which then ascends too
    reason: Literal["function"] = "function"

    @property
    def excluded(self) -> list[str]:
        return self.columns

    def misses(self, values: np.ndarray, target: np.ndarray) -> np.ndarray:
        bounds, value = np.concatenate([[-np.inf], self.known[1], [np.inf]]), self.sign * values[:, 0]
        below, above = (np.searchsorted(self.known[0], target, side) for side in ("left", "right"))
        return (value < bounds[below]) | (value > bounds[above + 1])


@dataclass(frozen=True)
class Recoding:
    """A yes/no target under other names, such as `alive` beside `survived`."""

    columns: list[str]
    outcome_of: dict[str, float]
    reason: Literal["separates"] = "separates"

    @property
    def excluded(self) -> list[str]:
        return self.columns


Leak = Sum | Product | Monotone | Recoding


def holds(leak: Leak, rows: pd.DataFrame, target: str) -> bool:
    """Whether every row that has the leak's columns gives its target back."""
    if isinstance(leak, Recoding):
        codes, levels = levels_of(rows[leak.columns[0]])
        told = np.array([*(leak.outcome_of.get(level, -1) for level in levels), -1])[codes]
        return bool(((told == rows[target].to_numpy()) | (codes < 0)).all())
    with np.errstate(all="ignore"):
        return not leak.misses(numbers_of(rows, leak.columns), rows[target].to_numpy()).any()


def find_leaks(rows: pd.DataFrame, target: str, names: list[str]) -> list[Leak]:
    """`names` are columns of numbers. Of very many, only those closest to the target are searched."""
    total, values = rows[target].to_numpy(), numbers_of(rows, names)
    if not names or len(np.unique(total)) <= 2 or not np.abs(total).max() < 1e100:
        return []
    leaks: list[Leak] = []
    with np.errstate(all="ignore"):
        for search in (_sums, _monotones, _products):
            taken = {name for leak in leaks for name in leak.excluded}
            left = [j for j, name in enumerate(names) if name not in taken]
            found = search(values[:, left] if taken else values, total, [names[j] for j in left])
            leaks += [leak for leak in found if holds(leak, rows, target)]
    return leaks


def find_recodings(rows: pd.DataFrame, target: str, names: list[str]) -> list[Leak]:
    """In few rows, or with few events, one of many columns could match the target by chance."""
    outcome = rows[target].to_numpy()
    events, count = int(outcome.sum()), len(outcome)
    if lgamma(count + 1) - lgamma(events + 1) - lgamma(count - events + 1) < np.log(1e4 * (len(names) or 1)):
        return []
    kinds = kinds_of(rows)
    numeric = [name for name in names if kinds[name] == "number"]
    is_close = np.abs(correlations(numbers_of(rows, numeric), outcome)) > 0.999
    found: list[Leak] = []
    for name in sorted(set(names) - set(numeric) | set(np.array(numeric, object)[is_close])):
        codes, levels = levels_of(rows[name])
        pairs = np.unique(np.column_stack([codes, outcome])[codes >= 0], axis=0)
        if len(pairs) == 2 and (pairs[0] != pairs[1]).all() and (codes >= 0).mean() > 0.5:
            found.append(Recoding([name], {levels[int(code)]: float(value) for code, value in pairs}))
    return found


def _last_digit(values: np.ndarray) -> float:
    known = values[np.isfinite(values)]
    return next((10.0**-k for k in range(9) if np.allclose(known, known.round(k), 1e-14, 0)), 0)


def _closest(values: np.ndarray, total: np.ndarray, most: int) -> np.ndarray:
    if values.shape[1] <= most:
        return np.arange(values.shape[1])
    return np.sort(np.argsort(-np.nan_to_num(np.abs(correlations(values, total))), kind="stable")[:most])


def _sums(values: np.ndarray, total: np.ndarray, names: list[str]) -> Iterator[Sum]:
    """Columns with many blanks leave few complete rows, so they are tried only if the others give nothing."""
    filled = np.isfinite(values).mean(axis=0)
    found = list(_sums_among(values, total, names, filled > 0.8))
    yield from found if found or (filled > 0.8).all() else _sums_among(values, total, names, filled > 0.3)


def _sums_among(values: np.ndarray, total: np.ndarray, names: list[str], among: np.ndarray) -> Iterator[Sum]:
    """Least squares proposes the parts, and only weights of exactly 1 or −1 are accepted."""
    step = max(len(total) // (3 * min(len(names), MOST_COLUMNS_SEARCHED) + 200), 1)
    values, total = values[::step], total[::step]
    usable = np.flatnonzero(among & ~(np.abs(values) > 1e100).any(axis=0))
    most = len(usable) if len(usable) + 3 <= len(total) else len(total) // 2
    candidates = usable[_closest(values[:, usable], total, min(most, MOST_COLUMNS_SEARCHED))]
    complete = (np.abs(values[:, candidates]) < 1e100).all(axis=1)
    values, total = values[complete], total[complete]
    if len(total) < len(candidates) + 3:
        return
    rounding = 2.01 * _last_digit(total) + 4 * SINGLE_PRECISION * np.abs(total).max()
    allowed = min(rounding, COARSEST_DIGIT * total.std())

    def weights_for(columns: np.ndarray) -> np.ndarray | None:
        length = np.linalg.norm(values[:, columns], axis=0) + 1e-300
        coef = np.linalg.lstsq(values[:, columns] / length, total)[0] / length
        return coef if np.abs(values[:, columns] @ coef - total).max() <= 2 * allowed else None

    while len(candidates) and (coef := weights_for(candidates)) is not None:
        needed = candidates
        if np.abs(values[:, needed] @ coef.round() - total).max() > allowed and len(needed) <= 60:
            for column in candidates[::-1]:  # Dependent columns share the weight, so spare ones are dropped.
                if len(needed) > 1 and (fewer := weights_for(needed[needed != column])) is not None:
                    needed, coef = needed[needed != column], fewer
        signs = coef.round()
        if np.abs(signs).max() != 1 or np.abs(values[:, needed] @ signs - total).max() > allowed:
            break
        yield Sum([names[j] for j in needed[signs != 0]], signs[signs != 0], allowed)
        candidates = np.setdiff1d(candidates, needed[signs != 0])


def _products(values: np.ndarray, total: np.ndarray, names: list[str]) -> Iterator[Product]:
    """In logs to base ten, a product up to a power of ten misses by a whole number, which few pairs do."""
    chosen = _closest(values[:500], total[:500], MOST_COLUMNS_SEARCHED)
    largest = np.argsort(-np.abs(total), kind="stable")[:200]  # Rounding matters least in these rows.
    logs = np.log10(np.abs(values[largest][:, chosen]))
    logs[np.isinf(logs)] = np.nan
    first, second = np.triu_indices(len(chosen), 1)
    # Each pair is tried as a product, and as a ratio either way up.
    left, right = np.concatenate([first, first, second]), np.concatenate([second, second, first])
    power, witnesses = np.repeat([1, -1, -1], len(first)), np.zeros(3 * len(first), int)
    for row, wanted in zip(logs, np.log10(np.abs(total[largest])), strict=True):
        miss = wanted - row[left] - power * row[right]
        kept = ~(np.abs(miss - miss.round()) > 0.02)
        left, right, power, witnesses = (
            left[kept],
            right[kept],
            power[kept],
            (witnesses + np.isfinite(miss))[kept],
        )
        if not len(left):
            return
    pairs = zip(
        *(part[witnesses >= FEWEST_ROWS][:20].tolist() for part in (chosen[left], chosen[right], power)),
        strict=True,
    )
    for one, other, sign in pairs:
        ratios = total / (values[:, one] * values[:, other] ** sign)
        scale = float(10.0 ** np.round(np.log10(np.abs(np.nanmedian(ratios)))))
        ranked = []
        for order, powers in (([one, other], [1, sign]), ([other, one], [sign, 1])):
            own, name, digit = values[:, order[0]], names[order[0]], _last_digit(values[:, order[0]])
            leak = Product(
                [names[j] for j in order],
                np.array(powers),
                scale,
                (_last_digit(total), digit),
                COARSEST_DIGIT * total.std(),
            )
            # A column that was computed from the target misses its formula by just its own rounding.
            miss = np.nanmax(np.abs(own * (ratios / scale) ** powers[0] - own))
            is_computed = 0.3 * digit < miss < 0.51 * digit
            many_digits = np.nanmedian(np.abs(own)) / (digit or 1e-15)
            if not leak.misses(values[:, order], total).any():
                ranked.append(((is_computed, bool(_RATE_NAME.search(name)), many_digits), leak))
        if ranked:
            yield max(ranked, key=lambda pair: pair[0])[1]


def _monotones(values: np.ndarray, total: np.ndarray, names: list[str]) -> Iterator[Monotone]:
    distinct, rows = np.unique(total, return_index=True)
    if len(distinct) < FEWEST_MONOTONE_VALUES:
        return
    steps = np.diff(values[rows[:: len(rows) // 60 + 1]], axis=0)
    rises, falls = (steps > 0).any(axis=0), (steps < 0).any(axis=0)
    is_series = (np.diff(total) >= 0).all() or (np.diff(total) <= 0).all()
    for j in np.flatnonzero(rises != falls)[:MOST_COLUMNS_SEARCHED]:
        sign, known = float(np.sign(np.nansum(steps[:, j]))), np.isfinite(values[:, j])
        x, y = sign * values[known, j], total[known]
        ordered = np.array([y, x])[:, np.lexsort([x, y])]
        if (
            min(len(np.unique(x)), len(np.unique(y))) < FEWEST_MONOTONE_VALUES
            or (np.diff(ordered[1]) < 0).any()
        ):
            continue
        # All that grows with time is monotone in a series that grows, so there it takes an exact formula.
        if (_is_formula(x, y) and not TIME_NAME.fullmatch(names[j])) or not (
            is_series or _is_noisy(*ordered)
        ):
            yield Monotone([names[j]], sign, ordered)


def _rounding(values: np.ndarray) -> float:
    """Steps as coarse as those of 5, 10, … 200 come from a design, and not from rounding."""
    digit = _last_digit(values)
    if digit and np.abs(values).max() < 1e15 * digit:
        digit *= np.gcd.reduce((values / digit).round().astype(int))
    return digit * (digit < 0.03 * values.std()) + SINGLE_PRECISION * np.abs(values).max()


def _is_formula(x: np.ndarray, y: np.ndarray) -> bool:
    for form in (y, np.log(y), np.log1p(y), np.sqrt(y), y**2, 1 / y, np.exp(y), 10**y):
        if np.abs(form).max() < 1e100:
            line = np.polynomial.Polynomial.fit(form, x, 1)
            if np.abs(line(form) - x).max() <= 0.6 * _rounding(x):
                return True
    return False


def _is_noisy(y: np.ndarray, x: np.ndarray) -> bool:
    """Whether sorted points keep their order only because their noise is small, as a good predictor's can.

    A function has no noise: four neighbours give a point back. A rank is so jagged that noise of that size
    would have broken the order.
    """
    is_new = np.append(True, (np.diff(x) > 0) & (np.diff(y) > 0))
    x, y = x[is_new], y[is_new]
    slopes = np.diff(x) / np.diff(y)
    if len(x) > MOST_IN_ORDER_BY_CHANCE or np.median(np.abs(np.diff(np.log(slopes)))) > 0.7:
        return False
    near_x, near_y = (np.lib.stride_tricks.sliding_window_view(values, 5) for values in (x, y))
    others = [0, 1, 3, 4]
    distances = (near_y[:, others] - near_y[:, [2]]) / np.ptp(near_y, axis=1, keepdims=True)
    between = (np.linalg.pinv(distances[..., None] ** np.arange(4)) @ near_x[:, others, None])[:, 0, 0]
    allowed = slopes[1:-2] * _rounding(y) + 1e-4 * np.ptp(near_x, axis=1)
    return bool((np.abs(between - near_x[:, 2]) > allowed).mean() > 0.5)
