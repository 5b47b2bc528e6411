"""Streamlit reads labels, captions and messages as Markdown. This keeps users' text as text there."""

import re

# A word joiner after these breaks what escaping leaves: links, e-mail addresses, emoji codes and arrows.
_JOINED = re.compile(r"([:@<>-]|www)(?=\S)", re.IGNORECASE)
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def plain(text: str) -> str:
    """Markdown that shows exactly `text`, on one line."""
    joined = _JOINED.sub(_join_if_needed, " ".join(text.split()))
    return _PUNCTUATION.sub(r"\\\g<0>", joined)


def _join_if_needed(match: re.Match[str]) -> str:
    following = match.string[match.end()]
    is_harmless = match[0] in "<>-" and following not in "<>-="
    return match[0] if is_harmless else f"{match[0]}\u2060"
