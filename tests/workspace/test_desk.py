import gc
import io
import sys
import weakref
from pathlib import Path

import pandas as pd
import pytest

import regression_core as rc
from regression_core.dashboard import link
from regression_core.dashboard.cache import Cache
from regression_core.dashboard.fitting import Fitting
from regression_core.dashboard.tabs import Tabs
from regression_core.locales import Translator, prose
from regression_core.progress import cancelled_by, silent
from regression_core.workspace import desk as desks
from regression_core.workspace.choices import Choices, Origin
from regression_core.workspace.desk import Desk
from tests.houses import houses


class User:
    def __init__(self):
        self.desk = Desk()
        self.fitting = Fitting(self.desk, Cache(), silent)

    def upload(self, name, table):
        content = table if isinstance(table, bytes) else table.to_csv(index=False).encode()
        self.desk.upload(Origin(name, content))
        self.fitting.refresh()
        return self

    def change(self, **changes):
        self.desk.workspace.choose(self.choices.changed(**changes))
        self.fitting.refresh()
        return self

    @property
    def choices(self):
        return self.desk.workspace.choices

    @property
    def news(self):
        return prose(self.desk.news, Translator())


@pytest.fixture
def user():
    return User().upload("houses.csv", houses()).change(log_target=True, log=["area"], leave_out=[7])


@pytest.mark.parametrize("name", ["houses.csv", "houses (1).csv", "final.csv"])
def test_a_copy_with_an_edited_cell_inherits_everything(user, name):
    before, edited = user.choices, houses()
    edited.loc[3, "price"] += 1
    assert user.upload(name, edited).choices == before
    assert "edited copy of “houses.csv”" in user.news and "dropped" not in user.news
    assert len({origin.name for origin in user.desk.files.values()}) == 2
    user.desk.workspace.undo()
    assert user.choices == Choices()


def test_a_copy_says_what_no_longer_applies_and_its_forerunner_keeps_it(user):
    before = user.choices
    user.upload("sorted.csv", houses().sort_values("price").drop(columns="area"))
    assert user.choices.settings == rc.Settings(log_target=True)
    assert "Features to take the log of (area), Row numbers to leave out (7)" in user.news
    assert user.upload("houses.csv", houses()).choices == before


@pytest.mark.parametrize(
    ("name", "table"), [("flats.csv", houses(seed=5)), ("houses.csv", houses().add_prefix("other "))]
)
def test_another_table_starts_from_the_defaults(user, name, table):
    assert (user.upload(name, table).choices, user.news) == (Choices(), "")


def test_a_copy_takes_a_reading_option_only_while_it_needs_it():
    table = houses().rename(columns={"area": "面積", "price": "價格"})
    user = User().upload("a.csv", table.to_csv(index=False).encode("big5")).change(encoding="big5")
    user.change(target="價格")
    assert (
        user.upload("a.csv", table[1:].to_csv(index=False).encode("big5")).choices.options.encoding == "big5"
    )
    assert user.upload("a.csv", table[2:]).choices == Choices().changed(target="價格")
    assert "(big5)" in user.news


def test_each_sheet_has_its_own_choices():
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        for seed, sheet in enumerate(["2020", "2021"]):
            houses(seed=seed).to_excel(writer, sheet_name=sheet, index=False)
    user = User().upload("book.xlsx", book.getvalue()).change(intercept=False)
    user.desk.workspace.turn_to_sheet("2020", "2021")
    assert user.choices == Choices().changed(sheet="2021")
    user.desk.workspace.turn_to_sheet("2021", "2020")
    assert user.choices == Choices().changed(intercept=False)


def test_choices_that_fail_keep_the_last_analysis_of_that_table_alone(user):
    good = user.fitting.good.analysis
    user.change(exclude=list(houses().columns))
    assert user.fitting.present.error and user.fitting.good.analysis is good
    user.upload("flats.csv", houses(seed=5)).upload("houses.csv", houses())
    assert user.fitting.good.analysis.settings == good.settings
    user.desk.go_back()
    assert user.choices.settings == good.settings


def test_only_a_refused_file_that_holds_a_table_can_be_opened_anyway(user):
    good = user.fitting.good.analysis
    assert user.upload("photo.png", b"\x89PNG\r\n\x1a\n").desk.refusal.origin is None
    refused = user.upload("notes.txt", b"a,b\nx,y\nz,w\n").desk.refusal.origin
    assert user.fitting.good.analysis is good
    user.desk.open(refused, Choices())
    user.fitting.refresh()
    assert user.fitting.present.source and user.fitting.good is None
    user.desk.go_back()
    assert user.desk.origin.name == "houses.csv"


def test_the_oldest_file_makes_room_and_its_choices_come_back(user, monkeypatch):
    monkeypatch.setattr(desks, "MOST_FILES", 2)
    before = user.choices
    user.upload("b.csv", houses(seed=5)).upload("c.csv", houses(seed=6))
    assert "“houses.csv” was closed" in user.news and len(user.desk.contents) == 2
    assert user.upload("houses.csv", houses()).choices == before


def test_a_rule_for_lambda_outlasts_a_change_of_model_and_a_number_does_not():
    for given, expected in (("1se", "1se"), (0.3, "min")):
        assert Choices().changed(lambda_=given).changed(model="ridge").settings.lambda_ == expected


def edited():
    return houses().assign(price=lambda table: table["price"].mask(table.index == 3, 999))


def test_a_removed_file_is_freed_and_its_corrected_copy_still_inherits(user):
    before, source = user.choices, weakref.ref(user.fitting.present.source)
    user.desk.remove(user.desk.origin)
    user.fitting.refresh()
    gc.collect()
    assert source() is None
    assert user.upload("houses.csv", edited()).choices == before


def test_a_choice_made_while_a_copy_is_read_adds_to_what_it_inherits(user):
    before = user.choices
    user.desk.upload(Origin("houses.csv", edited().to_csv(index=False).encode()))
    assert user.change(model="ridge").choices == before.changed(model="ridge")


def test_a_copy_that_lacks_the_target_says_so_and_is_not_the_next_ones_forerunner(user):
    user.upload("houses-2.csv", houses().drop(columns="price"))
    assert "Target (price), Log of the target" in user.news and not user.choices.settings.log_target
    assert user.upload("houses.csv", edited()).choices.settings.log_target


def test_a_copy_that_cannot_be_fitted_is_refused(user):
    before = user.choices
    assert user.upload("houses_new.csv", houses()[:2]).desk.refusal and user.choices == before


@pytest.mark.parametrize(("first", "second"), [("Pasted cells", "Pasted cells"), ("a.csv", "ames.csv")])
def test_a_name_that_says_nothing_makes_no_copy(first, second):
    user = User().upload(first, houses()).change(intercept=False)
    assert user.upload(second, houses(seed=5)).choices == Choices()


def test_a_row_typed_for_another_tables_model_is_kept_but_not_linked():
    tab = link.follow({}, Tabs(bool), "owner", "1", None)
    tab.desk.workspace.choose(Choices(typed_row=(("area", 77.0), ("bmi", 30.0))))
    Fitting(tab.desk, tab.cache, silent).refresh()
    assert len(tab.desk.workspace.choices.typed_row) == 2
    assert link.link_to(tab, "predict", "en")["typed_row"] == "bmi:30.0"


def test_a_link_keeps_the_other_samples_and_can_be_undone():
    tabs = Tabs(lambda session: False)
    link.follow({"sample": "longley", "model": "ridge"}, tabs, "owner", "1", None)
    link.follow({"sample": "diabetes", "model": "ols"}, tabs, "owner", "2", None)
    desk = link.follow({"sample": "diabetes"}, tabs, "owner", "3", None).desk
    desk.workspace.undo()
    assert [desk.workspaces[name].choices.settings.model for name in ("longley", "diabetes")] == [
        "ridge",
        "ols",
    ]


def test_every_long_stage_of_a_fit_can_be_cancelled():
    stages = set()
    with cancelled_by(lambda: stages.add(Path(sys._getframe(3).f_code.co_filename).stem)):
        rc.analyse(houses(), repeats=1)
    assert {"rows", "summary", "solver", "l1", "parallel"} <= stages
