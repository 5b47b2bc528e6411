"""The seam for the loss: a family fits training rows at some λs, and scores held-out rows.

Paths and validation use nothing else of it. Coefficients cross the seam in their columns' own units.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from regression_core.progress import StepProgress
from regression_core.solvers.knots import Knot


@dataclass(frozen=True)
class Traits:
    """What pages and reports ask, in order to know what to show. Its words are in `locales/*/families/`."""

    name: str
    # These name measures of `analysis/measures.py`.
    loss: str
    score: str  # the headline, of which more is better
    typical: str  # the error that a sentence quotes
    charted: tuple[str, ...]
    listed: tuple[str, ...]
    offers: frozenset[str]  # the parts of the product that only some families have
    rereads_rows: bool = (
        False  # whether every fit costs passes over the rows, and not just over their summary
    )


@dataclass(frozen=True)
class Moments:
    """The weighted means and standard deviations (divisor n) of some rows' terms and target."""

    rows: int
    weight: float
    mean: np.ndarray
    deviation: np.ndarray
    target_mean: float
    target_deviation: float


@dataclass(frozen=True, eq=False)
class Solutions:
    """The fits of one set of rows at L descending λs."""

    lambdas: np.ndarray  # (L,)
    coef: np.ndarray  # (L, p)
    intercept: np.ndarray  # (L,)
    converged: np.ndarray  # (L,)


class Training(Protocol):
    """Some rows, prepared and scaled by what they alone show, and ready to be fitted at any λ."""

    family_name: str

    @property
    def moments(self) -> Moments: ...

    @property
    def varies(self) -> np.ndarray:
        """For each term, whether these rows let it have any effect."""

    @property
    def null_error(self) -> float:
        """The mean loss of the model without terms."""

    @property
    def negligible_error(self) -> float:
        """The grid is not extended past a fit with so small a loss."""

    @property
    def l1_weight(self) -> np.ndarray:
        """Each term's L1 penalty, for a coefficient that is multiplied by its `lengths`. A free one has 0."""

    @property
    def lengths(self) -> np.ndarray: ...

    def separating_terms(self) -> np.ndarray:
        """The terms that have no finite coefficient without a penalty."""

    def fit(self, lambdas: np.ndarray, l1_ratio: float, start: np.ndarray | None = None) -> Solutions:
        """Solves exactly at each λ. `start` is the coefficients at a somewhat larger one, if known."""

    def error(self, solutions: Solutions) -> np.ndarray:
        """The mean loss of each solution on these rows."""

    def grid(self, l1_ratio: float) -> np.ndarray:
        """Descending λs that run from in effect no terms to in effect no penalty."""

    def refit(self, solutions: Solutions) -> Solutions:
        """Each solution's terms, fitted without a penalty. Where no such fit is finite, it stays."""

    def reweighted(self, factors: np.ndarray) -> Training:
        """The same rows, with each term's L1 penalty multiplied by its factor."""

    def misfit(self, errors: np.ndarray) -> np.ndarray:
        """−2 times the log-likelihood of fits with these mean losses, up to a constant."""

    def knots(self, solutions: Solutions, l1_ratio: float) -> Iterator[Knot]:
        """The λs, within the range of the solutions, at which terms enter and leave."""

    def degrees_of_freedom(self, lambdas: np.ndarray) -> np.ndarray:
        """Ridge's effective number of terms at each λ, the intercept aside."""


class Family(Protocol):
    """A loss, with the rows that it is applied to. See `design/blocks.py` for blocks and `times`."""

    @property
    def block_weights(self) -> np.ndarray:
        """The total weight of each block's rows."""

    @property
    def threads(self) -> int:
        """How many fits should run at once."""

    def solve_ahead(
        self, wishes: Iterable[tuple[Any, np.ndarray]], l1_ratio: float, on_share: StepProgress
    ) -> None:
        """Is told of trainings and their coming λs, in case they are quicker to solve together."""

    def refit_ahead(self, wishes: Iterable[tuple[Any, Solutions]], on_share: StepProgress) -> None:
        """The same for `Training.refit`."""

    def train(self, times: np.ndarray) -> Training: ...

    def score(self, training: Any, block: int, solutions: Solutions) -> tuple[np.ndarray, float]:
        """The mean loss on a held-out block: of each of the training's solutions, and of no terms."""
