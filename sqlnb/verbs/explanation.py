"""Runs the queries that give the reasons behind predictions."""

from dataclasses import asdict, replace
from itertools import batched, groupby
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
    description, rows = snapshot.description, asdict(source)
    snapshot.report_unknown_segments(source.sql)
    # The result runs when it is read, so it holds on to what it needs of today's model.
    if top and (wide := snapshot.route(rows, {"top": options["top"]})):
        plan = macros.reason_plan(wide, rows)
        held = engine.set_aside(macros.numbered_reasons(snapshot.table, plan))
        reasons = engine.register("nb__held", held)
        return engine.relation(macros.wide_explain(plan, rows, reasons, options, keep))
    rows["ordered"] = True
    return engine.relation(
        snapshot.joining(lambda model: macros.long_explain(model, description, rows, options, keep))
    )


def calculations(snapshot: Snapshot, source: Source, **decision: Any) -> list[Calculation]:
    """Each row's calculation, ending in the answer that `predict` gives."""
    engine, description = snapshot.engine, snapshot.description
    classes = [entry["key"] for entry in description["classes"]]
    scores = snapshot.scoring_query(replace(source, ordered=True), keep=[], **decision)
    shown = f"{engine.macros.as_text('prediction')}, confidence, nb__answers.*"
    answers = engine.rows(built_on(f"select {shown} from ({scores}) as nb__answers", scores))
    steps = engine.rows(engine.macros.worked_steps(snapshot.table, description, asdict(source)))
    label = description["settings"]["label"]
    # A row of an unknown segment has no steps, and any other has those of its segment's classes.
    worked = [Calculation(label, [], [], [], None, None)] * len(answers)
    for row, of_row in groupby(steps, lambda step: step[0]):
        entries, answer = [Step(*step[1:]) for step in of_row], answers[row - 1]
        places = sorted({entry.position - 1 for entry in entries})
        own = [classes[at] for at in places]
        lines = [list(line) for line in batched(entries, len(own), strict=True)]
        posteriors = [answer[at - len(classes)] for at in places]
        worked[row - 1] = Calculation(label, own, lines, posteriors, *answer[:2])
    return worked
