"""A random table, written in a random dialect, comes back the same."""

import csv
import io
import random
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

from regression_core.errors import InputError
from regression_core.reading import chunks, load_table
from tests.cells import load_cells

WORDS = ["north", "Old Town", "a, b", "x;y", 'say "hi"', "two\nlines", "None", "O'Neil"]
DATE_STYLES = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%Y/%m/%d %H:%M"]


def random_table(rng, height):
    def numbers():
        scale = 10 ** rng.randint(0, 6)
        return [round(rng.gauss(0, scale), 2) + 0.0 for _ in range(height)]

    columns = {"price": numbers()}
    for k in range(rng.randint(1, 5)):
        kind = rng.choice(["number", "count", "word", "date"])
        if kind == "word":
            values = pd.Categorical(rng.choices(WORDS, k=height))
        elif kind == "date":
            days = [0, *(rng.randint(0, 900) for _ in range(height - 1))]
            values = (pd.Timestamp("2020-01-25") + pd.to_timedelta(days, "D")).as_unit("us")
        elif kind == "count":
            values = [float(rng.randint(0, 50)) for _ in range(height)]
        else:
            values = [np.nan if row and rng.random() < 0.1 else x for row, x in enumerate(numbers())]
        columns[f"{kind} {'abcde'[k]}"] = values
    return pd.DataFrame(columns)[rng.sample(list(columns), len(columns))]


def written(rng, frame):
    separator, decimal = rng.choice(",;\t|"), rng.choice(".,")
    group = rng.choice(["", "", " ", "'", ".,".replace(decimal, "")])
    marker, dates = rng.choice(["", "NA", "?", "-", "#N/A"]), rng.choice(DATE_STYLES)
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "gb18030", "cp1252"])
    negative = rng.choice(["-{}", "-{}", "({})", "−{}" if "utf" in encoding else "-{}"])

    def spell(name, value):
        if name.startswith(("word", "date")):
            return value if isinstance(value, str) else value.strftime(dates)
        if np.isnan(value):
            return marker
        digits = f"{abs(value):,.{0 if name.startswith('count') else 2}f}"
        digits = digits.translate({ord(","): group, ord("."): decimal})
        return negative.format(digits) if value < 0 else digits

    rows = [list(frame), *([spell(*cell) for cell in row.items()] for row in frame.to_dict("records"))]
    if rng.random() < 0.3:
        rows.insert(rng.randint(1, len(rows)), [])
    above = rng.choice([[], [["Survey of 2021"]], [["Survey"], ["Unit: tonnes"], []]])
    rows = above + rows + rng.choice([[], [[], ["Source: the office"]]])
    if rng.random() < 0.3:
        rows = [row + [""] * (frame.shape[1] + 1 - len(row)) for row in rows]
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    text = io.StringIO()
    csv.writer(
        text, delimiter=separator, quoting=quoting, lineterminator=rng.choice(["\n", "\r\n"])
    ).writerows(rows)
    return text.getvalue().encode(encoding)


@pytest.mark.parametrize("seed", range(150))
def test_any_dialect_gives_the_same_table(seed):
    rng = random.Random(seed)
    frame = random_table(rng, rng.choice([2, 5, 30, 250]))
    pd.testing.assert_frame_equal(load_table(written(rng, frame)).frame, frame, check_exact=True)


@pytest.mark.parametrize("seed", range(10))
def test_a_file_of_many_chunks_gives_the_same_table(seed, monkeypatch):
    for name in ("CHUNK_BYTES", "_BYTES_PER_COLUMN", "_TAIL_BYTES"):
        monkeypatch.setattr(chunks, name, 200)
    rng = random.Random(seed)
    frame = random_table(rng, 600)
    data, shares = written(rng, frame), []
    table = load_table(data, progress=lambda step, share: shares.append(share))
    pd.testing.assert_frame_equal(table.frame, frame, check_exact=True)
    assert load_cells(data).shape == frame.shape
    assert len(shares) > 5


@pytest.mark.parametrize("seed", range(150))
def test_a_damaged_file_gives_a_table_or_a_message(seed):
    rng = random.Random(seed)
    data = bytearray(written(rng, random_table(rng, rng.choice([1, 3, 8]))))
    for _ in range(rng.randint(1, 12)):
        at = rng.randrange(len(data) + 1)
        data[at : at + rng.choice([0, 1, 9])] = rng.choice(
            [b"", b'"', b"\n", b"\r", b",", b";", b" ", b"#", b"9"]
        )
    with suppress(InputError):
        frame = load_table(bytes(data)).frame
        assert frame.columns.is_unique
        assert set(map(str, frame.dtypes)) <= {"float64", "category", "datetime64[us]"}
        assert load_cells(bytes(data)).shape == frame.shape
