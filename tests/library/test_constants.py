"""Texts come back from a query's constants as they went in."""

import pytest


@pytest.mark.parametrize("count", [3, 300])
@pytest.mark.parametrize("odd", ["it's", "a\0b", "a|b", "~"])
def test_constant_rows_keep_every_text(db, count, odd):
    rows = [(text, at) for at, text in enumerate(["", None, odd] * count)]
    constants = db.engine.macros.constant_rows({"text": "text", "place": "real"}, rows)
    assert db.sql(f"from {constants} order by place").fetchall() == rows
