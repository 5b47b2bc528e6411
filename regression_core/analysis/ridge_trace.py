"""The textbook ridge analysis (岭迹): coefficients, VIFs and R² against K, on the final rows.

K is λ with every term standardised and penalised alike, whatever the analysis itself was told.
"""

from dataclasses import dataclass, field
from decimal import ROUND_CEILING, Context

import numpy as np

from regression_core.analysis.result import Analysis
from regression_core.models.blocks import Training
from regression_core.models.least_squares import Inference, dependent_terms, infer
from regression_core.models.validation import validate
from regression_core.progress import Progress, silent
from regression_core.solvers.problem import Objective
from regression_core.solvers.spectrum import Spectrum

VIF_LIMIT = 10
# Steps of 0.01, and finer ones near zero, where the trace moves most.
K_GRID = np.unique(np.concatenate([np.arange(20) / 1000, np.arange(101) / 100]))


@dataclass(frozen=True, eq=False)
class RidgeTrace:
    training: Training = field(repr=False)
    suggestions: dict[str, float]  # by rule: cv, gcv, vif and, where least squares allows it, hkb

    @property
    def spectrum(self) -> Spectrum:
        return self.training.solver.ridge.spectrum()

    def coefficients(self, ks: np.ndarray) -> np.ndarray:
        """(L, p), in standard deviations of the target for one of the term."""
        return self.spectrum.solve(ks) / self.training.problem.target_deviation

    def vifs(self, ks: np.ndarray) -> np.ndarray:
        """(L, p). At K = 0 a dependent term's is infinite."""
        values = self.spectrum.values
        vifs = (values / (values + ks[:, None]) ** 2) @ np.square(self.spectrum.vectors)
        vifs[np.ix_(ks == 0, dependent_terms(self.training))] = np.inf
        return vifs

    def r_squared(self, ks: np.ndarray) -> np.ndarray:
        spectrum = self.spectrum
        kept = spectrum.values / (spectrum.values + ks[:, None])
        explained = (2 * kept - kept**2) @ (spectrum.projection**2 / spectrum.values)
        return np.minimum(explained / self.training.problem.total, 1)

    def gcv(self, ks: np.ndarray) -> np.ndarray:
        problem, values = self.training.problem, self.spectrum.values
        df = (values / (values + ks[:, None])).sum(axis=1)
        return problem.total * (1 - self.r_squared(ks)) / (1 - (df + 1) / problem.count) ** 2

    def at(self, k: float) -> Inference:
        return infer(self.training, k)


def ridge_trace(analysis: Analysis, progress: Progress = silent) -> RidgeTrace:
    blocks = analysis.blocks.with_objective(Objective())
    training_rows = np.append(analysis.final_blocks[:-1], 0)
    validation = validate(blocks, blocks.train(training_rows), analysis.folds, 0.0, progress=progress)
    trace = RidgeTrace(blocks.train(analysis.final_blocks), {"cv": validation.lambda_min})

    values = trace.spectrum.values
    # Lower than this, GCV with more terms than rows is 0/0 and rounding decides.
    ks = np.geomspace(values[-1] / 1e3, values[0] * 1e3, 400)
    for _ in range(4):
        best = int(trace.gcv(ks).argmin())
        trace.suggestions["gcv"] = float(ks[best])
        ks = np.geomspace(ks[max(best - 1, 0)], ks[min(best + 1, len(ks) - 1)], 41)

    plain = trace.at(0.0)
    if plain.residual_df > 0 and plain.standardized.any() and not plain.dependent.any():
        size = plain.rows * float(plain.standardized @ plain.standardized)
        trace.suggestions["hkb"] = plain.model_df * plain.residual_variance / size

    ks = np.append(0, np.geomspace(1e-12, 1 / (4 * VIF_LIMIT) * 1.001, 40))  # no VIF exceeds 1/(4K)
    for _ in range(4):
        first = int((trace.vifs(ks).max(axis=1) < VIF_LIMIT).argmax())
        trace.suggestions["vif"] = float(ks[first])
        ks = np.linspace(ks[max(first - 1, 0)], ks[first], 17)
    # Rounded up, so that the K which people write down keeps the promise too.
    trace.suggestions["vif"] = float(Context(3, ROUND_CEILING).create_decimal(trace.suggestions["vif"]))
    return trace
