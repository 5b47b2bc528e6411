"""The sections of a report: which a result can have, and which it has unless others are chosen."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Literal, get_args

from regression_core.errors import InputError

if TYPE_CHECKING:
    from regression_core.analysis.findings import Findings

SectionName = Literal[
    "finding", "data", "correlations", "methods", "results", "classification", "selection", "comparison",
    "collinearity", "ridge", "diagnostics", "elsewhere", "references",
]  # fmt: skip
SECTIONS: tuple[str, ...] = get_args(SectionName)


def offered_sections(found: Findings) -> list[str]:
    analysis = found.analysis
    applies = {
        "classification": analysis.offers("threshold"),
        "selection": analysis.selects,
        "ridge": analysis.offers("ridge_trace"),
        "elsewhere": analysis.has_lambda,
    }
    return [name for name in SECTIONS if applies.get(name, True)]


def usual_sections(found: Findings) -> list[str]:
    """A report is about its own model. Someone who has picked a K wants the ridge analysis too."""
    wanted = {
        "comparison": found.analysis.has_lambda,
        "ridge": found.analysis.only_shrinks or found.ridge_k is not None,
        "elsewhere": False,
    }
    return [name for name in offered_sections(found) if wanted.get(name, True)]


def checked_sections(found: Findings, names: Collection[str] | None) -> list[str]:
    """These sections, or else the usual ones, in the report's order."""
    if names is None:
        return usual_sections(found)
    offered = offered_sections(found)
    if lacking := [name for name in names if name not in offered]:
        raise InputError("report.section_is_lacking", name=lacking[0], allowed=", ".join(offered))
    if not _say_something(names):
        raise InputError("report.needs_a_section")
    return [name for name in offered if name in names]


def kept_sections(found: Findings, names: Collection[str] | None) -> list[str]:
    """The same for a choice that was made earlier, of which some may no longer apply."""
    kept = [name for name in offered_sections(found) if name in (names or ())]
    return kept if _say_something(kept) else usual_sections(found)


def _say_something(names: Collection[str]) -> bool:
    return any(name != "references" for name in names)
