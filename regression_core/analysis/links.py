"""Each row's linear predictor along a path: under the fit to all training rows, and as it was held out."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from regression_core.analysis.study import Study
from regression_core.design.design import Design
from regression_core.design.rows import Rows, encode
from regression_core.families.choice import AnyFamily, AnyTraining
from regression_core.families.family import Solutions
from regression_core.models.validation import Fold
from regression_core.parallel import in_parallel

# Of a taller table, a fixed sample is taken.
MOST_ROWS_ALONG_A_PATH = 50_000
MOST_ROWS_AT_ONE_LAMBDA = 2_000_000

Predictor = tuple[np.ndarray, np.ndarray, np.ndarray]  # the encoded columns in use, their slopes, intercepts


@dataclass(frozen=True)
class Links:
    target: np.ndarray
    weights: np.ndarray
    units: np.ndarray  # the same for the rows of a group
    blocks: np.ndarray  # (repeats, n)
    fitted: np.ndarray  # (L, n)
    held_out: np.ndarray  # (repeats, L, n), and NaN for a row that no fold holds out


def most_rows(lambdas: int) -> int:
    return MOST_ROWS_AT_ONE_LAMBDA if lambdas == 1 else MOST_ROWS_ALONG_A_PATH


def links_of(study: Study, lambdas: np.ndarray, repeats: int) -> Links:
    """At descending λs, for the first few repeats."""
    design, folds = study.design, [fold for fold in study.folds if fold.repeat < repeats]

    def solve(fold: Fold[AnyFamily] | None) -> Predictor:
        training = study.training if fold is None else fold.family.train(fold.times)
        return _predictor(training, study.path.method.fit(training, lambdas))

    study.solve_ahead(folds, lambdas)
    whole, *others = in_parallel(solve, [None, *folds], threads=study.family.threads)
    by_fold = {(fold.repeat, fold.held_out): one for fold, one in zip(folds, others, strict=True)}
    job = partial(_of_partition, design, whole, by_fold, repeats)
    parts = [part for found in study.source.map(job, design.columns) for part in found]
    return Links(*(np.concatenate(arrays, axis=-1) for arrays in zip(*parts, strict=True)))


def _predictor(training: AnyTraining, solutions: Solutions) -> Predictor:
    coef = training.preparation.encoded_coef(solutions.coef)
    used = np.flatnonzero(coef.any(axis=0))
    return used, coef[:, used], solutions.intercept[:, None]


def _of_partition(
    design: Design, whole: Predictor, by_fold: dict, repeats: int, frame: pd.DataFrame, partition: int
) -> list[tuple[np.ndarray, ...]]:
    def of(rows: Rows) -> tuple[np.ndarray, ...]:
        columns, placement = rows.encoded.T, rows.placement
        blocks = np.array(
            [placement.block, *(design.split.redrawn(one, placement) for one in range(1, repeats))]
        )
        fitted = whole[1] @ columns[whole[0]] + whole[2]
        held_out = np.full((repeats, *fitted.shape), np.nan)
        for (repeat, block), (used, coef, intercept) in by_fold.items():
            members = np.flatnonzero(blocks[repeat] == block)
            held_out[repeat][:, members] = coef @ columns[np.ix_(used, members)] + intercept
        weights = np.ones(len(placement.block)) if rows.weights is None else rows.weights
        return rows.target.copy(), weights, placement.unit, blocks, fitted, held_out

    return list(map(of, encode(design, frame, partition, most_rows(len(whole[2])))))
