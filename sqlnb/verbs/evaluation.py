"""Judges a model on labelled rows. The metrics are in sql/macros/analyses/evaluate."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from sqlnb.engines.base import Engine
from sqlnb.errors import Error, notices
from sqlnb.evaluation import Evaluation, class_sections
from sqlnb.snapshot import Snapshot
from sqlnb.sources import Source


def evaluate[Result](
    snapshot: Snapshot[Result], source: Source, given: Mapping[str, Any]
) -> Evaluation[Result]:
    engine, macros, description = snapshot.engine, snapshot.engine.macros, snapshot.description
    keys = [known["key"] for known in description["classes"]]
    judging = macros.judging(given, keys)
    rows = asdict(source) | {"columns": macros.columns(source.sql)}
    columns = macros.judged_columns(description, rows["columns"], source.sql, judging)
    if not snapshot.route(rows, {"keep": [], "probabilities": False, **given}):
        query = macros.held_verdicts(snapshot.table, description, rows, columns, judging)
        shapes = macros.held_shapes(engine.staged(query), snapshot.table)
    else:
        verdicts = engine.staged(verdict_query(snapshot, rows, columns, judging, keys))
        shapes = macros.wide_shapes(verdicts, snapshot.table, keys, judging)
    return judged(engine, shapes, judging, columns, description["is_tuned"])


def verdict_query(
    snapshot: Snapshot,
    rows: Mapping[str, Any],
    columns: Mapping[str, Any],
    judging: Mapping[str, Any],
    keys: Sequence[str],
) -> str:
    """The one pass that scores. Run it before asking for another."""
    engine, terms = snapshot.engine, snapshot.registered_terms()
    return engine.macros.wide_verdicts(snapshot.plan, rows, terms, columns, judging, keys)


def judged[Result](
    engine: Engine[Result],
    shapes: str,
    judging: Mapping[str, Any],
    columns: Mapping[str, Any],
    is_tuned: bool,
    folds: int | None = None,
    unscored_rows: int = 0,
) -> Evaluation[Result]:
    """Stores each step from the verdicts in `shapes` once, for all the results to share."""
    ctes, inline = f"with {shapes}", engine.macros.materialized(False)
    for name, step in engine.macros.evaluation_steps(judging).items():
        ctes += f",\n{name} as {inline} (select * from {engine.staged(f'{ctes} {step}')})"
    [(problem,)] = engine.rows(f"{ctes} {engine.macros.evaluation_problem()}")
    if problem:
        raise Error(problem)
    tables: dict[str, Any] = {
        name: engine.held(f"{ctes} {query}")
        for name, query in engine.macros.evaluation_tables(judging, unscored_rows).items()
    }
    metrics = tables["summary"].columns
    [numbers] = engine.cells(tables["summary"], [], metrics)
    evaluation: Evaluation[Result] = Evaluation(
        **dict(zip(metrics, numbers, strict=True)),
        **tables,
        label=columns["label"]["name"],
        weight=columns["weight"] and columns["weight"]["name"],
        is_tuned=is_tuned,
        folds=folds,
        _sections=class_sections(engine, tables["per_class"], tables["confusion"]),
    )
    if evaluation.unlabelled_rows:
        notices.warning(
            "%s", engine.macros.unlabelled_notice(evaluation.unlabelled_rows, evaluation.label)
        )
    return evaluation
