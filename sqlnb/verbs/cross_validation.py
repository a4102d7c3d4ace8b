"""Judges the model that `fit` would make: each fold is scored by a model of the others."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Any

from sqlnb.engines.base import Engine
from sqlnb.errors import Error, notices
from sqlnb.evaluation import Evaluation
from sqlnb.macros import Column, Plan, shown_rows
from sqlnb.options import JudgingOptions
from sqlnb.snapshot import Snapshot
from sqlnb.verbs import training
from sqlnb.verbs.evaluation import Verdicts
lazy from sqlnb.verbs.tuning import tuned

MOST_FOLDS = 1000


@dataclass(frozen=True)
class Folds:
    # How many parts the rows are in. The first span of time is only learned from.
    parts: int
    # The labelled rows, with the column nb__fold.
    table: str
    classes: str
    keys: list[str]
    # The source, the columns' roles and the options, but no choice that depends on the rows.
    plan: Plan

    @property
    def judged(self) -> range:
        return range(1 if self.plan["time"] else 0, self.parts)

    def teaching(self, fold: int) -> str:
        """The condition on the rows that this fold's model learns from."""
        return f"nb__fold {'<' if self.plan['time'] else '<>'} {fold}"

    def training_rows(self, fold: int) -> str:
        return self._rows(self.plan["columns"], self.teaching(fold))

    def held_out(self, fold: int) -> dict[str, Any]:
        read = [*self.plan["columns"], *self.plan["judged"]["kept"]]
        columns = {column["name"]: column for column in read}
        return {"sql": self._rows(columns.values(), f"nb__fold = {fold}"), "columns": columns}

    def _rows(self, columns: Iterable[Column], condition: str) -> str:
        names = ", ".join(column["sql"] for column in columns)
        return f"(select {names} from {self.table} where {condition}) as nb__some"


def cross_validate[Result](
    engine: Engine[Result], source: object, label: str, count: int, options: Mapping[str, Any]
) -> Evaluation[Result]:
    macros = engine.macros
    given = {name: option for name, option in options.items() if option is not None}
    seed = given.pop("seed", 0)
    macros.check_number("folds", count, 2, MOST_FOLDS, whole=True)
    macros.check_number("seed", seed, 0, 2**63, whole=True)
    roles = {role: given.get(role) for role in ("group", "time", "per")}
    deciding = {name: given.pop(name) for name in JudgingOptions.__annotations__ if name in given}
    macros.judging(deciding, None)

    given = {name: option for name, option in given.items() if name not in roles}
    rows, fitting = training.training_rows(engine, source, label, given, **roles)
    plan = macros.fold_plan(asdict(rows), label, fitting, **roles)
    folds = split(engine, plan, int(count), int(seed))
    judging = macros.judging(deciding, folds.keys)
    verdicts = Verdicts(engine, folds.classes, folds.keys, plan["judged"], judging)
    for fold, model in fold_models(engine, folds, fitting):
        snapshot = Snapshot(engine, model, f"fold {fold + 1}", None)
        verdicts.add(snapshot, folds.held_out(fold), deciding)
    return verdicts.judged(bool(fitting.get("tune")), plan["by"], len(folds.judged), plan)


def split(engine: Engine, plan: Plan, count: int, seed: int) -> Folds:
    macros, parts = engine.macros, count + bool(plan["time"])
    classes = engine.staged(macros.fold_classes(plan))
    if plan["group"] or plan["time"]:
        units = _units(engine, plan, classes, count, seed)
    _check(engine, macros.fold_problem(plan, classes, count))
    if plan["group"] or plan["time"]:
        query = macros.folded_by_unit(plan, classes, units, parts)
    else:
        query = macros.folded_at_random(plan, classes, count, seed, _copies(engine, plan))
    numbered = engine.rows(f"select distinct value, number from {classes} order by number")
    keys = [key for key, _ in numbered]
    return Folds(parts, engine.staged(query), classes, keys, plan)


def _check(engine: Engine, query: str) -> None:
    [(problem,)] = engine.rows(query)
    if problem:
        raise Error(problem)


def _units(engine: Engine, plan: Plan, classes: str, count: int, seed: int) -> str:
    """Scratch that holds each group, or each time, with its part."""
    macros = engine.macros
    if plan["group"]:
        units = engine.staged(macros.dealt_groups(plan, classes, count, seed))
        notice = "Took %s with no %r for one group."
    else:
        units = engine.staged(macros.spanned_times(plan, classes, count))
        notice = "Left out %s with no %r."
    _check(engine, macros.unit_problem(plan, units, count))
    [(without,)] = engine.rows(macros.count_without_unit(plan))
    if without:
        notices.warning(notice, shown_rows(without), (plan["group"] or plan["time"])["name"])
    return units


def _copies(engine: Engine, folded: Plan) -> dict[str, Any] | None:
    """The rows that are copies of others, if any are. Telling takes a model of all the rows."""
    macros = engine.macros
    plan = macros.routed_plan(folded["source"], folded["label"]["name"], folded["options"])
    equal = engine.staged(macros.equal_rows(plan))
    segments = macros.segments_with_repeats(equal)
    if not engine.rows(f"{segments} limit 1"):
        return None
    model = training.checked(engine, macros.routed_fit(plan, strict=False))
    rows = engine.staged(
        f"select * from ({macros.with_copies(equal, model)}) nb__all"
        f" where are_copies and segment in ({segments})"
    )
    [(count,)] = engine.rows(f"select sum(row_count - 1) from {rows}")
    if not count:
        return None
    notices.warning("%s of the rows are copies of others, and share their folds.", f"{count:,}")
    return {"plan": plan, "rows": rows}


def fold_models(
    engine: Engine, folds: Folds, options: Mapping[str, Any]
) -> Iterator[tuple[int, str]]:
    """Each fold that is judged, and scratch that holds the model that judges it."""
    macros, label = engine.macros, folds.plan["label"]["name"]
    # Excluded columns are gone already.
    options = macros.fold_options(options, [column["name"] for column in folds.plan["columns"]])

    def planned(fold: int, trust_sample: bool) -> Plan:
        with _fitting(folds, fold):
            plan = macros.routed_plan(folds.training_rows(fold), label, options, trust_sample)
        return macros.tuned_plan(plan, options) if options.get("tune") else plan

    plans = {fold: planned(fold, trust_sample=True) for fold in folds.judged}
    training.report_choices(engine, plans[folds.judged[-1]])
    counted: dict[object, str] = {}
    for fold, plan in plans.items():
        kinds = _kinds(plan)
        if kinds not in counted:
            alike = _finest([other for other in plans.values() if _kinds(other) == kinds])
            query = macros.fold_statistics(
                alike | {"source": folds.table}, folds.classes, folds.parts
            )
            counted[kinds] = engine.staged(query)
        with _fitting(folds, fold):
            query = macros.fold_model(plan, counted[kinds], folds.teaching(fold))
            model = training.checked(engine, query)
        if macros.misjudged(model, plan):
            plan = planned(fold, trust_sample=False)
            if _kinds(plan) != kinds:
                model = training.checked(engine, macros.routed_fit(plan, strict=False))
        yield fold, tuned(engine, plan, model) if options.get("tune") else model


@contextmanager
def _fitting(folds: Folds, fold: int) -> Iterator[None]:
    """Says which rows a problem is of, where they may be unlike the whole."""
    try:
        yield
    except Error as error:
        if folds.plan["time"]:
            rows = f"the first {fold} of {folds.parts} spans of time"
        elif folds.plan["group"]:
            rows = f"the groups outside fold {fold + 1}"
        else:
            raise
        raise Error(f"Cannot fit {rows}. {error}") from None


def _kinds(plan: Plan) -> object:
    """Folds nearly always agree on these, and then share one count."""
    return tuple((feature["name"], feature["kind"]) for feature in plan["features"])


def _finest(plans: list[Plan]) -> Plan:
    """A plan whose grids are fine enough for all of `plans`. Each model coarsens them again."""
    features = zip(*(plan["features"] for plan in plans), strict=True)
    finest = [max(same, key=lambda feature: feature["grid_bits"] or 0) for same in features]
    return plans[0] | {"features": finest}
