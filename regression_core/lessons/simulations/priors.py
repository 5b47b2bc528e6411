"""The first lesson's likelihood of a slope, times a prior: the product peaks at ridge, or at the lasso."""

from dataclasses import dataclass

import numpy as np

from regression_core.lessons.simulations.squares import NOISE, nine_points
from regression_core.models.arrays import fit_path

LAMBDAS = np.geomspace(0.1, 30, 61)
ROW_COUNTS = np.unique(np.geomspace(4, 300, 61).round().astype(int))
# They crowd towards 0, which is one of them, since a narrow prior has all its shape there.
SLOPES = np.concatenate([-0.4 * np.linspace(1, 0, 31)[:-1] ** 1.6, np.linspace(0, 1, 81) ** 1.4])
GAUSSIAN_WIDTH, LAPLACE_WIDTH = 0.08, 0.025  # of the priors that stay while rows are added


@dataclass(frozen=True)
class Belief:
    """One prior. Its cost is −log of its density at each of `SLOPES`, less that at 0."""

    width: np.ndarray  # (frames,): τ of the Gaussian, or s of the Laplace
    cost: np.ndarray  # (frames, slopes)
    lambdas: np.ndarray  # (frames,)
    peak: np.ndarray  # (frames,): the slope that the solver gives at this λ


@dataclass(frozen=True)
class Evidence:
    x: np.ndarray  # (n,)
    y: np.ndarray  # (n,)
    counts: np.ndarray  # (frames,): how many of the rows are used
    centres: np.ndarray  # (frames, 2): their mean point, which every fitted line passes through
    least_squares: np.ndarray  # (frames,)
    cost: np.ndarray  # (frames, slopes): −log of the likelihood, less that at its peak
    beliefs: dict[str, Belief]  # by model


def narrowing() -> Evidence:
    """The nine points stay, and the priors narrow."""
    x, y = nine_points()
    variance = NOISE**2 / len(x)
    return _weigh(x, y, np.full(len(LAMBDAS), len(x)), np.sqrt(variance / LAMBDAS), variance / LAMBDAS)


def gathering() -> Evidence:
    """The priors stay, and rows arrive."""
    generator, same = np.random.default_rng(1), np.ones(len(ROW_COUNTS))
    x = generator.uniform(1, 12, ROW_COUNTS[-1])
    y = 2 + 0.5 * x + NOISE * generator.normal(size=len(x))
    return _weigh(x, y, ROW_COUNTS, GAUSSIAN_WIDTH * same, LAPLACE_WIDTH * same)


def _weigh(x: np.ndarray, y: np.ndarray, counts: np.ndarray, tau: np.ndarray, s: np.ndarray) -> Evidence:
    def solved(l1_ratio: float, lambdas: np.ndarray) -> np.ndarray:
        paths = (
            fit_path(x[:count, None], y[:count], l1_ratio, [lambda_], standardize=False)
            for count, lambda_ in zip(counts, lambdas, strict=True)
        )
        return np.array([path.coef.item() for path in paths])

    variance = NOISE**2 / counts
    ridge, lasso, best = variance / tau**2, variance / s, solved(0, np.zeros(len(counts)))
    beliefs = {
        "ridge": Belief(tau, (SLOPES / tau[:, None]) ** 2 / 2, ridge, solved(0, ridge)),
        "lasso": Belief(s, np.abs(SLOPES) / s[:, None], lasso, solved(1, lasso)),
    }
    precision = np.array([x[:count].var() for count in counts]) / variance
    centres = np.array([(x[:count].mean(), y[:count].mean()) for count in counts])
    return Evidence(
        x, y, counts, centres, best, precision[:, None] * (SLOPES - best[:, None]) ** 2 / 2, beliefs
    )
