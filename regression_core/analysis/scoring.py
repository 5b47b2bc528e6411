"""A file of new rows, scored: every row comes back in order, with its cells as they were."""

from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np
import pandas as pd

from regression_core.analysis.accuracy import Accuracy, ChanceAccuracy, accuracy_of, chance_accuracy_of
from regression_core.analysis.model import Model
from regression_core.locales import Message, Translator
from regression_core.notices import Importance, Notice
from regression_core.reading import File, ReadOptions, Table
from regression_core.reading.new_rows import frame_like, load_like
from regression_core.reading.options import DETECT
from regression_core.reading.recipe import ColumnRecipe, Recipe

FLAGS = ("outside_range", "unseen_level", "filled")
_ADDED = {
    "prediction": "prediction",
    "lower": "prediction_lower",
    "upper": "prediction_upper",
    "predicted": "prediction_class",
}
# A fix that would change what a column means is no use here, since the model has settled that.
_SETTLED = {"text_columns", "number_columns", "keep_codes", "keep_markers", "keep_spellings"}


@dataclass(frozen=True)
class Scored:
    """A file of new rows with their predictions, as `score_file` gives it.

    Attributes
    ----------
    predictions : DataFrame
        As `Model.predict` gives them.
    cells : DataFrame
        The file's rows, with each cell as it was written.
    accuracy : Accuracy or None
        If the file has the target: `rmse`, `mae`, `r_squared`, `bias` and the intervals' `coverage`.
        For a yes/no target: `auc`, `deviance`, `brier`, `sensitivity` and `specificity`.
    notices : list of Notice

    Examples
    --------
    >>> model = rc.analyse(pd.DataFrame({"x": [1, 2, 4, 7], "y": [2, 5, 8, 15]})).result.model
    >>> rc.score_file(model, b"x\\n3.0\\n").cells["x"].tolist()
    ['3.0']
    """

    cells: pd.DataFrame
    predictions: pd.DataFrame
    notices: list[Notice]
    source: Table = field(repr=False)  # the model's columns, as they were read
    accuracy: Accuracy | ChanceAccuracy | None = None
    unseen: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)  # by row and category
    farthest: pd.Series | None = field(default=None, repr=False)  # see `Model.flagged`

    def table(self, t: Translator) -> pd.DataFrame:
        """The input with the predictions added. A column of its own is never replaced."""
        added = {
            heading: self.predictions[name] for name, heading in _ADDED.items() if name in self.predictions
        }
        added["prediction_note"] = self._notes(t)
        if "mean" in self.predictions:
            added["prediction_mean"] = self.predictions["mean"]
        for name, units in self.source.strange_units.items():
            told = units.map(
                {unit: t("predict.flag_strange_unit", name=name, unit=unit) for unit in units.unique()}
            )
            so_far = added["prediction_note"][units.index]
            added["prediction_note"][units.index] = np.where(so_far == "", told, told + "; " + so_far)
        suffix, copy = "", 1
        while any(f"{name}{suffix}" in self.cells for name in added):
            copy += 1
            suffix = f"_{copy}"
        return pd.concat([self.cells, pd.DataFrame(added).add_suffix(suffix)], axis=1)

    def _notes(self, t: Translator) -> np.ndarray:
        """Each combination of flags and columns is put into words only once."""
        parts = [self.farthest, self.predictions[list(FLAGS)], self.unseen]
        marks = pd.concat(parts, axis=1, ignore_index=True)
        notes = np.full(len(marks), "", object)
        for (farthest, *is_marked), rows in marks.groupby(marks.columns.tolist()).indices.items():
            names = list(compress(self.unseen.columns, is_marked[len(FLAGS) :]))
            notes[rows] = "; ".join(
                t(f"predict.flag_{flag}", names=names, name=farthest) for flag in compress(FLAGS, is_marked)
            )
        return notes


def warnings_about(predictions: pd.DataFrame, unseen: pd.DataFrame) -> list[Message]:
    """How many rows have each flag, and in which columns. `predictions` are from `Model.flagged`."""
    names = unseen.columns[unseen.any()].tolist()
    beyond = predictions["farthest"][predictions["outside_range"]].unique().tolist()
    return [
        Message(f"predict.rows_{flag}", count=count, names=names, beyond=beyond)
        for flag in FLAGS
        if (count := int(predictions[flag].sum()))
    ]


def score_file(model: Model, file: File, options: ReadOptions = DETECT, level: int = 95) -> Scored:
    """Predict the rows of a file, reading it as the model's training file was read.

    Parameters
    ----------
    model : Model
    file : path, bytes or binary file
    options : ReadOptions, optional
    level : int, default 95
        The intervals' coverage in per cent, from 50 to 99.

    Returns
    -------
    Scored

    Examples
    --------
    >>> model = rc.analyse(pd.DataFrame({"x": [1, 2, 4, 7], "y": [2, 5, 8, 15]}), model="ols").result.model
    >>> rc.score_file(model, b"x\\n3\\n").predictions["prediction"].round(1).tolist()
    [6.5]
    """
    target = {model.target: model.target_recipe or ColumnRecipe(is_version_1=True)}
    table, grid = load_like(file, replace(model.recipe, columns=model.recipe.columns | target), options)
    predictions = model.flagged(table.frame, level)
    unseen = model.unseen_levels(model.conformed(table.frame)).set_axis(predictions.index)
    notices = [Notice(message, Importance.WARNING) for message in warnings_about(predictions, unseen)]
    if model.log_target:
        notices.append(
            Notice(Message("predict.medians" if model.smearing is None else "predict.medians_and_means"))
        )
    if absent := [name for name in model.recipe.columns if name not in table.frame]:
        notices.append(Notice(Message("predict.absent_but_unused", names=absent), Importance.DETAIL))
    notices += [
        replace(one, fix=None) if one.fix and _SETTLED & one.fix.changes.keys() else one
        for one in table.notices
    ]
    accuracy: Accuracy | ChanceAccuracy | None = None
    if model.target in table.frame and model.outcome is not None:
        spelt = frame_like(table.frame[[model.target]], Recipe(columns=target))[model.target]
        observed = pd.Series(model.outcome.indicator(spelt), table.frame.index)
        accuracy = chance_accuracy_of(predictions["prediction"], observed, model.threshold)
    elif model.target in table.frame:
        accuracy = accuracy_of(predictions, table.frame[model.target], level)
    farthest = predictions.pop("farthest")
    return Scored(grid.cells(), predictions, notices, table, accuracy, unseen, farthest)
