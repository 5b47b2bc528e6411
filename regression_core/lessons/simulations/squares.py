"""Lines through a few points: the least RSS, the greatest likelihood and the right angle are one line."""

from dataclasses import dataclass

import numpy as np

from regression_core.models.arrays import fit_ols

FRAMES = 241
BEST = FRAMES // 2
NOISE = 1.2  # the standard deviation that the likelihood assumes
_SWEEP = np.linspace(-1, 1, FRAMES)


@dataclass(frozen=True)
class Lines:
    """A line for each frame, through the same points. Frame `BEST` is least squares."""

    x: np.ndarray  # (n,)
    y: np.ndarray  # (n,)
    slopes: np.ndarray  # (frames,)
    intercepts: np.ndarray  # (frames,)

    def at(self, x: np.ndarray) -> np.ndarray:
        """Each frame's line at these x, as (frames, len(x))."""
        return self.intercepts[:, None] + self.slopes[:, None] * x

    @property
    def residuals(self) -> np.ndarray:
        return self.y - self.at(self.x)

    @property
    def rss(self) -> np.ndarray:
        return (self.residuals**2).sum(axis=1)

    @property
    def likelihood(self) -> np.ndarray:
        return density(self.residuals).prod(axis=1)


@dataclass(frozen=True)
class Projection:
    """Three rows as one point in space. The axes run along x, along the ones, and off their plane."""

    lines: Lines
    columns: np.ndarray  # (2, 3): x, and the ones
    target: np.ndarray  # (3,)
    fitted: np.ndarray  # (frames, 3)

    @property
    def angle(self) -> np.ndarray:
        """The angle, in degrees, between the residual and the column x."""
        residuals = self.target - self.fitted
        return np.degrees(np.arccos(residuals[:, 0] / np.linalg.norm(residuals, axis=1)))


def density(errors: np.ndarray) -> np.ndarray:
    return np.exp(-((errors / NOISE) ** 2) / 2) / (NOISE * np.sqrt(2 * np.pi))


def tilted() -> Lines:
    return _sweep(*nine_points(), tilt=0.6)


def shifted() -> Lines:
    return _sweep(*nine_points(), shift=2.0)


def projected() -> Projection:
    lines = _sweep(np.array([-1.0, 0.0, 1.0]), np.array([0.0, 4.0, 2.0]), tilt=2.0)
    columns = np.array([lines.x, np.ones(3)])
    axes = np.vstack([columns, lines.residuals[BEST]])
    axes /= np.linalg.norm(axes, axis=1, keepdims=True)
    return Projection(lines, columns @ axes.T, axes @ lines.y, lines.at(lines.x) @ axes.T)


def nine_points() -> tuple[np.ndarray, np.ndarray]:
    x = np.array([1.0, 2.2, 3.6, 5.0, 6.2, 7.6, 9.0, 10.4, 11.8])
    return x, 2 + 0.5 * x + np.array([0.9, -1.1, 1.4, -0.7, -1.5, 1.1, 0.6, -1.3, 0.9])


def _sweep(x: np.ndarray, y: np.ndarray, tilt: float = 0.0, shift: float = 0.0) -> Lines:
    """Lines either side of least squares. They tilt about the mean point, so that only one thing changes."""
    fit = fit_ols(x[:, None], y)
    return Lines(x, y, fit.coef[0] + tilt * _SWEEP, fit.intercept + (shift - tilt * x.mean()) * _SWEEP)
