"""Runs the queries that turn a source into a model's rows."""

from collections.abc import Iterable, Mapping
from typing import Any

from sqlnb.engines.base import Engine
from sqlnb.errors import Error, notices
from sqlnb.files import OTHER_COLUMNS, Known
from sqlnb.sources import Source, columnar, open_source, split_file_options
from sqlnb.verbs.lookalikes import report_lookalikes
lazy from sqlnb.verbs.tuning import tuned


def training_rows(
    engine: Engine, source: object, label: str, given: Mapping[str, Any], **roles: object
) -> tuple[Source, dict[str, Any]]:
    """Rows that are cheap to count, and the given options of `fit`.

    `roles` names the further columns that cross-validation needs: `group`, `time` and `per`.
    """
    reading, fitting = split_file_options(given)
    options = engine.macros.fit_options(fitting)
    others = [str(name).lower() for name in roles.values() if name]

    def is_feature(column: object) -> bool:
        is_listed = options["features"] is None or column in options["features"]
        return is_listed and column not in options["exclude"]

    def is_needed(column: str) -> bool:
        has_role = column in (label, options["weight"], *options["by"]) or column.lower() in others
        return has_role or is_feature(column)

    per = None if is_feature(roles.get("per")) else roles.get("per")
    keys = [name for name in (*options["by"], roles.get("group"), per) if isinstance(name, str)]
    opened = open_source(
        engine, source, reading, lambda: _known(label, keys, options), scoring=False
    )
    return columnar(engine, opened, lambda columns: [*filter(is_needed, columns)]), fitting


def train(engine: Engine, rows: Source, label: str, options: Mapping[str, Any]) -> str:
    """Scratch that holds the model of `rows`."""
    for trust_sample in (True, False):
        plan = engine.macros.routed_plan(rows.sql, label, options, trust_sample)
        if options.get("tune"):
            plan = engine.macros.tuned_plan(plan, options)
        model = checked(engine, engine.macros.routed_fit(plan, strict=False))
        if not engine.macros.misjudged(model, plan):
            break
    report_choices(engine, plan)
    report_lookalikes(engine, model, plan)
    report_unlabelled(engine, plan)
    if options.get("tune"):
        return tuned(engine, plan, model)
    return model


def checked(engine: Engine, query: str) -> str:
    """Runs a query that assembles a model, and raises the problem that it found, if any."""
    model = engine.staged(query)
    for (problem,) in engine.rows(f"select detail from {model} where part = 'problem'"):
        raise Error(problem)
    return model


def report_unlabelled(engine: Engine, plan: Mapping[str, Any]) -> None:
    [(count,)] = engine.rows(engine.macros.unlabelled_count(plan))
    if count:
        notices.warning("%s", engine.macros.unlabelled_notice(count, plan["label"]["name"]))


def report_choices(engine: Engine, plan: Mapping[str, Any]) -> None:
    by_kind: dict[str, list[str]] = {}
    for feature in plan["candidates"]:
        if feature["kind"] == "ignored":
            notices.warning("%s", engine.macros.ignored_notice(feature))
        else:
            by_kind.setdefault(feature["kind"], []).append(feature["name"])
    for kind, names in by_kind.items():
        notices.info("%s: %s", kind.capitalize(), ", ".join(names))
    for notice in engine.macros.lone_bin_notices(plan):
        notices.warning("%s", notice)


def _known(label: str, keys: Iterable[str], options: Mapping[str, Any]) -> dict[str, Known]:
    """What the options say about a file's columns."""
    by_kind = {"text": Known("text", role="prose"), "categorical": Known(None, role="category")}
    known = {column: by_kind[kind] for column, kind in options["kinds"].items() if kind in by_kind}
    if options["numeric"] == "categorical":
        named = [*options["kinds"], *options["bins"]]
        known = dict.fromkeys(named, Known(None)) | known | {OTHER_COLUMNS: by_kind["categorical"]}
    if options["weight"]:
        known[options["weight"]] = Known("number")
    as_features = [*(options["features"] or []), *options["kinds"], *options["bins"]]
    known |= {key: Known(None, role="key") for key in keys if key not in as_features}
    return known | {label: Known(None, role="label")}
