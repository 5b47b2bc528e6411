"""The step that arrays and tables share between reading their rows and solving: is there anything to fit?"""

import numpy as np

from regression_core.errors import InputError
from regression_core.families.gaussian import Gaussian, GaussianTraining
from regression_core.limits import FEWEST_ROWS


def checked_training(family: Gaussian, times: np.ndarray, target: str) -> GaussianTraining:
    rows = int(family.blocks.counts @ times)
    if rows < FEWEST_ROWS:
        raise InputError("fit.too_few_rows", count=rows, fewest=FEWEST_ROWS)
    training = family.train(times)
    if training.null_error == 0:
        raise InputError("fit.constant_target", name=target)
    if not training.varies.any():
        raise InputError("fit.nothing_varies")
    return training
