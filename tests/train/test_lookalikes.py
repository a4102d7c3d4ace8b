"""Categories that differ only in spelling."""

import pytest


@pytest.mark.parametrize("other", ["BASIC", "ｂａｓｉｃ", "basic.", "plus"])
def test_a_respelled_category_stays_apart_and_gets_a_notice(db, tmp_path, caplog, other):
    file = tmp_path / "plans.csv"
    file.write_text(f"plan,y\nbasic,a\nbasic,b\n{other},b\n", encoding="utf-8")
    model = db.fit("m", file, "y")
    assert set(model.conditionals.project("value").fetchall()) == {("basic",), (other,)}
    assert (f"In 'plan', 'basic' and {other!r}" in caplog.text) == (other != "plus")
