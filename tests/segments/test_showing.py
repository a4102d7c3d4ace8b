"""Segments on the command line, in files and in the report."""

import pytest

import sqlnb
from sqlnb.cli import app
from tests.support.command import csv_records, invoked, printed

# As numbers, these shops would be one.
TRAIN = "shop,colour,y\n007,red,a\n007,blue,b\n7,red,c\n7,blue,b\n7,red,c\n"
NEW = "shop,colour\n07,red\n7,red\n007,red\n"
UNKNOWN = "1 row got no result, being of an unknown segment: shop = '07'."
NO_VERDICT = "Verdict: none, because the model does not have this row's segment."


@pytest.fixture(scope="module", autouse=True)
def folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("shops"))
        (folder / "train.csv").write_text(TRAIN)
        (folder / "new.csv").write_text(NEW)
        printed("fit", "m", "train.csv", "--label", "y", "--by", "shop")
        yield


def test_codes_in_a_file_are_segments_as_they_are_spelled(caplog):
    scores = csv_records(printed("classify", "train.csv", "new.csv", "--label=y", "--by=shop"))
    assert [row["prediction"] for row in scores] == ["", "c", "a"]
    assert caplog.messages.count(UNKNOWN) == 1


def test_a_row_of_an_unknown_segment_keeps_its_place_among_calculations():
    first, *others = printed("explain", "m", "new.csv", "--worked").split("\n\nRow ")
    assert first == f"Row 1\n{NO_VERDICT}"
    assert [page.split()[:7] for page in others] == [
        ["2", "y", "=", "c", "y", "=", "b"],
        ["3", "y", "=", "a", "y", "=", "b"],
    ]


def test_one_row_gets_one_notice(caplog):
    assert NO_VERDICT in invoked("explain", "m", "-", stdin="shop,colour\n07,red\n").stderr
    assert caplog.messages.count(UNKNOWN) == 1


@pytest.mark.parametrize("command", ["show m --table conditionals", "drift m train.csv"])
def test_a_terminal_shows_the_segment(command, capsys, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setenv("TERM", "dumb")
    app(command.split(), standalone_mode=False)
    starts = [line.split()[:2] for line in capsys.readouterr().out.splitlines()]
    assert ["shop", "feature"] in starts
    assert ["007", "colour"] in starts


def test_a_key_in_a_file_is_never_taken_for_another(db, tmp_path):
    def answers(*shops):
        (file := tmp_path / "new.csv").write_text("shop,x\n" + ",a\n".join(shops) + ",a\n")
        return model.predict(file).project("shop, prediction").fetchall()

    def fitted(*shops):
        rows = "".join(f"{shop},a,c{at}\n" for at, shop in enumerate(shops))
        (file := tmp_path / "train.csv").write_text("shop,x,y\n" + rows)
        return db.fit("m", file, "y", by="shop", kinds={"x": "categorical"})

    model = fitted(7, 2**53, 2**53 + 1)
    assert answers(" 7.0", str(2**53 + 1)) == [(7, "c0"), (2**53 + 1, "c2")]
    assert answers("007", "A12", "7") == [("007", None), ("A12", None), ("7", "c0")]
    (tmp_path / "more.csv").write_text("shop,x,y\n007,a,new\n")
    model.update(tmp_path / "more.csv")
    assert answers("007", "7") == [("007", "new"), ("7", "c0")]

    model = fitted("1.10", "1E3")
    assert answers("1.1", "1000", "1.10") == [("1.1", None), ("1000", None), ("1.10", "c0")]

    rows = {"shop": ["North", "North "], "x": ["a", "a"], "y": ["c0", "c1"]}
    model = db.fit("m", rows, "y", by="shop")
    assert [answer for _, answer in answers("North", "North ", "NORTH")] == ["c0", "c1", None]


def test_groups_in_a_file_keep_their_spelling(db, tmp_path):
    rows = [f"1.{'1' + '0' * (at % 2)},{'ab'[at // 2 % 2]},{at // 2 % 2}\n" for at in range(8)]
    (file := tmp_path / "rows.csv").write_text("customer,x,y\n" + "".join(rows))
    judged = db.cross_validate(file, "y", folds=2, group="customer", per="customer")
    assert judged.summary.project("customer, rows").fetchall() == [("1.1", 4), ("1.10", 4)]


def test_drift_flags_a_feed_of_unknown_segments():
    result = invoked("drift", "m", "new.csv", "--check")
    assert result.exit_code == 3
    assert "33% of rows are of unknown segments" in result.stdout


def test_a_report_lists_few_segments_and_shows_the_largest(tmp_path):
    pytest.importorskip("vl_convert")
    with sqlnb.connect() as db:
        rows = db.sql("""
            select '<b>' || least(i // 4, 4999) as shop, i % 2 as y, i % 2 + i // 4 || 'th' as x
            from range(20001) as t (i)
        """)
        model = db.fit("m", rows, "y", by="shop", kinds={"x": "categorical"})
        page = model.report(tmp_path / "report.html").read_text(encoding="utf-8")
    assert "20,001 rows in 5,000 segments" in page
    assert "largest segment's: <b>shop = &#39;&lt;b&gt;4999&#39;</b>" in page
    assert "4999th" in page
    assert "4998th" not in page
    assert len(page) < 30_000
