"""The bootstrap: how far the path moves, and how often each term is kept, when the rows are drawn again."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from regression_core.analysis.result import Analysis, Result
from regression_core.design.rows import TableRows
from regression_core.design.split import Placement
from regression_core.families.choice import AnyTraining
from regression_core.locales import Message
from regression_core.models.training import can_be_fitted
from regression_core.once import already, once
from regression_core.parallel import in_parallel
from regression_core.progress import Progress, silent

RESAMPLES = 200
MOST_TERMS_FULLY_RESAMPLED = 1000
MOST_CELLS_FULLY_REREAD = 200_000  # for a yes/no target, whose every fit reads the rows
FEWER_RESAMPLES = 50
# A larger table is dealt at random into this many bags of rows, and the bags are drawn instead.
BAGS = 200
MOST_CELLS_DRAWN_BY_ROW = 2_000_000
BAND = 0.9
STEADY_SHARE = 0.8  # A term that this share of resamples keep is called steady.
BANDED_TERMS = 12


@dataclass(frozen=True)
class Stability:
    """What resamples of the final rows give at L values of λ."""

    frequency: np.ndarray  # (L, p): the share of resamples that keep each term
    banded: np.ndarray  # the strongest terms, strongest first
    low: np.ndarray  # (L, banded): the ends of their middle `BAND`, per standard deviation
    high: np.ndarray


def resamples(analysis: Analysis) -> int:
    terms = len(analysis.final_training.varies)
    reads_many_cells = analysis.traits.rereads_rows and terms * analysis.final_rows > MOST_CELLS_FULLY_REREAD
    return FEWER_RESAMPLES if terms > MOST_TERMS_FULLY_RESAMPLED or reads_many_cells else RESAMPLES


@once
def bootstrap(analysis: Analysis, *, progress: Progress = silent) -> Stability:
    """Resamples the whole path."""
    return _resampled(analysis, analysis.path.lambdas, progress)


@once
def stability_at(result: Result, *, progress: Progress = silent) -> Stability:
    """Resamples at exactly the result's λ, unless the whole path's resamples already include it."""
    whole, at = already(bootstrap, result.analysis), result.analysis.path.lambdas == result.lambda_
    if whole is not None and at.any():
        return Stability(whole.frequency[at], whole.banded, whole.low[at], whole.high[at])
    return _resampled(result.analysis, np.array([result.lambda_]), progress)


def _resampled(analysis: Analysis, lambdas: np.ndarray, progress: Progress) -> Stability:
    """Whole groups are drawn where the split is by group. The terms stay those of the final model."""
    design, final = analysis.design, analysis.final_training
    banded = np.argsort(-analysis.final_strength, kind="stable")[:BANDED_TERMS]
    is_small = design.split.count * design.width <= MOST_CELLS_DRAWN_BY_ROW
    by_row = is_small or design.width > 300 or design.sparsity is not None
    bags = design.split.units if by_row else min(BAGS, design.split.units)
    rows = TableRows(analysis.source, design, bags + 1, partial(_bag_of, bags, analysis.final_times))
    family = analysis.family.of(rows, analysis.family.objective, as_rows=by_row)
    occupied = np.flatnonzero(family.linear.blocks.counts[:bags])

    def drawn(index: int) -> AnyTraining:
        """A resample of a yes/no target is drawn again until it has both outcomes."""
        generator = np.random.default_rng([analysis.settings.seed, index])
        while True:
            times = np.bincount(generator.choice(occupied, len(occupied)), minlength=bags + 1).astype(float)
            if can_be_fitted(family, times):
                return family.train(times, final.preparation)

    def resample(index: int) -> tuple[np.ndarray, np.ndarray]:
        coef = analysis.path.method.fit(drawn(index), lambdas).coef
        return coef != 0, coef[:, banded] * final.moments.deviation[banded]

    kept, curves = np.zeros((len(lambdas), len(final.varies)), np.int16), []
    jobs, on_share = range(resamples(analysis)), partial(progress, Message("compare.resampling"))
    analysis.path.method.solve_ahead(family, lambda: map(drawn, jobs), lambdas, on_share)
    for in_use, curve in in_parallel(resample, jobs, threads=family.threads, on_share=on_share):
        kept += in_use
        curves.append(curve)
    low, high = np.quantile(curves, [(1 - BAND) / 2, (1 + BAND) / 2], axis=0)
    return Stability(kept / len(jobs), banded, low, high)


def _bag_of(bags: int, final_times: np.ndarray, placement: Placement) -> np.ndarray:
    """Rows outside the final model go to one more bag, which is never drawn."""
    return np.where(final_times[placement.block] > 0, placement.unit % bags, bags)
