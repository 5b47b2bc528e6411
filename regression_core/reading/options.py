"""How to read a file. Whatever is left at its default is detected."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None  # one character; " " is any run of spaces
    decimal: str | None = None
    header_row: int | None = None  # the line or sheet row, from 1; 0 is no header
    day_first: bool | None = None
    missing: tuple[str, ...] = ()
    keep_markers: tuple[str, ...] = ()
    keep_codes: bool = False
    keep_spellings: bool = False
    keep_rows: bool = False
    text_columns: tuple[str, ...] = ()
    number_columns: tuple[str, ...] = ()
    date_columns: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        # A list would not hash, and a lone string would be taken letter by letter.
        for name in ("missing", "keep_markers", "text_columns", "number_columns", "date_columns"):
            given = getattr(self, name)
            texts = [given] if isinstance(given, str | int | float) else given
            object.__setattr__(self, name, tuple(map(str, texts)))


DETECT = ReadOptions()
