import pandas as pd

import regression_core as rc
from regression_core.progress import silent
from regression_core.reading.encodings import candidates_for
from regression_core.reading.file import read_bytes
from regression_core.reading.load import surveyed
from regression_core.reading.options import DETECT


def load_cells(file, options=DETECT):
    """A file's cells as `predict` writes them back."""
    return surveyed(read_bytes(file), options, candidates_for("en"), None, silent)[0].cells()


def csv(**columns):
    return pd.DataFrame(columns).to_csv(index=False).encode()


def least_squares(data, **choices):
    """The analysis of a file's bytes, or of a frame, on all its rows."""
    table = rc.load_table(data) if isinstance(data, bytes) else data
    return rc.analyse(table, **{"model": "ols", "family": "gaussian", "test_size": 0} | choices)


def codes(holder):
    return {notice.code for notice in holder.notices}


def slopes(analysis):
    return analysis.result.coefficients.set_index("term")["estimate"]
