"""Scripts that reproduce the final model in scikit-learn and glmnet, from the prepared data."""

import numpy as np
import pandas as pd

from regression_core.analysis.coefficients import estimates
from regression_core.analysis.result import Analysis, Result
from regression_core.design.rows import collect
from regression_core.errors import InputError
from regression_core.export.spreadsheet import csv_bytes, zip_bytes
from regression_core.export.templating import render
from regression_core.locales import Translator
from regression_core.matrix import as_dense
from regression_core.models.equivalents import equivalents, tied_terms
from regression_core.models.least_squares import dependent_terms

MOST_CELLS_PREPARED = 10_000_000


def require_exportable(analysis: Analysis) -> None:
    rows, columns = analysis.rows_used, analysis.design.width
    if rows * columns > MOST_CELLS_PREPARED:
        raise InputError("export.too_large", rows=rows, columns=columns, limit=MOST_CELLS_PREPARED)


def scripts_zip(result: Result, t: Translator) -> bytes:
    """The scripts hold numbers only. Every name comes from the CSV files, so none can become code."""
    analysis = result.analysis
    require_exportable(analysis)
    training, names, method = analysis.final_training, analysis.final_terms(t), analysis.path.method
    same, tied = equivalents(training, method, result.lambda_), tied_terms(training, method, result.lambda_)
    terms = pd.DataFrame(
        {
            t("heading.term"): [t("term.intercept"), *names],
            t("heading.estimate"): estimates(analysis, result.final),
            t("export.penalised"): np.append(0, same.factors),
            t("export.tied"): np.append(0, tied | same.barred),
        }
    )
    values = vars(same) | {"settings": analysis.settings, "has_ties": (tied | same.barred).any()}
    values["is_adaptive"] = method.is_adaptive and same.lambda_ > 0
    values["has_constant"] = (training.varies & (training.moments.deviation == 0)).any()
    values["has_infinite"] = np.isinf(terms.iloc[:, 1]).any()
    values["is_logistic"] = analysis.roles.outcome is not None
    values["scale"] = _scale(analysis, same.lambda_)
    notes = [t("export.readme"), t("export.readme_ties")] if tied.any() else [t("export.readme")]
    notes += [t("export.readme_adaptive")] if values["is_adaptive"] else []
    return zip_bytes(
        {
            "README.txt": "\n\n".join(notes).encode("utf-8-sig"),
            "reproduce.py": render(f"{analysis.traits.name}.py.jinja", **values),
            "reproduce.R": render(f"{analysis.traits.name}.R.jinja", **values),
            "prepared.csv": csv_bytes(_prepared(analysis, names, t)),
            "coefficients.csv": csv_bytes(terms),
        }
    )


def _prepared(analysis: Analysis, names: list[str], t: Translator) -> pd.DataFrame:
    """The final rows: the terms, the target and, if there are any, the weights."""
    rows = collect(analysis.source, analysis.design)
    final = analysis.final_times[rows.placement.block] > 0
    values = analysis.final_training.preparation.apply(as_dense(rows.encoded[final]))
    names = [*names, analysis.target_label(t)]
    if rows.weights is not None:
        values = np.column_stack([values, rows.weights[final]])
        names.append(str(analysis.settings.weights))
    return pd.DataFrame(values, columns=names)


def _scale(analysis: Analysis, lambda_: float) -> str:
    """What each column is divided by. Without a penalty, it only picks among equally good solutions."""
    settings = analysis.settings
    if lambda_ == 0 and (settings.unpenalised or not dependent_terms(analysis.final_training.linear).any()):
        return "deviation" if settings.intercept else "length"
    return "deviation" if settings.standardize else "none"
