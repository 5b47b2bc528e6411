"""The tables that describe the model: its coefficients, its errors and its rivals."""

import numpy as np
import pandas as pd

from regression_core.analysis.coefficients import coefficients_of
from regression_core.analysis.comparison import compare
from regression_core.analysis.findings import Findings
from regression_core.analysis.measures import OF_CHANCES, measured
from regression_core.analysis.result import Analysis
from regression_core.analysis.stability import resamples, stability_at
from regression_core.analysis.tables.table import ResultTable, by_term, rests_on
from regression_core.locales import Message, Translator
from regression_core.models.equivalents import equivalents
from regression_core.models.penalties import VARIANTS
from regression_core.once import once

MOST_KNOTS = 60
ENGLISH = Translator()


def coefficients(found: Findings, of_training: bool = False) -> ResultTable:
    """The intercept, then the strongest terms first. The index keeps the order of the table's columns."""
    analysis, result = found.analysis, found.result
    fit = result.fit if of_training else result.final
    frame = coefficients_of(analysis, fit, analysis.settings.intercept, of_training)
    frame = frame.iloc[np.lexsort([frame["estimate"] == 0, -frame["per_sd"].abs().fillna(np.inf)])]
    frame = frame.drop(columns="beta") if analysis.offers("odds_ratios") else frame
    notes = [rests_on(analysis.train_rows if of_training else analysis.final_rows), Message("table.scales")]
    if of_training:
        return ResultTable("training_coefficients", frame, notes, analysis.terms)
    return ResultTable("coefficients", frame, notes, analysis.final_terms)


def accuracy(found: Findings) -> ResultTable:
    measures = {name: vars(found.result.measure(name)) for name in found.analysis.traits.listed}
    names = (
        {"train": "train", "test": "test", "cv": "cv"}
        if found.analysis.test_rows
        else {"train": "train", "cv": "cv", "test": "new"}
    )
    frame = pd.DataFrame({"measured_on": [Message(f"table.on_{name}") for name in names.values()]})
    frame = frame.assign(**{name: [figures[part] for part in names] for name, figures in measures.items()})
    return ResultTable("accuracy", frame, [_errors_note(found.analysis)])


def summary(found: Findings) -> ResultTable:
    """The summary has no extremes or medians, since those are cells of the user's table."""
    analysis, training = found.analysis, found.analysis.textbook_training
    moments, rows = training.moments, analysis.final_rows
    columns = {
        "term": [analysis.target_label(ENGLISH), *analysis.final_terms(ENGLISH)],
        "mean": np.append(moments.target_mean, moments.mean),
        "deviation": np.append(moments.target_deviation, moments.deviation) * np.sqrt(rows / (rows - 1)),
        "correlation": np.append(np.nan, training.correlations),
    }
    filled = Message("table.summary_filled") if len(analysis.design.learner.flagged) else None
    weighted = Message("table.summary_weighted") if analysis.settings.weights else None
    return ResultTable(
        "summary", pd.DataFrame(columns), [rests_on(rows), filled, weighted], analysis.final_terms
    )


def path(found: Findings) -> ResultTable:
    analysis, path = found.analysis, found.analysis.path
    frame = by_term({"lambda": path.lambdas, "intercept": path.intercept}, path.coef, analysis.terms(ENGLISH))
    note = Message("table.path_note", count=analysis.train_rows)
    return ResultTable("path", frame, [note], analysis.terms, by_term=True)


def errors(found: Findings) -> ResultTable:
    analysis, validation = found.analysis, found.analysis.validation
    along, loss = analysis.errors_along(validation), analysis.traits.loss
    columns = {"lambda": analysis.path.lambdas, f"train_{loss}": along["train"], f"cv_{loss}": along["cv"]}
    columns |= {"std_error": validation.std_error} | (
        {f"test_{loss}": along["test"]} if "test" in along else {}
    )
    for name in (name for name in analysis.traits.charted if name in OF_CHANCES):
        columns |= {
            f"{rows}_{name}": one for rows, one in measured(analysis, validation, name).figures.items()
        }
    return ResultTable("errors", pd.DataFrame(columns), [_errors_note(analysis)])


def order(found: Findings) -> ResultTable:
    analysis, frame = found.analysis, _knots(found.analysis)
    cut = Message("table.order_is_cut", count=MOST_KNOTS) if len(frame) == MOST_KNOTS else None
    return ResultTable(
        "order", frame, [Message("table.order_note", count=analysis.train_rows), cut], analysis.terms
    )


def selection(found: Findings) -> ResultTable:
    analysis, final, frequency = found.analysis, found.result.final, stability_at(found.result).frequency[0]
    frame = pd.DataFrame({"term": final.names, "frequency": frequency, "estimate": final.coef})
    ever_kept = np.lexsort([-np.abs(final.per_sd), -frequency])[: np.count_nonzero(frequency)]
    note = Message("table.selection_note", resamples=resamples(analysis), count=analysis.final_rows)
    title = Message("table.selection", value=final.lambda_)
    return ResultTable("selection", frame.iloc[ever_kept], [note], analysis.final_terms, title)


def comparison(found: Findings) -> ResultTable:
    note = Message("table.comparison_note", count=found.analysis.train_rows, folds=len(found.analysis.folds))
    return ResultTable("comparison", compare(found.analysis).frame, [note])


def lambda_elsewhere(found: Findings) -> ResultTable:
    analysis, settings = found.analysis, found.analysis.settings
    same = equivalents(analysis.final_training, analysis.path.method, found.result.lambda_)
    lambda_, mix = same.lambda_, same.l1_ratio
    calls = {0.0: "Ridge(alpha={})", 1.0: "Lasso(alpha={})"}
    call = calls.get(mix, f"ElasticNet(alpha={{}}, l1_ratio={mix:.10g})")
    rows: list[tuple[str | Message, str, float]] = [("scikit-learn", call, lambda_ if mix else same.on_sums)]
    glmnet = f"glmnet(lambda = {{}}, alpha = {same.glmnet_alpha:.10g})"
    if analysis.roles.outcome:
        call, glmnet = (
            f"LogisticRegression(alpha={{}}, l1_ratio={mix:.10g})",
            f'{glmnet[:-1]}, family = "binomial")',
        )
        rows = [("scikit-learn", call, same.on_sums)]
    is_adaptive = analysis.path.method.is_adaptive and lambda_ > 0
    if is_adaptive:  # Only glmnet takes a penalty for each term.
        rows, glmnet = [], f"{glmnet[:-1]}, penalty.factor = factors, exclude = excluded)"
    rows.append(("R glmnet", glmnet, same.glmnet_lambda))
    if found.k_is_lambda and not settings.weights:
        rows.append(("R MASS", "lm.ridge(lambda = {})", same.on_sums))
    if found.k_is_lambda:
        rows.append((Message("table.textbook"), "K = {}", lambda_))
    if mix in (0, 1) and analysis.offers("ridge_trace") and not is_adaptive:
        rows.append(("RSS + k‖b‖₁" if mix else "RSS + k‖b‖²", "k = {}", same.on_sums * (1 + mix)))
    cells = [(tool, call.format(f"{value:.8g}"), value) for tool, call, value in rows]
    notes = [
        rests_on(analysis.final_rows),
        Message("table.standardise_first") if settings.standardize else None,
        Message("table.pass_options") if settings.weights or not analysis.is_textbook else None,
        Message(f"table.elsewhere_{settings.model}") if settings.model in VARIANTS else None,
        Message("table.tighten"),
        None if found.k_is_lambda or not analysis.offers("ridge_trace") else Message("table.no_textbook"),
    ]
    return ResultTable("lambda_elsewhere", pd.DataFrame(cells, columns=["tool", "call", "value"]), notes)


def _errors_note(analysis: Analysis) -> Message:
    return Message("table.accuracy_note", count=analysis.train_rows, name=analysis.target_label(ENGLISH))


@once
def _knots(analysis: Analysis) -> pd.DataFrame:
    """The first terms to enter and leave as λ falls, with the exact λ of each event."""
    names, kept, rows = analysis.terms(ENGLISH), np.count_nonzero(analysis.path.coef[0]), []
    for knot in analysis.path.knots(MOST_KNOTS):
        kept += 1 if knot.enters else -1
        rows.append(
            (names[knot.term], Message("table.enters" if knot.enters else "table.leaves"), knot.lambda_, kept)
        )
    return pd.DataFrame(rows, columns=["term", "event", "lambda", "terms_kept"])
