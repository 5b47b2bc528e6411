"""Which targets are yes/no, which value is the event, and how their rows are dealt."""

import numpy as np
import pandas as pd
import pytest

import regression_core as rc
from regression_core.analysis.run import as_source
from regression_core.design.roles import assign_roles
from tests.patients import patients


def roles_of(table, **choices):
    return assign_roles(as_source(table), rc.Settings(**choices))


@pytest.mark.parametrize(
    ("common", "rare", "event"),
    [
        ("yes", "no", "yes"), ("Y", "N", "Y"), ("TRUE", "FALSE", "TRUE"), ("是", "否", "是"), (1, 0, "1"),
        (1, -1, "1"), ("患病", "未患病", "患病"), ("paid", "not paid", "paid"), ("阳性", "阴性", "阳性"),
        ("stayed", "left", "left"), ("M", "F", "F"), ("F", "M", "M"), (2, 4, "4"), (4, 2, "2"),
    ],
)  # fmt: skip
def test_the_event_is_the_yes_or_else_the_rarer(common, rare, event):
    table = pd.DataFrame({"x": np.sqrt(np.arange(30)), "y": [common, common, rare] * 10})
    assert roles_of(rc.load_table(table.to_csv(index=False).encode())).outcome.event.lower() == event.lower()


@pytest.mark.parametrize(("values", "event"), [(["b", "a"], "b"), ([10, 9], "10")])
def test_of_two_equally_common_values_the_later_is_the_event(values, event):
    assert roles_of(pd.DataFrame({"x": np.sqrt(np.arange(30)), "y": values * 15})).outcome.event == event


@pytest.mark.parametrize("event", [1, 1.0, True, "1", "1.0"])
def test_an_event_may_be_spelt_as_any_equal_number(event):
    assert roles_of(patients().assign(y=np.arange(300) % 3), target="y", event=event).outcome.event == "1"


def test_more_levels_need_an_event_and_are_then_one_against_the_rest():
    with pytest.raises(rc.InputError, match="3 values: east, north, west"):
        roles_of(patients(), target="ward")
    with pytest.raises(rc.InputError, match="no level “south”"):
        roles_of(patients(), target="ward", event="south")
    roles = roles_of(patients(), target="ward", event="West")
    assert roles.judged["ward"].tolist() == (patients()["ward"] == "west").tolist()


def test_two_numbers_are_amounts_when_asked_or_logged_and_a_third_may_come_late():
    table = patients(6000).assign(y=1.0 + np.arange(6000) % 2)
    assert roles_of(table, target="y").family == "binomial"
    assert roles_of(table, target="y", family="gaussian").family == "gaussian"
    assert roles_of(table, target="y", log_target=True).family == "gaussian"
    assert (
        roles_of(table.assign(y=table["y"].mask(table.index == 5999, 1.5)), target="y").family == "gaussian"
    )


def test_the_target_under_other_names_starts_excluded():
    table = patients().assign(
        sick=lambda rows: (rows["outcome"] == "ill") * 1, state=lambda rows: rows["outcome"] + "!"
    )
    assert roles_of(table).reasons == {"sick": "separates", "state": "separates"}


@pytest.mark.parametrize(
    "choices", [{}, {"test_size": 0.25}, {"split_column": "side"}, {"group_column": "family"}]
)
def test_every_fold_of_every_repeat_has_its_share_of_a_rare_outcome(choices):
    table = patients(400).assign(y=np.arange(400) % 19 == 0, family=np.arange(400) // 2)
    table["side"] = np.where(np.arange(400) % 4, "train", "test")
    analysis = rc.analyse(table, target="y", features=["age", "noise"], repeats=3, **choices)
    events = np.array([fold.family.outcomes[fold.held_out, 1] for fold in analysis.folds])
    assert len(events) == 30 and events.min() >= 1 and np.ptp(events) <= 1
    assert len({tuple(errors) for errors in analysis.validation.fold_errors}) == 30


def test_the_other_event_mirrors_the_fit():
    ill, well = (rc.analyse(patients(), event=event, repeats=2).result for event in ("ill", "well"))
    np.testing.assert_allclose(ill.final.coef, -well.final.coef, atol=1e-7)
    assert vars(ill.measure("auc")) == pytest.approx(vars(well.measure("auc")))
