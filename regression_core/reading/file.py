"""The bytes of a file, unpacked if need be, and what format they are."""

import bz2
import gzip
import io
import lzma
import os
import re
import zipfile
import zlib
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
from pyarrow import parquet

from regression_core import limits
from regression_core.errors import InputError

File = str | os.PathLike[str] | bytes | IO[bytes]

_PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*")
_PACKED: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ": lzma.open}
_PACKED |= {b"BZh%d1AY" % level: bz2.open for level in range(1, 10)}
_OTHER_ARCHIVES = (b"7z\xbc\xaf", b"Rar!\x1a", b"\x28\xb5\x2f\xfd", *_PACKED)
_OLD_STATA = re.compile(rb"[\x68-\x73][\x01\x02]\x01\x00")
_NOT_A_TABLE = re.compile(r"(?i)(^|/)(\.|__MACOSX|readme|licen[cs]e)|(/|\.(names|pdf|md|docx?|html?))$")


def file_name(file: File) -> str:
    name = file if isinstance(file, str | os.PathLike) else getattr(file, "name", "")
    return Path(name).name if isinstance(name, str | os.PathLike) else ""


def read_bytes(file: File) -> bytes:
    if isinstance(file, str | os.PathLike):
        try:
            if Path(file).is_dir():
                return _joined_parquet(Path(file))
            with Path(file).open("rb") as opened:
                return read_bytes(opened)
        except OSError as error:
            raise InputError("reading.cannot_open", path=str(file), cause=error.strerror) from error
    if isinstance(file, bytes | bytearray | memoryview):
        _check_size(len(file))
        return bytes(file)
    if file.seekable():
        # It is read from the start, so that the same upload can be read again with other options.
        size = file.seek(0, io.SEEK_END)
        _check_size(size)
        file.seek(0)
        data = file.read(size)
    else:
        data = file.read(limits.MAX_FILE_BYTES + 1)
    return read_bytes(data.encode() if isinstance(data, str) else data)


def unpacked(data: bytes) -> bytes:
    """The one table in a gzip, bz2, xz or zip file. Any other file is given back as it is."""
    try:
        for start, open_packed in _PACKED.items():
            if data.startswith(start):
                return _read_within_limit(open_packed(io.BytesIO(data)))
        if data.startswith(b"PK\x03\x04") and _zipped_format(data) == "zip":
            archive = zipfile.ZipFile(io.BytesIO(data))
            names = [name for name in archive.namelist() if not _NOT_A_TABLE.search(name)]
            if len(names) != 1:
                raise InputError("reading.not_one_table", count=len(names), names=names)
            check_unpacked(archive.getinfo(names[0]).file_size)
            return _read_within_limit(archive.open(names[0]))
    except (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise InputError("reading.broken_archive") from error
    return data


def _read_within_limit(packed: IO[bytes]) -> bytes:
    content = io.BytesIO()
    while piece := packed.read(2**24):
        check_unpacked(content.tell() + len(piece))
        content.write(piece)
    return content.getvalue()


def _joined_parquet(folder: Path) -> bytes:
    """A folder of Parquet files as one file, with the columns that it is partitioned by."""
    _check_size(sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()))
    try:
        dataset, joined = parquet.ParquetDataset(folder), io.BytesIO()
        check_cells(sum(piece.metadata.num_rows for piece in dataset.fragments), len(dataset.schema))
        # Only a dictionary of text is still a category when it is read back, as pandas would have it.
        words = pa.dictionary(pa.int32(), pa.string())
        fields = [one.with_type(words) if pa.types.is_dictionary(one.type) else one for one in dataset.schema]
        parquet.write_table(dataset.read().cast(pa.schema(fields, dataset.schema.metadata)), joined)
    except pa.ArrowException as error:
        raise InputError("reading.not_a_parquet_folder", path=str(folder)) from error
    return joined.getvalue()


def check_unpacked(size: int) -> None:
    if size > limits.MAX_FILE_BYTES:
        raise InputError("reading.unpacks_too_large", limit=limits.MAX_FILE_BYTES // 2**20)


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
    if data.startswith(b"PK\x03\x04") and (workbook := _zipped_format(data)) != "zip":
        return workbook
    if data.startswith((b"$FL2", b"$FL3")):
        return "spss"
    if data.startswith(b"<stata_dta>") or _OLD_STATA.match(data):
        return "stata"
    if data.startswith(_PICTURES):
        raise InputError("reading.picture")
    if data.startswith((b"PK\x03\x04", *_OTHER_ARCHIVES)) or data[257:262] == b"ustar":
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
    return "zip"
