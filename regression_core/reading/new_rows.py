"""New rows, from a file or a DataFrame, given the meanings that a recipe has already settled."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from regression_core.errors import InputError
from regression_core.progress import silent
from regression_core.reading.assemble import Grid
from regression_core.reading.cells import MARKERS
from regression_core.reading.codes import codes_behind
from regression_core.reading.encodings import OTHERS, candidates_for
from regression_core.reading.file import File, file_name, read_bytes
from regression_core.reading.frames import table_from_frame
from regression_core.reading.levels import categorical, levels_of, match_levels
from regression_core.reading.load import read_grid, surveyed
from regression_core.reading.notices import about_recipe
from regression_core.reading.options import DETECT, ReadOptions
from regression_core.reading.provenance import provenance_of
from regression_core.reading.recipe import ColumnRecipe, Recipe
from regression_core.reading.replay import missing_numbers
from regression_core.reading.settle import matching_names, settle_like
from regression_core.reading.table import Table
from regression_core.reading.version_1 import codes_as_version_1


def load_like(file: File, like: Recipe, options: ReadOptions = DETECT) -> tuple[Table, Grid]:
    """Those of the recipe's columns that the file has, under the recipe's names, and its whole grid."""
    options = replace(options, missing=(*like.missing, *options.missing))
    words = "".join(word for name, column in like.columns.items() for word in (name, *column.levels))
    encodings = candidates_for("zh" if re.search("[一-鿿]", words) else "en", like.encoding)
    grid, survey = surveyed(read_bytes(file), options, encodings, like, silent)
    recipe = settle_like(survey, options, like)
    table = read_grid(
        grid, recipe, codes_as_version_1 if like.finds_codes and not options.keep_codes else None
    )
    notices = (*table.notices, *about_recipe(recipe, survey, options, like))
    frame = table.frame.rename(columns=matching_names(survey.columns, like.columns))
    return replace(table, frame=frame, name=file_name(file), notices=notices), grid


def frame_like(frame: pd.DataFrame, like: Recipe) -> pd.DataFrame:
    """Those of the recipe's columns that a DataFrame has, typed and spelt as the recipe says."""
    names = matching_names(list(map(str, frame.columns.tolist())), like.columns)
    zones = {name: like.columns[known].zone for name, known in names.items()}
    frame = table_from_frame(_without_own_guesses(frame, like), zones=zones).frame
    frame = frame.rename(columns=matching_names(frame.columns.tolist(), like.columns))
    kinds, missing = dict(zip(frame.columns.tolist(), frame.dtypes, strict=True)), missing_numbers(like)
    present = [name for name in like.columns if name in kinds]
    with_blanks = set(frame.columns[frame.isna().any()])
    changed = {
        name: _column_like(frame[name], like.columns[name], like, missing)
        for name in present
        if not (like.columns[name].is_plain and kinds[name].kind == "f")
        or missing
        or like.columns[name].codes
        or name in with_blanks
    }
    return frame.reindex(columns=[*present, *like.mark_columns]).assign(**changed)


def _column_like(values: pd.Series, column: ColumnRecipe, like: Recipe, missing: list[float]) -> pd.Series:
    if values.dtype.kind == "f":
        # Whether a number is a code is the recipe's to say, whatever was guessed when this frame was read.
        values = values.fillna(pd.Series(codes_behind(values.to_numpy()))) if not like.finds_codes else values
        values = values.mask(values.isin([*column.codes, *missing]))
    if column.kind == "text" or (column.levels and values.dtype.kind == "O"):
        rows, texts = levels_of(values)
        is_level = np.append(~texts.isin(like.missing), False)
        levels = match_levels(texts[is_level[:-1]].tolist(), column)
        return pd.Series(categorical(levels, is_level, rows))
    if values.dtype.kind == ("M" if column.kind == "date" else "f"):
        return values
    if values.notna().any():
        raise InputError(f"predict.not_a_{column.kind}", name=values.name, value=str(values.dropna().iloc[0]))
    return pd.Series(np.full(len(values), None, "datetime64[us]" if column.kind == "date" else float))


def _without_own_guesses(frame: pd.DataFrame, like: Recipe) -> pd.DataFrame:
    """A frame from `read_table` was read by guesses of its own. Where those differ, its file is read again.

    Cells that the user has changed since then stay as they are.
    """
    provenance = provenance_of(frame)
    if provenance is None:
        return frame
    if provenance.file is None:  # Pickling drops the file, and leaves only the scales to put right.
        own = provenance.recipe.columns
        scaled = [name for name in own.keys() & like.columns if own[name].scale != 1 or own[name].remarks]
        ratios = {name: own[name].scale / like.columns[name].scale for name in scaled}
        return frame.assign(
            **{name: frame[name] * by for name, by in ratios.items() if by != 1 and name in frame}
        )
    recipe, (data, options, original) = provenance.recipe, provenance.file
    names = matching_names([name for name in frame.columns if name in recipe.columns], like.columns)
    names = {name: known for name, known in names.items() if _differ(recipe, name, like, known)}
    if not names:
        return frame
    again, frame = load_like(data, like, options)[0].frame, frame.copy(deep=False)
    for name, known in names.items():
        rows = _first_rows(frame[name], original[name])
        for marked in like.columns[known].mark_columns:
            frame[marked] = np.where(rows < 0, np.nan, again[marked].to_numpy()[rows])
        values = again[known].iloc[rows].set_axis(frame.index)
        if (rows < 0).any():
            values = values.astype(object).mask(rows < 0, frame[name].astype(object)).infer_objects()
        frame[name] = values
    return frame


def _differ(own: Recipe, name: str, like: Recipe, known: str) -> bool:
    mine, theirs = (replace(one, levels=(), codes=()) for one in (own.columns[name], like.columns[known]))
    if mine.kind == theirs.kind == "text":
        is_guessed = own.encoding in OTHERS and own.encoding != like.encoding
        return not theirs.is_version_1 and (is_guessed or not MARKERS.isdisjoint(like.columns[known].levels))
    return mine != theirs or (None not in (own.decimal, like.decimal) and own.decimal != like.decimal)


def _first_rows(values: pd.Series, original: pd.Series) -> np.ndarray:
    """The row of the original that each value came from, or −1: by its index, or else by the value itself."""
    keys = pd.factorize(np.append(original.to_numpy(object), values.to_numpy(object)))[0]
    before, now, rows = keys[: len(original)], keys[len(original) :], original.index.get_indexer(values.index)
    first = np.full(keys.max() + 2, -1)
    first[before[::-1]] = np.arange(len(before))[::-1]
    first[-1] = -1  # A blank says nothing about where it came from.
    return np.where((rows >= 0) & (before[rows] == now), rows, first[now])
