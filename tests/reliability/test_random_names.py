"""Random hostile names and values give the numbers that tame ones do, through every interface."""

import csv
import io
import random
from html.parser import HTMLParser

import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

import sqlnb
from sqlnb.macros import literal
from sqlnb.sklearn import NaiveBayes
from tests.support.checks import assert_close
from tests.support.command import invoked
from tests.support.tables import column, create, probabilities

PIECES = [
    *["'", '"', "\\", "`", ";", ",", "--", "/*", "*/", "$1", "$$", "?", "%s", "{0}", "\n", "\t"],
    *["{{ 7 * 7 }}", "{% if %}", "{#", "<planted>", "</script>", "&amp;", "[/red]", "\x1b[2J"],
    *["'); drop table t; --", "客户", "👍", "\u202e", "null", " & ", "\\N"],
]


class Rows:
    """The same twelve rows, under tame names or, given a seed, hostile ones."""

    def __init__(self, seed=None):
        rng = random.Random(seed)
        pieces = [] if seed is None else rng.sample(PIECES, len(PIECES))
        self.model, self.x, self.z, self.y, u, v, a, b = (
            f"{'' if seed is None or at < 4 else '='}{at}{''.join(pieces[at::8])}e"
            for at in range(8)
        )
        self.classes = [a, b]
        self.cells = {
            self.x: [u, u, u, v, v, u] * 2,
            self.z: [1.5, 2.5, 1.0, 7.5, 9.0, 4.0] * 2,
            self.y: [a, a, a, b, b, b] * 2,
        }

    def fit(self, db, **options):
        return db.fit(self.model, create(db, "t", self.cells), self.y, **options)


def numbers_from_python(db, rows):
    model = rows.fit(db, kinds={rows.z: "gaussian"})
    model.update("t").update("t").forget("t")
    other = db.fit(f"{rows.model}2", "t", rows.y, kinds={rows.z: "gaussian"})
    merged = db.merge(f"{rows.model}3", [model, other])
    one = {name: cells[0] for name, cells in rows.cells.items()}
    return [
        *probabilities(merged.predict("t", costs={rows.classes[1]: 3}, top_k=2)).ravel(),
        *probabilities(model.predict(one)).ravel(),
        *sorted(column(model.explain("t"), "evidence")),
        *sorted(column(model.explain("t", top=1), "evidence")),
        model.evaluate("t").log_loss,
        len(model.drift("t")),
    ]


@pytest.fixture(scope="module")
def tame():
    with sqlnb.connect() as db:
        return numbers_from_python(db, Rows()), probabilities(Rows().fit(db).predict("t"))


@pytest.fixture(params=range(2))
def rows(request):
    return Rows(request.param)


def test_python(db, rows, tame):
    assert_close(numbers_from_python(db, rows), tame[0])


def test_cross_validation(db, rows):
    rows.cells[rows.x] = rows.cells[rows.y]
    create(db, "t", rows.cells)
    assert db.cross_validate("t", rows.y, folds=2, features=[rows.x]).accuracy == 1


def test_stored_macros(db, rows, tame):
    rows.fit(db)
    db.sql(f"create table m as from nb_fit('t', {literal(rows.y)})")
    shown = ", ".join(map(literal, rows.classes))
    scores = db.sql(f"from nb_predict('m', 't', probabilities := [{shown}])")
    assert_close(sorted(probabilities(scores).tolist()), sorted(tame[1].tolist()))


def test_estimator(rows, tame):
    frame = pd.DataFrame(rows.cells)
    labels = frame.pop(rows.y)
    estimator = NaiveBayes().fit(frame, labels)
    assert list(estimator.classes_) == rows.classes
    assert_close(estimator.predict_proba(frame), tame[1])


def test_command_line_and_files(rows, tame, tmp_path):
    folder = tmp_path / "it's [a] {{b}} $1"
    folder.mkdir()
    source, sheet = str(folder / "rows.csv"), str(folder / "out.xlsx")
    pd.DataFrame(rows.cells).to_csv(source, index=False)

    def printed(*arguments):
        # As bytes, whose line ends nothing translates.
        return invoked(*arguments, "--db", folder / "shop.duckdb").stdout_bytes.decode()

    printed("fit", rows.model, source, "--label", rows.y)
    printed("predict", rows.model, source, "-o", sheet)
    header, *lines = csv.reader(io.StringIO(printed("predict", rows.model, source), newline=""))
    assert header[:3] == list(rows.cells)
    assert [line[0] for line in lines] == rows.cells[rows.x]
    assert_close([list(map(float, line[-2:])) for line in lines], tame[1])
    cells = (
        CalamineWorkbook.from_path(sheet).get_sheet_by_index(0, load_merged_cells=False).to_python()
    )
    assert [line[2] for line in cells[1:]] == rows.cells[rows.y]


def test_pages_and_terminals_show_text_as_text(db, rows, tmp_path):
    model = rows.fit(db)
    evaluation = model.evaluate("t")
    report = model.report(tmp_path / "report.html", "t").read_text(encoding="utf-8")
    for page in (report, model._repr_html_(), evaluation._repr_html_()):
        tags, parser = [], HTMLParser()
        parser.handle_starttag = lambda tag, _, tags=tags: tags.append(tag)
        parser.feed(page)
        assert "table" in tags
        assert "planted" not in tags
    assert "\x1b" not in str(model) + str(evaluation)
