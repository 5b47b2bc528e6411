"""Ridge polynomials on many noisy samples of one curve: bias, variance and test error along λ."""

from dataclasses import dataclass

import numpy as np

from regression_core.models.arrays import fit_path

NOISE = 0.3
SAMPLES = 4000
SAMPLES_DRAWN = 20
LAMBDAS = np.geomspace(1e-9, 10, 145)
TRAINING_X = np.linspace(-1, 1, 15)
TEST_X = np.linspace(-1, 1, 85)


@dataclass(frozen=True)
class Tradeoff:
    """Errors are means over `TEST_X`. Bias and variance are exact; the test error is simulated."""

    samples: np.ndarray  # (drawn, n)
    fits: np.ndarray  # (L, drawn, m)
    mean_fit: np.ndarray  # (L, m), over all possible samples
    bias_squared: np.ndarray  # (L,)
    variance: np.ndarray  # (L,)
    test_error: np.ndarray  # (L,)

    @property
    def expected_error(self) -> np.ndarray:
        return self.bias_squared + self.variance + NOISE**2


def truth(x: np.ndarray) -> np.ndarray:
    return np.sin(np.pi * x)


def powers(x: np.ndarray, degree: int) -> np.ndarray:
    return x[:, None] ** np.arange(1, degree + 1)


def resample(degree: int) -> Tradeoff:
    generator = np.random.default_rng(2)
    samples = truth(TRAINING_X) + NOISE * generator.normal(size=(SAMPLES, len(TRAINING_X)))
    fresh = truth(TEST_X) + NOISE * generator.normal(size=(SAMPLES, len(TEST_X)))
    smoothers = _smoothers(degree)
    mean_fit = truth(TRAINING_X) @ smoothers
    return Tradeoff(
        samples[:SAMPLES_DRAWN],
        samples[:SAMPLES_DRAWN] @ smoothers,
        mean_fit,
        bias_squared=((mean_fit - truth(TEST_X)) ** 2).mean(axis=1),
        variance=NOISE**2 * (smoothers**2).sum(axis=1).mean(axis=1),
        test_error=np.array([((samples @ smoother - fresh) ** 2).mean() for smoother in smoothers]),
    )


def _smoothers(degree: int) -> np.ndarray:
    """Ridge is linear in y, so its fits (L, n, m) to the n unit vectors give its fit to every sample."""
    X, X_test = powers(TRAINING_X, degree), powers(TEST_X, degree)
    paths = (fit_path(X, unit, 0, LAMBDAS[::-1]) for unit in np.eye(len(X)))
    return np.stack([path.coef @ X_test.T + path.intercept[:, None] for path in paths], axis=1)[::-1]
