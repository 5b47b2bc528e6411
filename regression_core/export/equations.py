"""The report's equations, as MathML. A browser shows that as it is, and `word_math.py` converts it."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element as Math

import numpy as np

from regression_core.analysis.result import Analysis
from regression_core.export.document import Equation
from regression_core.export.typesetting import SCIENTIFIC, legible, precisely
from regression_core.figures.explore.summary import MOST_TERMS_IN_EQUATION
from regression_core.figures.names import shorten_apart
from regression_core.locales import Translator

LONGEST_NAME = 36  # With its coefficient, such a name still fits on a line.


def objective(analysis: Analysis) -> Equation:
    """What the fit minimises."""
    is_logistic = analysis.roles.outcome is not None
    loss = _node("mi", "D") if is_logistic else _node("mtext", "RSS")
    if not analysis.has_lambda:
        return Equation("objective", [_row(loss, "=", _deviance() if is_logistic else _squares())])
    coefficient, half = _node("msub", "b", "j"), _node("mfrac", "1", "2")
    size, square = _fenced("|", coefficient, "|"), _node("msubsup", "b", "j", "2")
    penalties = {
        "ridge": _row(_node("mfrac", "λ", "2"), _sum("j", square)),
        "adaptive-lasso": _row("λ", _sum("j", _node("msub", "w", "j"), size)),
        "elastic-net": _row(
            "λ",
            _sum("j", _fenced("[", _row("ρ", size, "+", half, _one_minus("ρ"), square), "]")),
        ),
    }
    penalty = penalties.get(analysis.settings.model, _row("λ", _sum("j", size)))
    return Equation("objective", [_row(_node("mfrac", loss, _row("2", "n")), "+", penalty)])


def fitted_equation(
    name: str, left: Math, estimates: np.ndarray, strength: np.ndarray, terms: Sequence[str], t: Translator
) -> Equation:
    """`estimates` start with the intercept. A long equation keeps its strongest terms, in column order."""
    intercept, *coef = estimates.tolist()
    used = np.flatnonzero(coef)
    shown = np.sort(used[np.argsort(-np.abs(strength[used]), kind="stable")[:MOST_TERMS_IN_EQUATION]])
    names = shorten_apart([legible(terms[index]) for index in shown], LONGEST_NAME)
    pieces = [_row(left, "=")]
    if intercept or not len(used):
        pieces.append(_signed(intercept, is_first=True))
    for index, term in zip(shown.tolist(), names, strict=True):
        # Brackets keep a name such as `district=north` from being read as part of the equation.
        text = _node("mtext", term if re.fullmatch(r"(?!\d)[\w.]+", term) else f"({term})")
        pieces.append(_row(_signed(coef[index], is_first=len(pieces) == 1), "⋅", text))
    if len(used) > len(shown):
        rest = t("report.more_terms", count=len(used) - len(shown))
        pieces.append(_row("+", _node("mtext", rest)))
    return Equation(name, pieces)


def prediction(analysis: Analysis) -> Math:
    """The left side of a fitted equation."""
    if analysis.roles.outcome is None:
        return _hat("y")
    return _row(_node("mtext", "ln"), _node("mfrac", "p", _row("1", "−", "p")))


def standardised_prediction() -> Math:
    return _node("msup", _hat("y"), _node("mtext", "*"))


def _signed(value: float, is_first: bool) -> Math:
    operator = _node("mo", "−" if value < 0 else "+", form="prefix" if is_first else "infix")
    sign, text = [operator] if value < 0 or not is_first else [], precisely(abs(value))
    if parts := SCIENTIFIC.fullmatch(text):
        power = _node("msup", "10", _node("mn", parts["power"]))
        return _row(*sign, _node("mn", parts["digits"]), "×", power)
    return _row(*sign, _node("mn", text))


def _squares() -> Math:
    miss = _fenced("(", _row(_node("msub", "y", "i"), "−", _node("msub", _hat("y"), "i")), ")")
    return _sum("i", _node("msup", miss, "2"))


def _deviance() -> Math:
    outcome, chance, log = _node("msub", "y", "i"), _node("msub", "p", "i"), _node("mtext", "\u2009ln\u2009")
    both = _row(outcome, log, chance, "+", _one_minus(outcome), log, _one_minus(chance))
    return _row("−", "2", _sum("i", _fenced("[", both, "]")))


def _one_minus(part: Math | str) -> Math:
    return _fenced("(", _row("1", "−", part), ")")


def _hat(letter: str) -> Math:
    return _node("mover", letter, "^", accent="true")


def _sum(index: str, *parts: Math) -> Math:
    return _node("mrow", _node("munder", "∑", index), _row(*parts), **{"class": "sum"})


def _fenced(opening: str, inside: Math, closing: str) -> Math:
    return _node("mrow", opening, inside, closing, **{"class": "fenced"})


def _row(*parts: Math | str) -> Math:
    return _node("mrow", *parts)


def _node(tag: str, *parts: Math | str, **attributes: str) -> Math:
    """Within a larger part, a string is a variable, a whole number or an operator, as it looks."""
    node = Math(tag, attributes)
    if tag in ("mi", "mn", "mo", "mtext"):
        node.text = "".join(map(str, parts))
        return node
    for part in parts:
        if isinstance(part, str):
            part = _node("mi" if part.isalpha() else "mn" if part.isdigit() else "mo", part)
        node.append(part)
    return node
