"""Bytes to text. No detector can tell old encodings apart from a few words, so its answer is only a guess."""

import codecs
import re
from contextlib import suppress

import chardet

from regression_core.errors import InputError

UNICODE = ("utf-8", "utf-8-sig", "utf-16")
OTHERS = ("gb18030", "windows-1252", "windows-1251", "windows-1250", "big5", "shift_jis", "euc-kr")
SAMPLE_BYTES = 2**17


def candidates_for(language: str, known: str | None = None) -> tuple[str, ...]:
    """`known` is the encoding of the file that a model was trained on, which its user evidently has."""
    if known in OTHERS:
        return (*UNICODE, str(known))
    return (*UNICODE, *OTHERS[: 1 if language == "zh" else 2])


def telling_lines(data: bytes) -> bytes:
    """The first lines that are not ASCII, wherever they are. Only those say anything about the encoding."""
    found, start = b"", 0
    while start < len(data) and len(found) < SAMPLE_BYTES:
        end = data.find(b"\n", start + SAMPLE_BYTES) + 1 or len(data)
        if not (piece := data[start:end]).isascii():
            found += b"".join(line for line in piece.splitlines(keepends=True) if not line.isascii())
        start = end
    return found


def detect_encoding(sample: bytes, candidates: tuple[str, ...]) -> str:
    guess = chardet.detect(sample, include_encodings=candidates, no_match_encoding=candidates[-1])
    encoding = guess["encoding"]
    if encoding is None:
        raise InputError("reading.not_text")
    return encoding.lower()


def as_utf8(data: bytes, encoding: str) -> bytes:
    try:
        # Decoding would only copy a file that is ASCII throughout.
        if codecs.lookup(encoding).name not in ("utf-8", "cp1252") or not data.isascii():
            data = data.decode(encoding).removeprefix("\ufeff").encode()
    except LookupError as error:
        raise InputError("reading.unknown_encoding", encoding=encoding) from error
    except UnicodeError as error:
        raise InputError("reading.wrong_encoding", encoding=encoding) from error
    return data


def first_words(sample: bytes, chosen: str) -> dict[str, list[str]]:
    """A few words that are not ASCII, in the chosen encoding and in each that reads them otherwise."""
    readings: dict[str, list[str]] = {}
    for encoding in (chosen, *OTHERS):
        with suppress(UnicodeError):
            cells = (cell.strip() for cell in re.split(r'[,;\t|"\r\n]', sample.decode(encoding)))
            words = list(dict.fromkeys(cell[:20] for cell in cells if not cell.isascii()))[:3]
            if words not in readings.values():
                readings[encoding] = words
    return readings
