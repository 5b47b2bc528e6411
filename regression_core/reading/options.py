"""What a user can say about how a file is to be read."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. Whatever is left at its default is detected.

    Parameters
    ----------
    sheet, encoding : str, optional
    separator : str, optional
        One character, "tab", "space" for any run of spaces, or "none" for a single column.
    decimal : {".", ","}, optional
    header_row : int, optional
        The header's line or sheet row, from 1; 0 for no header.
    transpose : bool, default False
        Whether the file has a sample in each column, and the names in its first.
    day_first : bool, optional
        Whether 03/04 is 3 April.
    missing : list of str
        More markers that mean missing.
    keep_markers : list of str
        Markers, such as "NA", to keep as levels in text columns.
    keep_codes, keep_spellings, keep_rows : bool, default False
        Keep −999 and the like as numbers; keep "North" and "north" apart; keep totals and notes as rows.
    text_columns, number_columns, date_columns : list of str
        Force these columns' type.

    Examples
    --------
    >>> rc.load_table(b"a,b\\n1,0\\n2,5\\n", rc.ReadOptions(missing=["0"])).frame["b"].tolist()
    [nan, 5.0]
    """

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    day_first: bool | None = None
    missing: tuple[str, ...] = ()
    keep_markers: tuple[str, ...] = ()
    keep_codes: bool = False
    keep_spellings: bool = False
    keep_rows: bool = False
    text_columns: tuple[str, ...] = ()
    number_columns: tuple[str, ...] = ()
    date_columns: tuple[str, ...] = ()
    transpose: bool = False

    def __post_init__(self) -> None:
        # A list would not hash, and a lone string would be taken letter by letter.
        for name in ("missing", "keep_markers", "text_columns", "number_columns", "date_columns"):
            given = getattr(self, name)
            texts = [given] if isinstance(given, str | int | float) else given
            object.__setattr__(self, name, tuple(map(str, texts)))


DETECT = ReadOptions()
