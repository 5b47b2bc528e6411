"""Two columns with exactly the correlation asked for, and the contours of their loss."""

import numpy as np

CONTOUR_POINTS = 96
# A flat direction would make a contour endless.
FLATTEST = 1e-6


def correlated_pair(
    correlation: float, coef: tuple[float, float], rows: int = 20
) -> tuple[np.ndarray, np.ndarray]:
    """Standardised X (rows, 2), and a y whose noise is orthogonal to it, so least squares gives `coef`."""
    draws = np.random.default_rng(3).normal(size=(rows, 3))
    common, apart, noise = np.linalg.qr(draws - draws.mean(axis=0))[0].T * np.sqrt(rows)
    common, apart = common * np.sqrt((1 + correlation) / 2), apart * np.sqrt((1 - correlation) / 2)
    X = np.column_stack([common + apart, common - apart])
    return X, X @ coef + noise


def standardised(values: np.ndarray) -> np.ndarray:
    return (values - values.mean(axis=0)) / values.std(axis=0)


def curvature_of(X: np.ndarray) -> np.ndarray:
    """XᵀX/n, the second derivative of RSS/(2n)."""
    return X.T @ X / len(X)


def contours(centres: np.ndarray, curvatures: np.ndarray, heights: np.ndarray | float) -> np.ndarray:
    """The points b, (..., points, 2), where ½(b − centre)ᵀ·curvature·(b − centre) equals the height."""
    values, vectors = np.linalg.eigh(curvatures)
    radii = np.sqrt(2 * np.asarray(heights)[..., None] / np.maximum(values, FLATTEST))
    return centres[..., None, :] + (circle() * radii[..., None, :]) @ np.swapaxes(vectors, -1, -2)


def circle() -> np.ndarray:
    """The unit circle as a closed line (points, 2), with a point on each half-axis."""
    angles = np.linspace(0, 2 * np.pi, CONTOUR_POINTS + 1)
    return np.column_stack([np.cos(angles), np.sin(angles)])
