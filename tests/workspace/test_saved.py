import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import regression_core as rc
from regression_core import limits
from regression_core.cli import main
from regression_core.reading import load
from regression_core.reading.samples import SAMPLES, load_sample
from regression_core.workspace.choices import Choices, Origin
from regression_core.workspace.saved import Saved, is_saved_analysis, pack, unpack
from tests.houses import houses

FIXTURES = Path(__file__).with_name("fixtures")
CHOICES = Choices(
    ridge_k=0.2, errors="hc3", level=80, typed_row=(("area", 70.0), ("district", "north"))
).changed(
    model="elastic-net",
    mix=0.3,
    lambda_="1se",
    log_target=True,
    interactions=[("area", "floor")],
    missing=["-"],
)


def packed(origin=None, choices=CHOICES):
    origin = origin or Origin("houses.csv", houses().to_csv(index=False, sep=";", decimal=",").encode())
    return pack(Saved(origin, choices, {"other": Choices(level=90)}), origin.read(choices.options))


def edited(content, **changes):
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        new.writestr("lambdascope.json", json.dumps(json.loads(old.read("lambdascope.json")) | changes))
        new.writestr("table", old.read("table"))
    return out.getvalue()


def test_it_reopens_exactly_and_says_that_it_holds_the_data():
    content = packed()
    found = unpack(content)
    assert (found.origin.name, found.choices, found.sheets) == (
        "houses.csv",
        CHOICES,
        {"other": Choices(level=90)},
    )
    assert is_saved_analysis("renamed.zip", content)
    assert "It contains the data" in zipfile.ZipFile(io.BytesIO(content)).read("lambdascope.json").decode()


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_is_saved_with_its_rows(name):
    found = unpack(packed(Origin(name), Choices())).origin.read(rc.ReadOptions())
    pd.testing.assert_frame_equal(found.table.frame, load_sample(name).frame, check_exact=True)


def test_every_public_table_reopens_as_it_was_read(shared_data):
    for file in [*shared_data.glob("*.*"), *(shared_data.parent / "cases").iterdir()]:
        if file.suffix in (".md", ".json", ".R") or "_new" in file.name:
            continue
        origin = Origin(file.name, file.read_bytes())
        try:
            before = origin.read(rc.ReadOptions())
        except rc.InputError:
            continue
        after = unpack(pack(Saved(origin, Choices()), before)).origin.read(rc.ReadOptions())
        assert after.digest() == before.digest(), file.name


def test_the_recipe_is_followed_and_nothing_is_guessed_again(monkeypatch):
    found = unpack(packed())
    monkeypatch.setattr(load, "settle", None)
    np.testing.assert_allclose(found.origin.read(CHOICES.options).table.frame["area"], houses()["area"])


def test_version_1_opens_whole():
    found, expected = unpack((FIXTURES / "version_1.lambdascope").read_bytes()), FIXTURES / "version_1.json"
    result = rc.analyse(found.origin.read(found.choices.options), found.choices.settings).result
    assert found.choices == CHOICES
    assert dict(zip(result.final.names, result.final.coef, strict=True)) == pytest.approx(
        json.loads(expected.read_text())
    )


def test_any_damage_is_refused_as_damage_or_is_harmless():
    content, refusals = packed(), 0
    for place in np.random.default_rng(0).integers(0, len(content), 150).tolist():
        for broken in (
            content[:place],
            content[:place] + bytes([content[place] ^ 16]) + content[place + 1 :],
        ):
            try:
                found = unpack(broken)
                assert (found.choices, found.origin.key) == (CHOICES, unpack(content).origin.key)
            except rc.InputError as refusal:
                refusals += refusal.message.key.startswith("workspace.")
    assert refusals > 280


@pytest.mark.parametrize(
    "changes",
    [
        {"version": "1"}, {"format": "other"}, {"language": "xx"}, {"name": 3}, {"run": "code"},
        {"choices": {"level": 3}}, {"choices": {"settings": {"intercept": "no"}}},
        {"choices": {"ridge_k": -1}},
        {"choices": {"settings": {"folds": 1}}},
        {"recipe": {"columns": {"a": {"kind": "code"}}}},
    ],
)  # fmt: skip
def test_a_part_of_the_wrong_kind_is_refused(changes):
    with pytest.raises(rc.InputError, match="damaged"):
        unpack(edited(packed(), **changes))


def test_a_later_or_oversized_one_is_refused(monkeypatch):
    content = packed()
    with pytest.raises(rc.InputError, match="format 99"):
        unpack(edited(content, version=99, unknown=1))
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1000)
    with pytest.raises(rc.InputError, match="more than the limit"):
        unpack(content)


def test_the_command_saves_it_and_fits_it_again(tmp_path):
    def fit(*arguments):
        return json.loads(CliRunner().invoke(main, ["fit", *map(str, arguments), "--json"]).stdout)

    houses().to_csv(table := tmp_path / "houses.csv", index=False)
    first = fit(table, "--log-target", "--lambda", "1se", "--save", tmp_path / "a.lambdascope")
    assert fit(tmp_path / "a.lambdascope") == first
    assert fit(tmp_path / "a.lambdascope", "--seed", 2) == fit(
        table, "--log-target", "--lambda", "1se", "--seed", 2
    )
    refused = CliRunner().invoke(
        main, ["fit", str(tmp_path / "*.csv"), "--save", str(tmp_path / "b.lambdascope")]
    )
    assert refused.exit_code == 2 and "in parts" in refused.stderr
