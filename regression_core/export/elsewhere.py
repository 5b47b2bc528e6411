"""This λ in other tools, and scripts that reproduce the final model there from the prepared data."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from regression_core.analysis.result import Analysis, Result, preparation_of
from regression_core.analysis.scan import collect
from regression_core.analysis.tables import ResultTable
from regression_core.errors import InputError
from regression_core.export.document import prose
from regression_core.export.spreadsheet import csv_bytes, zip_bytes
from regression_core.export.templating import render
from regression_core.locales import Translator
from regression_core.models.least_squares import dependent_terms

MOST_CELLS_PREPARED = 10_000_000
TIE = 1e-9  # of the target's spread


@dataclass(frozen=True)
class Equivalents:
    lambda_: float  # 0 also where no term is penalised
    l1_ratio: float
    on_sums: float  # the multiplier of the penalty when the loss is RSS itself
    glmnet_lambda: float
    glmnet_alpha: float


def equivalents(result: Result) -> Equivalents:
    problem, l1_ratio = result.analysis.final_training.problem, result.analysis.path.l1_ratio
    # glmnet scales the target before the L2 term applies, and rescales penalty factors to a mean of 1.
    stretch = l1_ratio + (1 - l1_ratio) * problem.total**0.5
    penalised = float(np.mean(problem.l1_weight > 0))
    lambda_ = result.lambda_ if penalised else 0.0
    return Equivalents(
        lambda_, l1_ratio, lambda_ * float(problem.weight), lambda_ * stretch * penalised, l1_ratio / stretch
    )


def is_textbook(analysis: Analysis) -> bool:
    """Whether every term is centred, standardised and penalised alike, as the ridge parameter K assumes."""
    settings = analysis.settings
    return settings.standardize and settings.intercept and not (settings.positive or settings.unpenalised)


def elsewhere_table(result: Result, t: Translator) -> ResultTable:
    analysis, same = result.analysis, equivalents(result)
    settings, lambda_, mix = analysis.settings, same.lambda_, same.l1_ratio
    if mix == 0:
        rows = [("scikit-learn", "Ridge(alpha={})", same.on_sums)]
    elif mix == 1:
        rows = [("scikit-learn", "Lasso(alpha={})", lambda_)]
    else:
        rows = [("scikit-learn", f"ElasticNet(alpha={{}}, l1_ratio={mix:.10g})", lambda_)]
    rows.append(("R glmnet", f"glmnet(lambda = {{}}, alpha = {same.glmnet_alpha:.10g})", same.glmnet_lambda))
    has_k = mix == 0 and is_textbook(analysis)
    if has_k and not settings.weights:
        rows.append(("R MASS", "lm.ridge(lambda = {})", same.on_sums))
    if has_k:
        rows.append((t("export.textbook"), "K = {}", lambda_))
    if mix in (0, 1):
        loss = "RSS + k‖b‖₁" if mix else "RSS + k‖b‖²"
        rows.append((loss, "k = {}", same.on_sums * (1 + mix)))
    frame = pd.DataFrame(
        [(tool, call.format(f"{value:.8g}"), value) for tool, call, value in rows],
        columns=[t("export.tool"), t("export.call"), t("export.value")],
    )
    notes = [t("table.rests_on", count=analysis.final_rows)]
    notes += [t("export.standardise_first")] * settings.standardize
    notes += [t("export.pass_options")] * (bool(settings.weights) or not is_textbook(analysis))
    notes += [t("export.tighten"), *[t("export.no_textbook")] * (not has_k)]
    return ResultTable("lambda_elsewhere", t("export.table_lambda_elsewhere"), frame, prose(notes, t))


def require_exportable(analysis: Analysis) -> None:
    rows, columns = analysis.rows_used, analysis.design.width
    if rows * columns > MOST_CELLS_PREPARED:
        raise InputError("export.too_large", rows=rows, columns=columns, limit=MOST_CELLS_PREPARED)


def scripts_zip(result: Result, t: Translator) -> bytes:
    """The scripts hold numbers only. Every name comes from the CSV files, so none can become code."""
    analysis = result.analysis
    require_exportable(analysis)
    problem, names, tied = analysis.final_training.problem, analysis.final_terms(t), _tied(result)
    terms = pd.DataFrame(
        {
            t("table.term"): [t("term.intercept"), *names],
            t("table.estimate"): np.append(result.final.intercept, result.final.coef),
            t("export.penalised"): np.append(0, problem.l1_weight > 0),
            t("export.tied"): np.append(0, tied),
        }
    )
    same = equivalents(result)
    values = vars(same) | {"settings": analysis.settings, "has_ties": tied.any()}
    values["has_constant"] = not analysis.settings.intercept and bool(
        (problem.varies & np.isclose(problem.scale, np.abs(problem.mean), rtol=1e-14, atol=0)).any()
    )
    values["scale"] = _scale(analysis, same.lambda_)
    notes = [t("export.readme"), *[t("export.readme_ties")] * bool(tied.any())]
    return zip_bytes(
        {
            "README.txt": "\n\n".join(notes).encode("utf-8-sig"),
            "reproduce.py": render("reproduce.py.jinja", **values),
            "reproduce.R": render("reproduce.R.jinja", **values),
            "prepared.csv": csv_bytes(_prepared(analysis, names, t)),
            "coefficients.csv": csv_bytes(terms),
        }
    )


def _prepared(analysis: Analysis, names: list[str], t: Translator) -> pd.DataFrame:
    """The final rows: the terms, the target and, if there are any, the weights."""
    rows = collect(analysis.source, analysis.design)
    final = analysis.final_blocks[rows.placement.block] > 0
    values = preparation_of(analysis.final_training).apply(rows.encoded[final])
    names = [*names, analysis.target_label(t)]
    if rows.weights is not None:
        values, names = (
            np.column_stack([values, rows.weights[final]]),
            [*names, str(analysis.settings.weights)],
        )
    return pd.DataFrame(values, columns=names)


def _tied(result: Result) -> np.ndarray:
    """Terms at zero that could stand in for kept ones at no cost. With them the solution is not unique."""
    analysis, solution = result.analysis, result.final.standardized
    problem, l1 = analysis.final_training.problem, result.lambda_ * analysis.path.l1_ratio
    if l1 == 0 and not analysis.settings.positive:
        return np.zeros(problem.terms, bool)
    pull = problem.gradient(solution)
    slack = l1 * problem.l1_weight - (pull if analysis.settings.positive else np.abs(pull))
    return problem.varies & (solution == 0) & (slack < TIE * problem.total**0.5) & solution.any()


def _scale(analysis: Analysis, lambda_: float) -> str:
    """What each column is divided by. Without a penalty, it only picks among equally good solutions."""
    settings = analysis.settings
    if lambda_ == 0 and (settings.unpenalised or not dependent_terms(analysis.final_training).any()):
        return "deviation" if settings.intercept else "length"
    return "deviation" if settings.standardize else "none"
