"""Finding the table: separators, headers, and the rows that are not data."""

import pytest

from regression_core.errors import InputError
from regression_core.reading import ReadOptions, load_table
from tests.cells import load_cells

ROWS = "north,1.5,20\nsouth,2.5,35\neast,4,10\nwest,8,70\n"
PLAIN = "place,x,y\n" + ROWS
EXPECTED = {"place": ["north", "south", "east", "west"], "x": [1.5, 2.5, 4, 8], "y": [20, 35, 10, 70]}


def load(text, **options):
    return load_table(text.encode(), ReadOptions(**options))


def columns(text, **options):
    return load(text, **options).frame.to_dict("list")


def fix_of(table, code):
    return next(notice for notice in table.notices if notice.code == code).fix.changes


SAME_TABLE = {
    "title": "Sales, by place\n\n" + PLAIN,
    "title with as many commas": "Sales, by place, in tonnes\n" + PLAIN,
    "padded title": "Sales 2021,,\n,,\n" + PLAIN,
    "title with a stray quote": '"Sales\n' + PLAIN,
    "settings": "Instrument:,A7\nDate:,2021-03-04\nGain,4\n" + PLAIN,
    "comments": "# made by hand, twice\nplace,x,y\n# first, second, third\n" + ROWS + "# end\n",
    "declared separator": "sep=;\n" + PLAIN.replace(",", ";"),
    "footnotes": PLAIN + "\nSource: survey, 2021\n* provisional\n",
    "padded footnote": PLAIN + "Source: survey,,\n",
    "footer of settings": PLAIN + "\nRows,4\n",
    "units": "place,x,y\n,kg,m/s\n" + ROWS,
    "no units": "place,x,y\n,-,-\n" + ROWS,
    "bracketed units": "place,x,y\n[-],[tonne],[furlong]\n" + ROWS,
    "descriptions": "place,x,y\nWhere it is,How heavy,How fast\n" + ROWS,
    "total": PLAIN + "Total,16,135\n",
    "Chinese total first": "place,x,y\n合计,16,135\n" + ROWS,
    "mean and total": PLAIN + "Sum,16,135\nAverage,4,33.75\n",
    "subtotal": PLAIN.replace("east", "Subtotal,4,55\neast"),
    "unlabelled total": PLAIN + ",16,135\n",
    "repeated header": PLAIN.replace("east", "place,x,y\neast"),
    "section heading": PLAIN.replace("east", "Coastal places\neast"),
    "second table": PLAIN + "\nStaff\nname,age,pay\nAnn,31,5\nBo,44,6\n",
    "blank rows": PLAIN.replace("\n", "\n\n,,\n"),
    "rows end in a separator": "place,x,y\n" + ROWS.replace("\n", ",\n"),
    "header ends in a separator": "place,x,y,\n" + ROWS,
    "empty columns": "".join(f",,{line.replace(',', ',,')},\n" for line in PLAIN.splitlines()),
    "spaces after commas": PLAIN.replace(",", ", "),
    "spaces before quotes": "".join('"' + line.replace(",", '", "') + '"\n' for line in PLAIN.splitlines()),
    "single quotes": "".join("'" + line.replace(",", "','") + "'\n" for line in PLAIN.splitlines()),
    "aligned": "  " + PLAIN.replace(",", "    ").replace("\n", " \n  "),
    "spaces and decimal commas": PLAIN.replace(",", " ").replace(".", ","),
    "full-width commas": PLAIN.replace(",", "，"),
    "Markdown": "| place | x | y |\n|---|--:|--:|\n"
    + "".join(f"| {line.replace(',', ' | ')} |\n" for line in ROWS.splitlines()),
    "old Mac": PLAIN.replace("\n", "\r"),
    "doubled returns": PLAIN.replace("\n", "\r\r\n"),
    "DOS": PLAIN.replace("\n", "\r\n") + "\x1a",
}


@pytest.mark.parametrize("text", SAME_TABLE.values(), ids=SAME_TABLE)
def test_only_the_table_is_read(text):
    assert columns(text) == EXPECTED
    assert load_cells(text.encode()).shape == (4, 3)


def test_a_plain_table_has_no_notice():
    assert load(PLAIN).notices == ()


def test_rows_set_aside_are_shown_and_can_be_brought_back():
    text = "Sales\n" + PLAIN + "Total,16,135\n"
    table = load(text)
    assert table.recipe.header_row == 2
    assert table.rows_set_aside == ("Sales", "Total | 16 | 135")
    assert columns(text, **fix_of(table, "aside_total"))["y"] == [20, 35, 10, 70, 135]


@pytest.mark.parametrize("label", ["Average", "All", "Total Energies", "#4 dock"])
def test_a_level_that_sounds_like_a_summary_stays(label):
    assert columns(PLAIN + f"{label},3,99\n")["place"][-1] == label


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("1,0.4,15\n1,0.3,7\n-1,0.5,9\n", ["V1", "V2", "V3"], 3),
        ("ann,1,5\nbo,2,3\ncy,4,4\n", ["V1", "V2", "V3"], 3),
        ("1,2,3\n4,5,6\n7,8,9\n10,11,12\n", ["V1", "V2", "V3"], 4),
        ("5,,,\n4,1,6,2\n7,8,2,3\n", ["V1", "V2", "V3", "V4"], 3),
        ("place,2019,2020\nann,1.5,5\nbo,2,3\n", ["place", "2019", "2020"], 2),
        ("y,900,902,904\n85,.1,.3,.2\n88,.2,.1,.4\n", ["y", "900", "902", "904"], 2),
        ("400,410,420,430\n.1,.3,.2,.5\n.2,.1,.4,.3\n", ["400", "410", "420", "430"], 2),
        ("y,3M,6M\n1,2,3\n2,5,3\n", ["y", "3M", "6M"], 2),
        ("0,1,2\n.1,.3,.2\n.2,.1,.4\n", ["0", "1", "2"], 2),
        ("place,2021-01,2021-02\nann,1.5,5\nbo,2,3\n", ["place", "2021-01", "2021-02"], 2),
        ("x,x,x_2,\n1,2,3,4\n5,6,7,9\n", ["x", "x_3", "x_2", "V4"], 2),
        ('"a","b"\n"r1",1,2\n"r2",3,4\n', ["V1", "a", "b"], 2),
        ("# a b\n1 2\n3 5\n", ["a", "b"], 2),
        ('"two\nlines", padded \n1,2\n', ["two lines", "padded"], 1),
        ('a_b*c,$x$,<b>y</b>,=1+1,a"b\n1,2,3,4,5\n', ["a_b*c", "$x$", "<b>y</b>", "=1+1", 'a"b'], 1),
        ("id,Men,,Women,\n,n,pay,n,pay\na,1,2,3,4\nb,5,6,7,9\n",
         ["id", "Men n", "Men pay", "Women n", "Women pay"], 2),
        (",2020,,2021,\nid,n,pay,n,pay\na,1,2,3,4\nb,5,6,7,9\n",
         ["id", "2020 n", "2020 pay", "2021 n", "2021 pay"], 2),
        ("city      pay  size\nNew York   12     3\nRome        9     4\n", ["city", "pay", "size"], 2),
        ("area\n88.5\n", ["area"], 1),
        ("floor area\n88,5\n91,25\n", ["floor area"], 2),
        ("place\nOld Town\nNew Town\n", ["place"], 2),
        ("a,b\nNA,NA\n", ["a", "b"], 1),
        ("place,kind\nnorth,flat", ["place", "kind"], 1),
    ],
)  # fmt: skip
def test_header(text, names, rows):
    frame = load(text).frame
    assert (list(frame.columns), len(frame)) == (names, rows)


def test_a_guess_about_the_header_offers_the_other_reading():
    text = "7,3,5\n1,9,2\n4,4,8\n"
    assert list(columns(text, **fix_of(load(text), "header_none"))) == ["7", "3", "5"]
    years = "place,2019,2020\nann,1.5,5\nbo,2,3\n"
    assert len(load(years, **fix_of(load(years), "header_numbers")).frame) == 3


def test_quoted_cells_keep_separators_quotes_and_lines():
    text = 'note,y\n"a, ""b""\nc",1\n5" pipe,2\n"open,3\nplain,4\n'
    assert columns(text) == {"note": ['a, "b"\nc', '5" pipe', '"open', "plain"], "y": [1, 2, 3, 4]}


def test_ragged_rows_are_never_shifted_in_silence():
    table = load(PLAIN + "Rome, Italy,3,4\nhill,5\n" + ROWS)
    assert table.frame["x"].tolist() == [1.5, 2.5, 4, 8, 5, 1.5, 2.5, 4, 8]
    assert [notice.code for notice in table.notices] == ["aside_ragged", "short_rows"]
    with pytest.raises(InputError, match="Rome"):
        load(PLAIN + "Rome, Italy,3,4\n" * 3)


def test_cells_come_back_as_written():
    text = 'Title\nid,price,day\n007,"$1,200.50",3/4/21\n008, NA,\nTotal,"$1,200.50",\n009,1e3,4/4/21\n'
    cells = load_cells(text.encode())
    assert cells.to_numpy().tolist() == [
        ["007", "$1,200.50", "3/4/21"],
        ["008", " NA", ""],
        ["009", "1e3", "4/4/21"],
    ]
