"""How a training's solutions are made: by the penalty alone, or by one of the lasso's two variants.

A variant learns all that it needs from the training that it is given, so a fold learns it from its own rows.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from regression_core.families.family import Family, Solutions, Training
from regression_core.models.criteria import criterion
from regression_core.once import once
from regression_core.progress import StepProgress, silent
from regression_core.solvers.knots import Knot

GAMMAS = (1.0, 0.75, 0.5, 0.25, 0.0)
BARRED = 1e40  # the adaptive penalty of a term whose first estimate is 0
ADAPTIVE_RANGE = 1e-4  # Its penalties differ so much that even a wide table needs a long grid.


@dataclass(frozen=True)
class Method:
    l1_ratio: float
    gamma: float = 1.0  # the relaxed lasso's share of the lasso. The rest is the refit without a penalty.
    is_adaptive: bool = False

    def penalised(self, training: Training) -> Training:
        return _adapted(training) if self.is_adaptive else training

    def grid(self, training: Training) -> np.ndarray:
        grid = self.penalised(training).grid(self.l1_ratio)
        return np.geomspace(grid[0], grid[0] * ADAPTIVE_RANGE, len(grid)) if self.is_adaptive else grid

    def fit(self, training: Training, lambdas: np.ndarray, start: np.ndarray | None = None) -> Solutions:
        return self.fit_at_gammas(training, lambdas, [self.gamma], start)[0]

    def fit_at_gammas(
        self,
        training: Training,
        lambdas: np.ndarray,
        gammas: Sequence[float],
        start: np.ndarray | None = None,
    ) -> list[Solutions]:
        """At λ = 0 every method is the plain fit without a penalty."""
        plain = (self.penalised(training) if lambdas[0] > 0 else training).fit(lambdas, self.l1_ratio, start)
        if min(gammas) == 1 or lambdas[0] == 0:
            return [plain] * len(gammas)
        refit = training.refit(plain)
        return [
            Solutions(
                lambdas,
                gamma * plain.coef + (1 - gamma) * refit.coef,
                gamma * plain.intercept + (1 - gamma) * refit.intercept,
                refit.converged,
            )
            for gamma in gammas
        ]

    def solve_ahead(
        self,
        family: Family,
        trainings: Callable[[], Iterable[Training]],
        lambdas: np.ndarray,
        on_share: StepProgress = silent,
    ) -> None:
        """Tells the family of each stage in turn. The trainings are made only if it asks for them."""
        if self.is_adaptive:
            family.solve_ahead(((one, _first_grid(one)) for one in trainings()), 1.0, on_share)
        family.solve_ahead(((self.penalised(one), lambdas) for one in trainings()), self.l1_ratio, on_share)
        if self.gamma < 1 and lambdas[0] > 0:
            family.refit_ahead(((one, one.fit(lambdas, self.l1_ratio)) for one in trainings()), on_share)

    def knots(self, training: Training, solutions: Solutions) -> Iterator[Knot]:
        if self.gamma < 1:
            solutions = replace(self, gamma=1.0).fit(training, solutions.lambdas)
        return self.penalised(training).knots(solutions, self.l1_ratio)


@once
def adaptive_factors(training: Training) -> np.ndarray:
    """Each term's penalty over the strongest's. The first estimate is the lasso at the λ that AICc picks."""
    first = training.fit(_first_grid(training), 1.0)
    is_free = training.l1_weight == 0
    sizes = np.abs(first.coef) * training.l1_weight * training.lengths
    kept = np.count_nonzero(first.coef, axis=1)
    scores = criterion("aicc", training, training.error(first), kept)
    # With no term at all there would be no path to show.
    size = sizes[np.where(sizes.any(axis=1), np.minimum(scores, 1e300), np.inf).argmin()]
    return np.divide(size.max(), size, out=np.where(is_free, 1.0, BARRED), where=size > 0)


@once
def _adapted(training: Training) -> Training:
    return training.reweighted(adaptive_factors(training))


@once
def _first_grid(training: Training) -> np.ndarray:
    return training.grid(1.0)[1::2]
