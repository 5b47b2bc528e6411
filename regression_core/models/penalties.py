"""What each model's name stands for, and how settings become an objective."""

from dataclasses import dataclass

import numpy as np

from regression_core.design.design import Design
from regression_core.design.settings import Settings
from regression_core.models.method import GAMMAS, Method
from regression_core.solvers.problem import Objective


@dataclass(frozen=True)
class Penalty:
    fixed_mix: float | None  # glmnet's `alpha`, or None where the user sets it
    has_lambda: bool = True
    gammas: tuple[float, ...] = ()  # for cross-validation to choose from
    is_adaptive: bool = False

    @property
    def has_mix(self) -> bool:
        return self.fixed_mix is None

    @property
    def lambdas(self) -> np.ndarray | None:
        """Without a λ the path is the single point 0. With one, the grid is left to be found."""
        return None if self.has_lambda else np.zeros(1)

    def method(self, settings: Settings, target_unit: float) -> Method:
        """It has the ρ that gives the same fit whatever the target's units are."""
        mix = settings.mix if self.fixed_mix is None else self.fixed_mix
        l1_ratio = mix if mix in (0, 1) else mix * target_unit / (mix * target_unit + 1 - mix)
        return Method(l1_ratio, is_adaptive=self.is_adaptive)


PENALTIES = {
    "lasso": Penalty(1.0),
    "ridge": Penalty(0.0),
    "elastic-net": Penalty(None),
    "ols": Penalty(0.0, has_lambda=False),
    "relaxed-lasso": Penalty(1.0, gammas=GAMMAS),
    "adaptive-lasso": Penalty(1.0, is_adaptive=True),
}
VARIANTS = ("relaxed-lasso", "adaptive-lasso")
LASSOS = ("lasso", *VARIANTS)


def objective_of(design: Design) -> Objective:
    settings, encoder = design.settings, design.encoder
    factor: np.ndarray | float = 1.0
    if settings.unpenalised:
        free = [all(factor.column in settings.unpenalised for factor in group) for group in encoder.groups]
        factor = np.repeat(np.where(free, 0.0, 1.0), np.diff(encoder.starts))
    return Objective(settings.standardize, settings.intercept, factor, settings.positive)
