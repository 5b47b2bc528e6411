"""The bytes of a file, what format they are, and their text."""

import codecs
import io
import os
import zipfile
from pathlib import Path
from typing import IO

import chardet

from regression_core import limits
from regression_core.errors import InputError

File = str | os.PathLike[str] | bytes | IO[bytes]

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "gb18030", "windows-1252")
_PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*")
_ARCHIVES = (b"\x1f\x8b", b"BZh91AY", b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!\x1a", b"\x28\xb5\x2f\xfd")


def file_name(file: File) -> str:
    name = file if isinstance(file, str | os.PathLike) else getattr(file, "name", "")
    return Path(name).name if isinstance(name, str | os.PathLike) else ""


def read_bytes(file: File) -> bytes:
    if isinstance(file, str | os.PathLike):
        try:
            with Path(file).open("rb") as opened:
                return read_bytes(opened)
        except OSError as error:
            raise InputError("reading.cannot_open", path=str(file), cause=error.strerror) from error
    if isinstance(file, bytes | bytearray | memoryview):
        _check_size(len(file))
        return bytes(file)
    if file.seekable():
        # From the start, so that the same upload can be read again with other options.
        size = file.seek(0, io.SEEK_END)
        _check_size(size)
        file.seek(0)
        data = file.read(size)
    else:
        data = file.read(limits.MAX_FILE_BYTES + 1)
    return read_bytes(data.encode() if isinstance(data, str) else data)


def _check_size(size: int) -> None:
    if size > limits.MAX_FILE_BYTES:
        raise InputError("reading.file_too_large", limit=limits.MAX_FILE_BYTES // 2**20)


def check_cells(rows: int, columns: int) -> None:
    if rows * columns > limits.MAX_CELLS:
        raise InputError("reading.too_many_cells", rows=rows, columns=columns, limit=limits.MAX_CELLS)


def find_format(data: bytes) -> str:
    if not data:
        raise InputError("reading.empty")
    if data.startswith(b"PAR1") and (data.endswith(b"PAR1") or b"\0" in data[:256]):
        return "parquet"
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return "xls"
    if data.startswith(b"PK\x03\x04"):
        return _zipped_format(data)
    if data.startswith(_PICTURES):
        raise InputError("reading.picture")
    if data.startswith(_ARCHIVES):
        raise InputError("reading.archive")
    if data.startswith(b"%PDF-"):
        raise InputError("reading.other_format", format="PDF")
    return "text"


def _zipped_format(data: bytes) -> str:
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).namelist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise InputError("reading.broken_workbook") from error
    if "xl/workbook.xml" in parts:
        return "xlsx"
    if "content.xml" in parts:
        return "ods"
    if "[Content_Types].xml" in parts:
        raise InputError("reading.other_format", format="Word/PowerPoint/xlsb")
    raise InputError("reading.archive")


def as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8, and the encoding it was in."""
    encoding = encoding or chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError("reading.not_text")
    try:
        # Decoding would only copy a file that is ASCII throughout.
        if codecs.lookup(encoding).name not in ("utf-8", "cp1252") or not data.isascii():
            data = data.decode(encoding).removeprefix("\ufeff").encode()
    except LookupError as error:
        raise InputError("reading.unknown_encoding", encoding=encoding) from error
    except UnicodeError as error:
        raise InputError("reading.wrong_encoding", encoding=encoding) from error
    return data, encoding.lower()
