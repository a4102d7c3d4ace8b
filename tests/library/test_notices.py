"""Notices of rows that gave no evidence, and of bins that tell nothing."""

import datetime

import pytest

from tests.support.command import invoked
from tests.support.tables import create

KNOWN = {
    "note": ["a red fox", "the red hen", "a blue jay"] * 4,
    "x": [1.0, 2, 9] * 4,
    "y": [1.5, 1.5, 2] * 4,
}
NEW = {"note": ["red", "zebra", None, None, "?"], "x": [None, None, None, 9.0, None]}


@pytest.mark.parametrize(
    ("fitting", "deciding"),
    [
        ({}, {}),
        ({"tune": True}, {"threshold": 0.1}),
        ({"priors": "uniform", "numeric": "gaussian"}, {"min_confidence": 0.9}),
    ],
    ids=str,
)
def test_stored_rows_without_a_known_value_are_counted(db, caplog, fitting, deciding):
    model = db.fit("m", KNOWN, "y", kinds={"note": "text"}, **fitting)
    caplog.clear()
    for _ in range(2):
        model.predict(NEW, into="scores", append=True, keep=[], **deciding)
    model.predict(KNOWN, into="others", **deciding)
    assert [message[:26] for message in caplog.messages] == ["3 rows got only the priors"] * 2


@pytest.mark.usefixtures("empty_folder")
@pytest.mark.parametrize("flags", ["", "--output scores.csv"])
def test_printed_rows_are_counted(db, caplog, flags):
    db.sql(f"copy {create(db, 't', {'x': list('uuvw'), 'y': ['a', 'a', 'b', None]})} to 'rows.csv'")
    result = invoked(*f"classify rows.csv --label y {flags}".split())
    assert "1 row got only the priors" in result.stderr + caplog.text


def test_given_bins_that_hold_every_row_in_one_are_named(db, caplog):
    days = [datetime.date(2024, 1, 1 + at) for at in range(4)]
    rows = {"share": [0.1, 0.95, None, 0.3], "day": days, "age": [20, 50] * 2, "y": list("abab")}
    db.fit("m", rows, "y", bins={"share": [25, 50], "day": ["2020-01-01"], "age": [30]})
    share, day = (message for message in caplog.messages if "The bins of" in message)
    assert "'share'" in share and "from 0.1 to 0.95" in share
    assert "'day'" in day and "from 2024-01-01 to 2024-01-04" in day
