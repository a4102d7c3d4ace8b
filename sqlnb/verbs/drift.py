"""Compares new rows with a model's training rows. The measures are in analyses/drift."""

from sqlnb.snapshot import Snapshot
from sqlnb.sources import Source
from sqlnb.verbs.training import checked


def drift[Result](snapshot: Snapshot[Result], source: Source) -> Result:
    engine, rows = snapshot.engine, snapshot.countable(source, labelled=False)
    plan = engine.macros.drift_plan(snapshot.description, rows)
    snapshot.report_unknown_segments(rows)
    counts = checked(engine, engine.macros.drift_counts(plan))
    return engine.held(engine.macros.drift_comparison(snapshot.table, counts, plan))
