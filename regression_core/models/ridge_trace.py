"""The textbook ridge analysis (岭迹): coefficients, VIFs and R² against K.

K is λ with every term centred, standardised and penalised alike, whatever the model itself was told.
"""

from dataclasses import dataclass, field
from decimal import ROUND_CEILING, Context

import numpy as np

from regression_core.families.gaussian import GaussianTraining
from regression_core.models.least_squares import dependent_terms, infer
from regression_core.solvers.spectrum import Spectrum

VIF_LIMIT = 10
# The steps are 0.01, and finer near zero, where the trace moves most.
K_GRID = np.unique(np.concatenate([np.arange(20) / 1000, np.arange(101) / 100]))


@dataclass(frozen=True, eq=False)
class RidgeTrace:
    training: GaussianTraining = field(repr=False)
    suggestions: dict[str, float]  # by rule: cv, gcv, vif and, where least squares allows it, hkb

    @property
    def _spectrum(self) -> Spectrum:
        return self.training.solver.ridge.spectrum()

    def betas(self, ks: np.ndarray) -> np.ndarray:
        """The coefficients (L, p), in standard deviations of the target for one of the term."""
        return self._spectrum.solve(ks) / self.training.moments.target_deviation

    def vifs(self, ks: np.ndarray) -> np.ndarray:
        """The variance inflation factors (L, p). At K = 0 a dependent term's is infinite."""
        values = self._spectrum.values
        vifs = (values / (values + ks[:, None]) ** 2) @ np.square(self._spectrum.vectors)
        vifs[np.ix_(ks == 0, dependent_terms(self.training))] = np.inf
        return vifs

    def r_squared(self, ks: np.ndarray) -> np.ndarray:
        spectrum = self._spectrum
        kept = spectrum.values / (spectrum.values + ks[:, None])
        explained = (2 * kept - kept**2) @ (spectrum.projection**2 / spectrum.values)
        return np.minimum(explained / self.training.null_error, 1)

    def gcv(self, ks: np.ndarray) -> np.ndarray:
        training, values = self.training, self._spectrum.values
        df = (values / (values + ks[:, None])).sum(axis=1)
        return training.null_error * (1 - self.r_squared(ks)) / (1 - (df + 1) / training.moments.rows) ** 2


def trace_with_suggestions(textbook: GaussianTraining, cross_validated: float) -> RidgeTrace:
    trace = RidgeTrace(textbook, {"cv": cross_validated})
    values = textbook.solver.ridge.spectrum().values
    # Below this range, GCV with more terms than rows is 0/0, and rounding would decide.
    ks = np.geomspace(values[-1] / 1e3, values[0] * 1e3, 400)
    for _ in range(4):
        best = int(trace.gcv(ks).argmin())
        trace.suggestions["gcv"] = float(ks[best])
        ks = np.geomspace(ks[max(best - 1, 0)], ks[min(best + 1, len(ks) - 1)], 41)

    plain = infer(textbook)
    if plain.residual_df > 0 and plain.coef.any() and not plain.dependent.any():
        size = plain.rows * float(plain.per_sd @ plain.per_sd)
        trace.suggestions["hkb"] = plain.model_df * plain.residual_variance / size

    ks = np.append(0, np.geomspace(1e-12, 1 / (4 * VIF_LIMIT) * 1.001, 40))  # No VIF exceeds 1/(4K).
    for _ in range(4):
        first = int((trace.vifs(ks).max(axis=1) < VIF_LIMIT).argmax())
        enough, ks = float(ks[first]), np.linspace(ks[max(first - 1, 0)], ks[first], 17)
    # It is rounded up, so that the K which people write down keeps the promise too.
    trace.suggestions["vif"] = float(Context(3, ROUND_CEILING).create_decimal(enough))
    return trace
