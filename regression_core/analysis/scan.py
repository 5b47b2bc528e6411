"""Passes over the encoded rows: to summarise them by block, or to collect some of them."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from regression_core.design.design import Design, Roles, Rows
from regression_core.design.source import Report, Source, unreported
from regression_core.design.split import Placement
from regression_core.errors import InputError
from regression_core.limits import FEWEST_ROWS, MAX_CELLS
from regression_core.models.blocks import (
    Blocks,
    BySummary,
    RowBlocks,
    SummarisedBlocks,
    is_tall,
    merge_all_blocks,
    merge_blocks,
    summarise_blocks,
)
from regression_core.solvers.problem import Objective

Labeller = Callable[[Placement], np.ndarray]


class _UnflaggedBlanks(Exception):
    """Some value columns, `args[0]`, hold blanks that the first rows gave no sign of."""


def fold_blocks(source: Source, design: Design, roles: Roles, report: Report) -> tuple[Design, Blocks]:
    """The rows by fold, and the design, which has learnt of any further columns with blanks."""
    try:
        return design, gather(source, design, _block_of, design.split.test_block + 1, report)
    except _UnflaggedBlanks as found:
        design = design.with_blanks_in(found.args[0], roles.judged)
        return design, gather(source, design, _block_of, design.split.test_block + 1, report)


def gather(source: Source, design: Design, label: Labeller, size: int, report: Report = unreported) -> Blocks:
    """All used rows in `size` blocks: as summaries if they are tall, else as they are."""
    count, objective = design.split.count, _objective(design)
    # Several partitions' summaries are in memory at once.
    if is_tall(count, design.width, size) and 8 * size * design.width**2 <= MAX_CELLS:

        def scan(factored: bool) -> BySummary:
            job = partial(_summarise, design, label, factored)
            found = source.reduce(job, _merge_quietly, design.columns, unreported if factored else report)
            _require_finite(design, np.array([summary.squares() for summary in found.values()]))
            return found

        return SummarisedBlocks(scan, size, objective, design.learner)
    return gather_rows(source, design, label, size, report)


def gather_rows(
    source: Source, design: Design, label: Labeller, size: int, report: Report = unreported
) -> Blocks:
    count, objective = design.split.count, _objective(design)
    if count * design.width > MAX_CELLS:
        raise InputError("design.too_many_cells", rows=count, terms=design.encoder.width, limit=MAX_CELLS)
    rows = collect(source, design, report=report)
    _require_finite(design, np.einsum("ij,ij->j", rows.encoded, rows.encoded))
    return RowBlocks(rows.encoded, rows.weights, label(rows.placement), size, objective, design.learner)


def collect(source: Source, design: Design, limit: int | None = None, report: Report = unreported) -> Rows:
    """All used rows in the table's order, or a fixed random sample of at most `limit`."""
    job = partial(_encode, design, limit)
    parts = [rows for partition in source.map(job, design.columns, report) for rows in partition]
    if len(parts) == 1:
        return parts[0]
    if not parts:
        raise InputError("fit.too_few_rows", count=0, fewest=FEWEST_ROWS)
    placements = zip(*(vars(part.placement).values() for part in parts), strict=True)
    weights = [part.weights for part in parts if part.weights is not None]
    return Rows(
        np.vstack([part.encoded for part in parts]),
        np.concatenate(weights) if weights else None,
        Placement(*map(np.concatenate, placements)),
    )


def _block_of(placement: Placement) -> np.ndarray:
    return placement.block


def _encode(design: Design, limit: int | None, frame: pd.DataFrame, partition: int) -> list[Rows]:
    return list(design.slices(frame, partition, limit))


def _summarise(
    design: Design, label: Labeller, factored: bool, frame: pd.DataFrame, partition: int
) -> BySummary:
    def of(rows: Rows) -> BySummary:
        # Sorted in one go: picking out each block's rows would read every column once for each block.
        labels = label(rows.placement).astype(np.int16)
        order = np.argsort(labels, kind="stable")
        ordered = rows.encoded.T.take(order, axis=1, mode="clip").T
        weights = None if rows.weights is None else rows.weights[order]
        return summarise_blocks(lambda run: ordered[run[0] : run[-1] + 1], weights, labels[order], factored)

    with np.errstate(invalid="ignore", over="ignore"):
        return merge_all_blocks(map(of, design.slices(frame, partition)))


def _merge_quietly(left: BySummary, right: BySummary) -> BySummary:
    with np.errstate(invalid="ignore", over="ignore"):
        return merge_blocks(left, right)


def _require_finite(design: Design, squares: np.ndarray) -> None:
    """A blank or an infinity anywhere in a column shows in its sum of squares, at no cost to clean data."""
    faulty = np.flatnonzero(~np.isfinite(squares.reshape(-1, design.width)).all(axis=0))
    if len(faulty) == 0:
        return
    values = faulty[faulty < design.encoder.width]
    unflagged = np.setdiff1d(values, design.learner.flagged)
    if len(unflagged):
        raise _UnflaggedBlanks(unflagged)
    name = (
        design.encoder.groups[design.encoder.group_of(values)[0]][0].column if len(values) else design.target
    )
    raise InputError("design.infinite", name=name)


def _objective(design: Design) -> Objective:
    settings, encoder = design.settings, design.encoder
    factor: np.ndarray | float = 1.0
    if settings.unpenalised:
        free = [all(factor.column in settings.unpenalised for factor in group) for group in encoder.groups]
        factor = np.repeat(np.where(free, 0.0, 1.0), np.diff(encoder.starts))
    return Objective(settings.standardize, settings.intercept, factor, settings.positive)
