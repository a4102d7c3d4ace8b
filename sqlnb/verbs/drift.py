"""Compares new rows with a model's training rows. The measures are in sql/macros/drift."""

from collections.abc import Mapping
from typing import Any

from sqlnb.engines.base import Result
from sqlnb.snapshot import Snapshot
from sqlnb.sources import columnar
from sqlnb.verbs.training import checked


def drift(snapshot: Snapshot[Result], source: object, options: Mapping[str, Any]) -> Result:
    engine, description = snapshot.engine, snapshot.description
    needed = {feature["name"].lower() for feature in description["features"]}
    needed.add((description["settings"].get("weight") or "").lower())
    rows = columnar(engine, snapshot.open(source, options), lambda name: name.lower() in needed)
    plan = engine.macros.drift_plan(description, rows)
    counts = checked(engine, engine.macros.drift_counts(plan))
    return engine.held(engine.macros.drift(snapshot.table, counts, plan))
