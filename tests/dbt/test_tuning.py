"""dbt scores a model that Python tuned."""

import sqlnb
from tests.support.checks import assert_same
from tests.support.rows import entangled
from tests.support.tables import create
from tests.support.tuning import stored


def test_a_tuned_model_scores_the_same_in_dbt(example):
    project = example()
    with sqlnb.connect(project.database) as db:
        db.fit("m", entangled(0), "y", tune=True, kinds={"height": "gaussian"})
        assert stored(db, "pairing")
        create(db, "fresh", entangled(1, 60).to_pydict() | {"id": range(60)})

    project.add_sources("main", "m", "fresh")
    inputs = "source('main', 'm'), source('main', 'fresh')"
    call = f"sqlnb.predict({inputs}, keep=['id'], probabilities=['c00'])"
    for materialized in ("table", "view"):
        project.add_model(f"as_{materialized}", call, materialized, tags="tuned")
    project.dbt("run", "--select", "tag:tuned")

    with sqlnb.connect(project.database) as db:
        expected = db.model("m").predict("fresh", keep=["id"], probabilities=["c00"]).order("id")
        for name in ("as_table", "as_view"):
            assert_same(db.sql(f"from {name} order by id"), expected)
