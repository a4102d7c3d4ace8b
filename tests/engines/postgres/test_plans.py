"""The plans that the server chooses, with its default settings."""

import pytest

from sqlnb.engines.postgres import planner
from sqlnb.rendering import hints_of
from tests.support.postgres import fit

CELLS = {"categorical": "'v' || (i + {j}) % (2 + {j} * {j})", "number": "sin(i * {j} + 0.5)"}


class Explained(Exception):
    """Carries a plan, so that its query need not run."""


def nodes(plan, above=()):
    yield plan, above
    for child in plan.get("Plans", []):
        yield from nodes(child, (*above, plan["Node Type"]))


def scans(pg, monkeypatch, call, mark):
    """For each scan of the source by the statement that has `mark`, the nodes above it."""
    execute = pg.engine.connection.execute

    def explaining(statement, **options):
        if mark in statement and statement.startswith("create"):
            query = statement.split("\n; analyze")[0]
            raise Explained(execute(f"explain (format json) {query}").fetchall()[0][0][0]["Plan"])
        return execute(statement, **options)

    with monkeypatch.context() as patch, pytest.raises(Explained) as caught:
        patch.setattr(pg.engine.connection, "execute", explaining)
        call()
    return [
        above for node, above in nodes(caught.value.args[0]) if node.get("Relation Name") == "big"
    ]


def is_parallel(above):
    """The workers do the counting or scoring, and do not merely hand the rows over."""
    return any(node.startswith("Gather") for node in above[:-1])


@pytest.mark.parametrize("kind", ["categorical", "gaussian", "binned"])
def test_fit_and_score_scan_few_times_in_parallel(pg, client, monkeypatch, kind):
    cell = CELLS.get(kind, CELLS["number"])
    cells = ", ".join(f"{cell.format(j=j)} as x{j}" for j in range(1, 21))
    client.execute(f"""
        create table big as select i as id, 'c' || i % 2 as label, {cells}
        from generate_series(1, 3000) as i
    """)
    options = {"source": "big", "features": None, "exclude": ["id"], "numeric": kind}
    model = fit(pg, **options)
    client.execute("insert into big select big.* from big, generate_series(1, 50); analyze big")

    counting = scans(pg, monkeypatch, lambda: fit(pg, **options), "nb__statistics")
    scoring = scans(pg, monkeypatch, lambda: model.predict("big", into="scores"), "nb__found")

    # The first only counts the classes.
    assert 2 <= len(counting) <= 4 and all(map(is_parallel, counting[1:]))
    assert not any("Sort" in above[-2:] for above in counting)
    assert len(scoring) == 1 and is_parallel(scoring[0])


def test_workers_add_up_the_tokens_that_they_find(pg, client, monkeypatch):
    client.execute("""
        create table big as select i % 2 as label,
            repeat('word' || i % 500 || ' and more ', 20) as note
        from generate_series(1, 1000) as i
    """)
    options = {"source": "big", "features": ["note"], "kinds": {"note": "text"}}
    model = fit(pg, **options)
    client.execute("insert into big select big.* from big, generate_series(1, 100); analyze big")

    counting = scans(pg, monkeypatch, lambda: fit(pg, **options), "nb__statistics")
    scoring = scans(pg, monkeypatch, lambda: model.predict("big", into="scores"), "nb__found")

    assert (len(counting), len(scoring)) == (3, 2)
    for found in (counting, scoring):
        [above] = [above for above in found if above[-1] == "ProjectSet"]
        gather = max(at for at, node in enumerate(above) if node.startswith("Gather"))
        assert "Aggregate" in above[gather:]


def test_hints_reach_the_statement_that_runs_their_query(pg, client, monkeypatch):
    client.execute("create table notes as select * from (values ('a b', 0), ('c', 1)) t (note, y)")
    model = pg.fit("noted", "notes", "y", kinds={"note": "text"})
    statements = []
    monkeypatch.setattr(planner, "settings_for", statements.append)

    def hints(run, step):
        statements.clear()
        run()
        return hints_of([sql for sql in statements if step in sql][-1])

    assert hints(lambda: model.conditionals.fetchall(), "nb__smoothed") == {"reads_model"}
    assert hints(lambda: pg.fit("again", "notes", "y"), "nb__statistics") >= {"reads_model"}
    scores, staged = model.predict("notes"), {"into": "noted_scores", "append": True}
    for run in (
        scores.fetchall,
        scores.fetchone,
        lambda: list(scores),
        lambda: model.predict("notes", into="noted_scores"),
        lambda: model.predict("notes", into="noted_scores", replace=True),
        lambda: model.predict("notes", **staged),
    ):
        assert hints(run, "nb__found as") == {"returns_every_row", "splits_tokens"}
    assert set(planner.HINTED_SETTINGS) == {"reads_model", "returns_every_row", "splits_tokens"}
