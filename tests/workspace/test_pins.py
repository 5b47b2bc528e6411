import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

import regression_core as rc
from regression_core import limits
from regression_core.dashboard.tabs import Tabs
from regression_core.locales import Translator
from regression_core.talk.slides import pinned_slide
from regression_core.workspace.choices import Choices, Origin
from regression_core.workspace.desk import MOST_FILES, Desk
from regression_core.workspace.pins import MOST_PINS, Pin, Talk
from regression_core.workspace.saved import pack, unpack
from tests.figures.test_explore import simulated
from tests.houses import houses
from tests.patients import patients

FIXTURES = Path(__file__).with_name("fixtures")
HOUSES = Origin("houses.csv", houses().to_csv(index=False).encode())
PATIENTS = Origin("patients.csv", patients().to_csv(index=False).encode())


def pin_of(origin, caption):
    choices = Choices().changed(model="ridge", lambda_=0.25)
    return Pin("explore", (), origin.key, origin.name, choices, 0.25, 1, (0, 0, 2, 1), caption)


def captions(talk):
    return "".join(pin.caption for pin in talk.pins)


@pytest.fixture
def desk():
    desk = Desk()
    for origin, caption in [(desk.origin, "a"), (PATIENTS, "b"), (HOUSES, "c")]:
        if not origin.is_sample:
            desk.upload(origin)
            desk.accept()
        desk.talk.add(pin_of(origin, caption))
    desk.talk.add(Pin("lesson", ("squares", "tilt"), caption="课"))
    return desk


def test_pins_are_moved_removed_and_put_back():
    talk = Talk(tuple(Pin("explore", caption=letter) for letter in "abcd"))
    talk.move(0, 1)
    talk.move(1, 2)
    talk.move(3, 4)
    assert captions(talk) == "bcad"
    talk.remove(1)
    talk.remove(2)
    talk.caption(0, "B")
    assert captions(talk) == "Ba"
    for _ in range(3):
        talk.put_back()
    assert captions(talk) == "Bcad"


def test_a_full_talk_refuses_another_pin_and_keeps_its_own():
    talk = Talk((Pin("explore"),) * MOST_PINS)
    with pytest.raises(rc.InputError, match=str(MOST_PINS)):
        talk.add(Pin("ridge"))
    assert talk.pins == (Pin("explore"),) * MOST_PINS


def test_a_saved_talk_brings_its_pins_and_their_files_once(desk):
    content, other = pack(desk.saved_talk()), Desk()
    for _ in range(2):
        other.upload(Origin("talk.lambdascope", content))
        assert other.talk.pins == desk.talk.pins
        assert {origin.content for origin in other.files.values()} == {HOUSES.content, PATIENTS.content}


def test_version_2_opens_whole():
    desk = Desk()
    desk.upload(Origin("talk.lambdascope", (FIXTURES / "version_2.lambdascope").read_bytes()))
    assert sorted(origin.name for origin in desk.files.values()) == ["houses.csv", "patients.csv"]
    assert (desk.workspace.choices.axis, desk.workspace.choices.sections) == ("df", ("methods", "results"))
    slides = []
    for pin in desk.talk.pins:
        origin = pin.table and desk.origin_of(pin.table)
        analysis = origin and rc.analyse(origin.read(pin.choices.options), pin.choices.settings)
        slides.append([pin.caption, pinned_slide(pin, analysis, Translator()).label])
    assert slides == json.loads((FIXTURES / "version_2.json").read_text(encoding="utf-8"))


def test_a_saved_analysis_tells_nothing_of_another_upload(desk):
    content = pack(desk.saved(Choices()))
    assert captions(unpack(content)) == "ac课"
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        assert not any(b"patients" in archive.read(name) for name in archive.namelist())


def test_a_saved_talk_leaves_out_a_file_that_is_not_pinned(desk):
    desk.talk.remove(2)
    found = unpack(pack(desk.saved_talk()))
    assert (found.origin.content, found.others) == (PATIENTS.content, ())


def test_the_files_of_a_saved_talk_share_one_limit(desk, monkeypatch):
    content = pack(desk.saved_talk())
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", len(HOUSES.content) + len(PATIENTS.content) - 1)
    with pytest.raises(rc.InputError, match="more than the limit"):
        unpack(content)


def test_a_pinned_file_is_the_last_to_make_room(desk):
    for number in range(MOST_FILES):
        desk.upload(replace(HOUSES, name=f"{number}.csv", content=f"x{number},y\n1,2\n".encode()))
        desk.accept()
    assert len(desk.files) == MOST_FILES and {HOUSES.key, PATIENTS.key} <= desk.files.keys()


def test_the_tabs_of_one_browser_build_one_talk():
    tabs = Tabs(lambda session: True)
    first, second, stranger = tabs.start("me", "1"), tabs.start("me", "2"), tabs.start("you", "3")
    for tab, origin, caption in [(first, HOUSES, "a"), (second, PATIENTS, "b"), (first, HOUSES, "c")]:
        tab.desk.upload(origin)
        tab.desk.accept()
        tab.desk.talk.add(pin_of(origin, caption))
    for tab in (first, second, tabs.start("me", "4")):
        tabs.share_talk(tab)
        assert captions(tab.desk.saved_talk()) == "abc"
    tabs.share_talk(stranger)
    assert (stranger.desk.talk.pins, stranger.desk.files) == ((), {})


def test_a_saved_talk_tells_nothing_of_a_removed_file(desk):
    desk.remove(PATIENTS)
    content = pack(desk.saved_talk())
    assert captions(unpack(content)) == "ac课"
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        assert not any(b"patients" in archive.read(name) for name in archive.namelist())


def test_a_talk_that_is_opened_again_keeps_its_edited_captions(desk):
    desk.talk.add(pin_of(HOUSES, "d"))
    saved, other = Origin("talk.lambdascope", pack(desk.saved_talk())), Desk()
    other.upload(saved)
    other.talk.caption(1, "B")
    other.upload(saved)
    assert captions(other.talk) == "aBc课d"


def test_a_full_talk_takes_the_pins_that_fit_and_the_table(desk):
    other = Desk(talk=Talk((Pin("explore"),) * (MOST_PINS - 1)))
    other.upload(Origin("talk.lambdascope", pack(desk.saved(Choices()))))
    assert (other.origin.content, captions(other.talk)) == (HOUSES.content, "a")
    assert "last 2 could not be added" in Translator()(other.news[0])


def test_a_talk_without_files_opens_none(desk):
    desk.talk.remove(2)
    desk.talk.remove(1)
    other = Desk()
    other.upload(Origin("talk.lambdascope", pack(desk.saved_talk())))
    assert (captions(other.talk), other.files, other.origin.is_sample) == ("a课", {}, True)


def test_pinned_eigenvalues_show_the_smallest():
    analysis = rc.analyse(simulated(60, 20), repeats=1, folds=3)
    scene = json.loads(pinned_slide(Pin("table", ("eigenvalues",)), analysis, Translator()).scene.json)
    assert [row[0] for row in scene["sheet"]["rows"]][3:] == ["4", *map(str, range(11, 21))]
