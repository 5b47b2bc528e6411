"""A file of new rows, scored: every row comes back in order, with its cells as they were."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from regression_core.analysis.model import Model
from regression_core.locales import Message, Translator
from regression_core.notices import Importance, Notice
from regression_core.reading import Detected, File, ReadOptions, load_cells, load_table
from regression_core.reading.conform import read_like
from regression_core.reading.options import DETECT

FLAGS = ("outside_range", "unseen_level", "filled")


@dataclass(frozen=True)
class Scored:
    """A file of new rows with their predictions, as `score_file` gives it.

    Attributes
    ----------
    predictions : DataFrame
        As `Model.predict` gives them.
    cells : DataFrame
        The file's rows, with each cell as it was written.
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
    detected: Detected

    def table(self, t: Translator) -> pd.DataFrame:
        """The input with four columns added. A column of its own is never replaced."""
        combination = self.predictions[list(FLAGS)].to_numpy() @ (1 << np.arange(len(FLAGS)))
        notes = [
            "; ".join(t(f"predict.flag_{flag}") for bit, flag in enumerate(FLAGS) if code >> bit & 1)
            for code in range(1 << len(FLAGS))
        ]
        added = {
            "prediction": self.predictions["prediction"],
            "prediction_lower": self.predictions["lower"],
            "prediction_upper": self.predictions["upper"],
            "prediction_note": np.array(notes, object)[combination],
        }
        suffix, copy = "", 1
        while any(f"{name}{suffix}" in self.cells for name in added):
            copy += 1
            suffix = f"_{copy}"
        return pd.concat([self.cells, pd.DataFrame(added).add_suffix(suffix)], axis=1)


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
    habits = model.reading
    options = replace(
        options,
        missing=(*options.missing, *habits.missing),
        keep_markers=(*options.keep_markers, *habits.keep_markers),
        keep_codes=options.keep_codes or habits.keep_codes,
    )
    levels = {level for name in model.kinds for level in model.levels(name)}
    table, typed = read_like(partial(load_table, file), options, model.kinds, levels, habits.day_first)
    predictions = model.predict(table.frame, level)
    notices = [
        Notice(Message(f"predict.rows_{flag}", count=count), Importance.WARNING)
        for flag in FLAGS
        if (count := int(predictions[flag].sum()))
    ]
    present = {name.casefold() for name in table.frame.columns}
    if absent := [name for name in model.kinds if name.casefold() not in present]:
        notices.append(Notice(Message("predict.absent_but_unused", names=absent), Importance.DETAIL))
    return Scored(load_cells(file, typed), predictions, [*notices, *table.notices], table.detected)
