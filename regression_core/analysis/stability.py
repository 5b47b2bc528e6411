"""The bootstrap: how far the path moves, and how often each term is kept, when the rows are drawn again."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from regression_core.analysis.result import Analysis, Result
from regression_core.design.rows import TableRows
from regression_core.design.split import Placement
from regression_core.families.gaussian import Gaussian
from regression_core.locales import Message
from regression_core.once import already, once
from regression_core.parallel import in_parallel
from regression_core.progress import Progress, silent

RESAMPLES = 200
MOST_TERMS_FULLY_RESAMPLED = 1000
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
    return RESAMPLES if len(analysis.final_training.varies) <= MOST_TERMS_FULLY_RESAMPLED else FEWER_RESAMPLES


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
    by_row = design.split.count * design.width <= MOST_CELLS_DRAWN_BY_ROW or design.width > 300
    bags = design.split.units if by_row else min(BAGS, design.split.units)
    rows = TableRows(analysis.source, design, bags + 1, partial(_bag_of, bags, analysis.final_times))
    family = Gaussian.of(rows, analysis.family.objective, as_rows=by_row or rows.outgrow_summaries)
    occupied = np.flatnonzero(family.blocks.counts[:bags])

    def resample(index: int) -> tuple[np.ndarray, np.ndarray]:
        drawn = np.random.default_rng([analysis.settings.seed, index]).choice(occupied, len(occupied))
        training = family.train(np.bincount(drawn, minlength=bags + 1).astype(float), final.preparation)
        coef = training.fit(lambdas, analysis.path.l1_ratio).coef
        return coef != 0, coef[:, banded] * final.moments.deviation[banded]

    kept, curves = np.zeros((len(lambdas), len(final.varies)), np.int16), []
    jobs, on_share = range(resamples(analysis)), partial(progress, Message("compare.resampling"))
    for in_use, curve in in_parallel(resample, jobs, threads=family.is_worth_threads, on_share=on_share):
        kept += in_use
        curves.append(curve)
    low, high = np.quantile(curves, [(1 - BAND) / 2, (1 + BAND) / 2], axis=0)
    return Stability(kept / len(jobs), banded, low, high)


def _bag_of(bags: int, final_times: np.ndarray, placement: Placement) -> np.ndarray:
    """Rows outside the final model go to one more bag, which is never drawn."""
    return np.where(final_times[placement.block] > 0, placement.unit % bags, bags)
