"""Judges the model that `fit` would make: each fold is scored by a model of the others."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from sqlnb.engines.base import Engine
from sqlnb.errors import Error, notices
from sqlnb.evaluation import Evaluation
from sqlnb.macros import Plan
from sqlnb.options import JudgingOptions
from sqlnb.snapshot import Snapshot
from sqlnb.verbs import evaluation, training
lazy from sqlnb.verbs.tuning import tuned

MOST_FOLDS = 1000


@dataclass(frozen=True)
class Folds:
    count: int
    # The labelled rows, with the column nb__fold.
    table: str
    classes: str
    keys: list[str]
    # The source, label, weight and options, but no choice that depends on the rows.
    plan: Plan
    columns: dict[str, Any]
    unlabelled_rows: int

    def rows(self, comparison: str, fold: int) -> str:
        names = ", ".join(column["sql"] for column in self.columns.values())
        return f"(select {names} from {self.table} where nb__fold {comparison} {fold}) as nb__part"


def cross_validate[Result](
    engine: Engine[Result], source: object, label: str, count: int, options: Mapping[str, Any]
) -> Evaluation[Result]:
    macros = engine.macros
    given = {name: option for name, option in options.items() if option is not None}
    seed = given.pop("seed", 0)
    macros.check_number("folds", count, 2, MOST_FOLDS, whole=True)
    macros.check_number("seed", seed, 0, 2**63, whole=True)
    deciding = {name: given.pop(name) for name in JudgingOptions.__annotations__ if name in given}
    macros.judging(deciding, None)

    rows, fitting = training.training_rows(engine, source, label, given)
    folds = split(engine, rows, label, fitting, int(count), int(seed))
    judging = macros.judging(deciding, folds.keys)
    verdicts = []
    for fold, model in enumerate(fold_models(engine, folds, fitting)):
        snapshot = Snapshot(engine, model, f"fold {fold + 1}", None)
        held_out = {"sql": folds.rows("=", fold), "columns": folds.columns}
        own = [known["key"] for known in snapshot.description["classes"]]
        for key in judging["named"]:
            if key not in own:
                raise Error(f"The class {key!r} has one row, too few to judge a decision about it.")
        query = evaluation.verdict_query(snapshot, held_out, folds.plan, judging, folds.keys)
        verdicts.append(f"select * from {engine.staged(query)}")

    all_verdicts = f"({macros.unioned(verdicts)}) as nb__all_verdicts"
    shapes = macros.wide_shapes(all_verdicts, folds.classes, folds.keys, judging)
    is_tuned = bool(fitting.get("tune"))
    return evaluation.judged(
        engine, shapes, judging, folds.plan, is_tuned, folds.count, folds.unlabelled_rows
    )


def split(
    engine: Engine, rows: str, label: str, options: Mapping[str, Any], count: int, seed: int
) -> Folds:
    macros = engine.macros
    plan = macros.fold_plan(rows, label, options)
    classes = engine.staged(macros.fold_classes(plan))
    [(problem,)] = engine.rows(macros.fold_problem(plan, classes, count))
    if problem:
        raise Error(problem)
    keys = [key for (key,) in engine.rows(f"select value from {classes} order by number")]
    table = engine.staged(macros.folded(plan, classes, count, seed, _copies(engine, plan)))
    [(unlabelled,)] = engine.rows(macros.unlabelled_count(plan))
    columns = {column["name"]: column for column in plan["columns"]}
    return Folds(count, table, classes, keys, plan, columns, unlabelled)


def _copies(engine: Engine, folded: Plan) -> dict[str, Any] | None:
    """The rows that are copies of others, if any are. Telling takes a model of all the rows."""
    macros = engine.macros
    plan = macros.routed_plan(folded["source"], folded["label"]["name"], folded["options"])
    equal = engine.staged(macros.equal_rows(plan))
    if engine.rows(macros.has_repeats(equal)) != [(True,)]:
        return None
    model = training.checked(engine, macros.routed_fit(plan, strict=False))
    rows = engine.staged(macros.copied_rows(equal, model))
    [(count,)] = engine.rows(f"select sum(row_count - 1) from {rows}")
    if not count:
        return None
    notices.warning("%s of the rows are copies of others, and share their folds.", f"{count:,}")
    return {"plan": plan, "rows": rows}


def fold_models(engine: Engine, folds: Folds, options: Mapping[str, Any]) -> Iterator[str]:
    """For each fold, scratch that holds the model of the other folds."""
    macros, label = engine.macros, folds.plan["label"]["name"]
    # Excluded columns are gone already.
    options = macros.fold_options(options, folds.columns)

    def planned(fold: int, trust_sample: bool) -> Plan:
        plan = macros.routed_plan(folds.rows("<>", fold), label, options, trust_sample)
        return macros.tuned_plan(plan, options) if options.get("tune") else plan

    plans = [planned(fold, trust_sample=True) for fold in range(folds.count)]
    training.report_choices(engine, plans[0])
    counted: dict[object, str] = {}
    for fold, plan in enumerate(plans):
        kinds = _kinds(plan)
        if kinds not in counted:
            alike = _finest([other for other in plans if _kinds(other) == kinds])
            query = macros.fold_statistics(
                alike | {"source": folds.table}, folds.classes, folds.count
            )
            counted[kinds] = engine.staged(query)
        model = training.checked(engine, macros.fold_model(plan, counted[kinds], fold))
        if macros.misjudged(model, plan):
            plan = planned(fold, trust_sample=False)
            if _kinds(plan) != kinds:
                model = training.checked(engine, macros.routed_fit(plan, strict=False))
        if options.get("tune"):
            model = tuned(engine, plan, model)
        yield model


def _kinds(plan: Plan) -> object:
    """Folds nearly always agree on these, and then share one count."""
    return tuple((feature["name"], feature["kind"]) for feature in plan["features"])


def _finest(plans: list[Plan]) -> Plan:
    """A plan whose grids are fine enough for all of `plans`. Each model coarsens them again."""
    features = zip(*(plan["features"] for plan in plans), strict=True)
    finest = [max(same, key=lambda feature: feature["grid_bits"] or 0) for same in features]
    return plans[0] | {"features": finest}
