"""PostgreSQL's own types, arithmetic and session settings change no result."""

import numpy as np
import pytest

import sqlnb
from tests.support.checks import assert_same_cells, assert_same_rows
from tests.support.engines import store
from tests.support.postgres import fit, with_settings

psycopg = pytest.importorskip("psycopg")


ODD = {
    "datestyle": "German",
    "timezone": "Asia/Tokyo",
    "intervalstyle": "iso_8601",
    "standard_conforming_strings": "off",
    "search_path": "own",
}


def test_session_settings_change_nothing(pg, client, postgres_url):
    client.execute(r"""
        create collation blind (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
        create table events as select
            id, (array['a', 'B', 'c'])[id % 3 + 1] collate blind as label,
            (array['x\y', 'X\Y', 'it''s'])[id % 4] collate blind as path,
            'Some İ wörds\ ' || sky collate blind as note,
            timestamptz '2024-01-01 23:00Z' + id % 5 * interval '1 day' as at,
            date '2024-01-02' + id as day, id % 4 * interval '1 day 1 hour' as took,
            heat, heat / 3 as third
        from weather
    """)
    kinds = dict.fromkeys(["at", "took", "third"], "categorical") | {"note": "text"}
    options = {"features": None, "exclude": ["id"], "kinds": kinds | {"heat": "gaussian"}}
    model = fit(pg, source="events", **options)
    expected = model.predict("events", keep=["id"])
    assert expected.columns[-3:] == ["p_B", "p_a", "p_c"]

    with sqlnb.connect(with_settings(postgres_url, **ODD, extra_float_digits=-3)) as odd:
        again = fit(odd, "again", "events", **options)
        assert_same_rows(again.conditionals, model.conditionals, 1e-14)
        assert_same_rows(again.predict("events", keep=["id"]), expected, 1e-13)

    # A query that runs in the user's own session has none of our settings.
    query = model.to_sql("events", ["id"])
    with psycopg.connect(with_settings(postgres_url, **ODD), autocommit=True) as odd:
        odd.execute("set extra_float_digits = 0")
        for _ in range(2):
            with pytest.raises(psycopg.Error, match="Run: set") as refused:
                odd.execute(query)
            odd.execute(refused.value.diag.message_primary.split("Run: ")[1].rstrip('"'))
        assert_same_cells(odd.execute(query).fetchall(), client.execute(query).fetchall(), 1e-13)


def test_a_padded_label_loses_its_padding(pg, client):
    client.execute("create table padded as select sky, label::char(9) as label from weather")
    model = fit(pg, source="padded", features=["sky"])
    assert_same_rows(model.priors, fit(pg, "plain", features=["sky"]).priors)


def test_its_own_types_mean_what_plain_ones_do(pg, client):
    client.execute("""
        create type mood as enum ('sun', 'rain');
        create domain share as numeric not null;
        create table own_types (
            id int, label mood, code char(6), x share, bag jsonb, tags int[], spot point
        ) partition by hash (id);
        create table one partition of own_types for values with (modulus 2, remainder 0);
        create table two partition of own_types for values with (modulus 2, remainder 1);
        insert into own_types select id, cast(label as mood), sky,
            case when id % 10 = 0 then 'NaN' else cast(heat as numeric) end,
            jsonb_build_object(sky, id % 4 + 1, 'note', 'no count'), array[id % 3, 7], point(id, id)
        from weather
    """)
    plain = pg.sql("""
        select id, label, sky as code, case when id % 10 > 0 then heat end as x,
            array_fill(sky, array[id % 4 + 1]) as bag, array[cast(id % 3 as text), '7'] as tags
        from weather
    """)
    options = {"features": None, "exclude": ["id"], "kinds": {"bag": "tokens", "x": "gaussian"}}
    expected = fit(pg, "plain", plain, **options).predict(plain, keep=["id"])
    scores = fit(pg, source="own_types", **options).predict("own_types", keep=["id"], into="scores")

    assert_same_rows(scores, expected)
    assert pg.sql("select distinct pg_typeof(prediction) from scores").fetchall() == [("mood",)]


@pytest.mark.parametrize("kind", ["gaussian", "binned"])
def test_extreme_numbers_neither_overflow_nor_underflow(pg, db, kind):
    random = np.random.default_rng(0)
    label = random.integers(0, 2, 700)
    rows = {
        "label": label,
        "tiny": (label + random.random(700)) * 1e-200,
        "p_value": 10 ** -random.uniform(0, 323, 700) * label,
        "huge": random.choice([-1, 1], 700) * 10 ** random.uniform(0, 308, 700),
        "apart": label * 40 + random.normal(size=700),
    }
    store(pg, "extremes", rows)
    ours, theirs = (each.fit("m", rows, "label", numeric=kind) for each in (pg, db))

    assert_same_rows(ours.predict(rows, keep=[]), theirs.predict(rows, keep=[]), ordered=True)
    assert ours.evaluate("extremes").brier == pytest.approx(theirs.evaluate(rows).brier)
    for read in (ours.features, ours.explain("extremes", top=1), ours.drift("extremes")):
        assert read.fetchall()
    assert ours.update("extremes").priors.fetchall()[0][1] == 2 * sum(label == 0)


def test_searches_find_every_value_and_edge_and_no_other(pg, db):
    values, edges = [f"v{at}" for at in range(300)], [-5.5, 0, 1e-9, 3, 1e99]
    near = [
        np.nextafter(edge, side) for edge in [*edges, -1e100, 1e100] for side in (-1e300, 1e300)
    ]
    numbers = [*edges, *near, -1e100, 1e100, -0.0, np.inf, -np.inf, np.nan, None]
    random = np.random.default_rng(1)
    rows = {
        "label": random.integers(0, 2, 2000),
        "word": random.choice([*values, None], 2000),
        "x": random.choice(numbers, 2000),
    }
    new = {"word": [*values, "", "v300", "V1", None], "x": (numbers * 20)[:304]}
    options = {"bins": {"x": edges}, "missing": "value"}
    ours, theirs = (each.fit("m", rows, "label", **options) for each in (pg, db))

    assert_same_rows(ours.predict(new, keep=[]), theirs.predict(new, keep=[]), ordered=True)


@pytest.mark.parametrize("classes", [120, 260])
def test_many_classes(pg, db, classes):
    rows = {
        "label": [at % classes for at in range(700)],
        "x": [f"v{at % 7}" for at in range(700)],
    }
    ours, theirs = (each.fit("m", rows, "label") for each in (pg, db))
    new = {"x": ["v1", "v6"], "label": [1, 2]}

    assert_same_rows(ours.predict(new), theirs.predict(new))
    # With four ranks, 260 classes are more than the wide form has columns for.
    assert_same_rows(ours.predict(new, top_k=4), theirs.predict(new, top_k=4))
    assert ours.evaluate(new).log_loss == pytest.approx(theirs.evaluate(new).log_loss)


def test_more_features_than_a_select_list_can_hold_twice(pg, db):
    rows = {f"x{j}": [at * j % 5 > 2 for at in range(6)] for j in range(840)}
    rows["label"] = [at % 2 for at in range(6)]
    ours, theirs = (each.fit("m", rows, "label") for each in (pg, db))

    assert_same_rows(ours.predict(rows), theirs.predict(rows), ordered=True)
    assert_same_rows(ours.evaluate(rows).summary, theirs.evaluate(rows).summary)


def test_a_respelled_label_is_refused(pg):
    model = pg.fit("m", {"x": ["u", "v"], "y": ["Sí", "no"]}, "y")
    with pytest.raises(sqlnb.Error, match="'SÍ. ' where the model has 'Sí'"):
        model.evaluate({"x": ["u", "v"], "y": ["SÍ. ", "no"]})
