"""One sample of the third lesson's curve, split in many ways: what each split says about λ."""

from dataclasses import dataclass

import numpy as np

from regression_core.lessons.simulations.tradeoff import NOISE, TEST_X, powers, truth
from regression_core.models.arrays import cross_validate, fit_path
from regression_core.models.path import Path

DEGREE = 12
# This sample's scores lie around the true error, and cross-validation picks better λs on it than one split.
# The second holds on average over samples, but not on every one.
SEED = 16
SHUFFLES = 30
FOLDS_OF_SHUFFLE = 5  # The first is the single split, which so holds out a fifth of the rows.
FOLDS_IN_TURN = 10
LAMBDAS = np.geomspace(1e-7, 1, 57)
ROWS_X = np.linspace(-1, 1, 40)


@dataclass(frozen=True)
class Deal:
    """The rows dealt into folds of equal size, and the error on each when it is held out."""

    fold_of_row: np.ndarray  # (n,)
    fold_errors: np.ndarray  # (folds, L)

    @property
    def running_error(self) -> np.ndarray:
        """The mean over the folds so far, (folds, L): one split at first, and cross-validation at last."""
        return self.fold_errors.cumsum(axis=0) / np.arange(1, len(self.fold_errors) + 1)[:, None]


@dataclass(frozen=True)
class Sample:
    y: np.ndarray  # (n,)
    fits: np.ndarray  # (L, m), to all rows, at `TEST_X`

    @property
    def true_error(self) -> np.ndarray:
        """What each fit would score on endless new rows, which only a simulation can know."""
        return ((self.fits - truth(TEST_X)) ** 2).mean(axis=1) + NOISE**2


@dataclass(frozen=True)
class Shuffles:
    sample: Sample
    held_out: np.ndarray  # (shuffles, n), by the single split
    split_error: np.ndarray  # (shuffles, L)
    cv_error: np.ndarray  # (shuffles, L)


@dataclass(frozen=True)
class Turns:
    """Each fold's fit to the other rows is at the λ that cross-validation chooses in the end."""

    sample: Sample
    deal: Deal
    fits: np.ndarray  # (folds, m)
    predicted: np.ndarray  # (n,), each row while it was held out


def reshuffle(seed: int = SEED) -> Shuffles:
    generator = np.random.default_rng(seed)
    sample = _sample(generator)
    deals = [_deal(sample, FOLDS_OF_SHUFFLE, generator) for _ in range(SHUFFLES)]
    running = np.array([deal.running_error for deal in deals])
    held_out = np.array([deal.fold_of_row == 0 for deal in deals])
    return Shuffles(sample, held_out, running[:, 0], running[:, -1])


def take_turns(seed: int = SEED) -> Turns:
    generator = np.random.default_rng(seed)
    sample = _sample(generator)
    deal = _deal(sample, FOLDS_IN_TURN, generator)
    chosen, fits, predicted = LAMBDAS[[deal.running_error[-1].argmin()]], [], np.empty(len(ROWS_X))
    for fold in range(FOLDS_IN_TURN):
        is_held = deal.fold_of_row == fold
        path = fit_path(powers(ROWS_X[~is_held], DEGREE), sample.y[~is_held], 0, chosen)
        fits.append(_curves(path, TEST_X)[0])
        predicted[is_held] = _curves(path, ROWS_X[is_held])[0]
    return Turns(sample, deal, np.array(fits), predicted)


def _sample(generator: np.random.Generator) -> Sample:
    y = truth(ROWS_X) + NOISE * generator.normal(size=len(ROWS_X))
    return Sample(y, _curves(fit_path(powers(ROWS_X, DEGREE), y, 0, LAMBDAS[::-1]), TEST_X)[::-1])


def _deal(sample: Sample, folds: int, generator: np.random.Generator) -> Deal:
    fold_of_row = generator.permutation(len(ROWS_X)) % folds
    found = cross_validate(powers(ROWS_X, DEGREE), sample.y, 0, LAMBDAS[::-1], fold_of_row)
    return Deal(fold_of_row, found.fold_errors[:, ::-1])


def _curves(path: Path, x: np.ndarray) -> np.ndarray:
    return path.coef @ powers(x, DEGREE).T + path.intercept[:, None]
