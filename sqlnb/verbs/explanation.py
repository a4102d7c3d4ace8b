"""Runs the queries that give the reasons behind predictions."""

from dataclasses import asdict, replace
from itertools import groupby
from typing import Any, NamedTuple

from sqlnb.rendering import built_on
from sqlnb.snapshot import Snapshot
from sqlnb.sources import Source


class Step(NamedTuple):
    """One class's entry in one line of a calculation. `evidence` is its logarithm."""

    step: str
    feature: str | None
    value: str | None
    position: int
    evidence: float
    p: float | None
    above: float | None
    below: float | None
    exponent: float | None
    mean: float | None
    variance: float | None


class Calculation(NamedTuple):
    """How one row was scored. Each line has a step for each class."""

    label: str
    classes: list[str]
    lines: list[list[Step]]
    posteriors: list[float]
    prediction: str | None
    confidence: float | None


def explain[Result](
    snapshot: Snapshot[Result], source: Source, top: int | None, keep: object, prior: bool
) -> Result:
    engine, macros = snapshot.engine, snapshot.engine.macros
    options = macros.explain_options(top, prior)
    features, rows = snapshot.description["features"], asdict(source)
    # The result runs when it is read, so it holds on to what it needs of today's model.
    if top and (wide := snapshot.route(rows, {"top": options["top"]})):
        plan = macros.reason_plan(wide, rows)
        held = engine.set_aside(macros.numbered_reasons(snapshot.table, plan))
        reasons = engine.register("nb__held", held)
        return engine.relation(macros.wide_explain(plan, rows, reasons, options, keep))
    rows["ordered"] = True
    return engine.relation(
        snapshot.joining(lambda model: macros.long_explain(model, features, rows, options, keep))
    )


def calculations(snapshot: Snapshot, source: Source, **decision: Any) -> list[Calculation]:
    """Each row's calculation, ending in the answer that `predict` gives."""
    engine, description = snapshot.engine, snapshot.description
    classes = [entry["key"] for entry in description["classes"]]
    scores = snapshot.scoring_query(replace(source, ordered=True), keep=[], **decision)
    shown = f"{engine.macros.as_text('prediction')}, confidence, nb__answers.*"
    answers = engine.rows(built_on(f"select {shown} from ({scores}) as nb__answers", scores))
    steps = engine.rows(
        engine.macros.worked_steps(snapshot.table, description["features"], asdict(source))
    )
    worked = []
    for (_, of_row), answer in zip(groupby(steps, lambda step: step[0]), answers, strict=True):
        entries, width = [Step(*step[1:]) for step in of_row], len(classes)
        lines = [entries[at : at + width] for at in range(0, len(entries), width)]
        label = description["settings"]["label"]
        worked.append(Calculation(label, classes, lines, list(answer[-width:]), *answer[:2]))
    return worked
