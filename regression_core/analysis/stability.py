"""The bootstrap: how far the path moves, and how often each term is kept, when the rows are drawn again."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from regression_core.analysis.result import Analysis, preparation_of
from regression_core.analysis.scan import gather, gather_rows
from regression_core.design.split import Placement
from regression_core.locales import Message
from regression_core.models.path import Path, solve_path
from regression_core.parallel import in_parallel
from regression_core.progress import Progress, silent

RESAMPLES = 200
FEWER_RESAMPLES = 50  # past this many terms:
MOST_TERMS_FULLY_RESAMPLED = 1000
# A larger table is dealt at random into this many bags of rows, and the bags are drawn instead.
BAGS = 200
MOST_CELLS_DRAWN_BY_ROW = 2_000_000
BAND = 0.9
BANDED_TERMS = 12


@dataclass(frozen=True)
class Stability:
    """On the final rows, at the λs of the analysis."""

    path: Path
    resamples: int
    frequency: np.ndarray  # (L, p)
    banded: np.ndarray  # the strongest terms, strongest first
    low: np.ndarray  # (L, banded)
    high: np.ndarray


def bootstrap(analysis: Analysis, progress: Progress = silent) -> Stability:
    """Whole groups are drawn where the split is by group. The terms stay those of the final model."""
    design, training, l1_ratio = analysis.design, analysis.final_training, analysis.path.l1_ratio
    path = solve_path(training, l1_ratio, analysis.path.lambdas)
    banded = np.argsort(-analysis.final_strength, kind="stable")[:BANDED_TERMS]
    by_row = design.split.count * design.width <= MOST_CELLS_DRAWN_BY_ROW or design.width > 300
    size = design.split.units if by_row else min(BAGS, design.split.units)
    label = partial(_bag_of, size, analysis.final_blocks)
    blocks = (gather_rows if by_row else gather)(analysis.source, design, label, size + 1)
    occupied = np.flatnonzero(blocks.counts[:size])

    def resample(index: int) -> tuple[np.ndarray, np.ndarray]:
        drawn = np.random.default_rng([analysis.settings.seed, index]).choice(occupied, len(occupied))
        again = blocks.train(np.bincount(drawn, minlength=size + 1).astype(float), preparation_of(training))
        solutions, _ = again.solver.solve(path.lambdas, l1_ratio)
        return solutions != 0, solutions[:, banded] * (again.problem.inverse_scale * training.problem.scale)[
            banded
        ]

    count = RESAMPLES if training.problem.terms <= MOST_TERMS_FULLY_RESAMPLED else FEWER_RESAMPLES
    step, kept, curves = Message("compare.resampling"), np.zeros(path.standardized.shape, np.int16), []
    report = partial(progress, step)
    for in_use, curve in in_parallel(resample, range(count), threads=blocks.is_worth_threads, report=report):
        kept += in_use
        curves.append(curve)
    low, high = np.quantile(curves, [(1 - BAND) / 2, (1 + BAND) / 2], axis=0)
    return Stability(path, count, kept / count, banded, low, high)


def _bag_of(size: int, final_blocks: np.ndarray, placement: Placement) -> np.ndarray:
    """Rows outside the final model go to a last bag, which is never drawn."""
    return np.where(final_blocks[placement.block] > 0, placement.unit % size, size)
