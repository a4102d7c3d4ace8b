"""A model as it was at one moment, with what queries on it need."""

import uuid
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from numbers import Real
from typing import Any

from sqlnb.engines.base import Engine
from sqlnb.errors import notices
from sqlnb.files import Known
from sqlnb.macros import Plan, Rows
from sqlnb.sources import Source, columnar, open_source
from sqlnb.sources.single_row import SingleRow

MOST_LAYOUTS = 32


@dataclass
class Snapshot[Result = Any]:
    """Read its properties inside the transaction in which `fingerprint` was last confirmed."""

    engine: Engine[Result]
    table: str
    name: str
    fingerprint: object

    def __post_init__(self) -> None:
        # Describing a model also checks it.
        self.description = self.engine.macros.described(self.table, self.name)
        self._single_queries: dict[object, str] = {}

    @property
    def plan(self) -> Plan:
        return self.engine.macros.lookup_plan(self.table, self.description)

    @cached_property
    def blank_posteriors(self) -> Rows:
        return self.engine.macros.blank_posteriors(self.table)

    @cached_property
    def joined_terms(self) -> object:
        if not self.plan["joins_terms"]:
            return None
        return self.engine.set_aside(self.engine.macros.joined_terms(self.table, self.plan))

    def registered_terms(self) -> str | None:
        """The name under which this call's queries read the joined terms, if there are any."""
        held = self.joined_terms
        return None if held is None else self.engine.register("nb__held", held)

    def open(self, source: object, reading: Mapping[str, Any], labelled: bool = False) -> Source:
        """Rows for this model. With `labelled`, a file's label and weight are read as such."""
        return open_source(
            self.engine, source, reading, lambda: self.known_columns(labelled), scoring=True
        )

    def countable(self, source: Source, labelled: bool) -> str:
        """The rows where counting can scan the model's columns many times."""
        settings = self.description["settings"]
        names = [column["name"] for column in self.description["features"] + self.description["by"]]
        names += [settings.get("weight"), settings["label"] if labelled else None]

        def needed(columns: Mapping[str, Any]) -> list[str]:
            found = self.engine.macros.matching_columns(columns, names)
            return [column["name"] for column in found if column]

        return columnar(self.engine, source, needed).sql

    def scoring_query(self, source: Source, **output: Any) -> str:
        """It is good for this call only."""
        macros, rows = self.engine.macros, asdict(source)
        if not self.route(rows, output):
            self.explain_threshold(output)
            return self.joining(
                lambda model: macros.joined_predict(model, self.description, rows, **output)
            )
        rows["may_reorder"] = source.ordered and not self.engine.keeps_order()
        return self._rendered(rows, output)

    def route(self, rows: Mapping[str, Any], output: Mapping[str, Any]) -> Plan | None:
        """The plan of the wide form, or None where the join suits these rows."""
        return self.engine.macros.route(self.table, self.description, rows, output)

    def joining(self, query: Callable[[str], str]) -> str:
        """A query that joins to the model, for a result that must not follow a refit."""
        engine = self.engine
        counts = sum(feature["counts"] for feature in self.description["features"])
        if counts > engine.macros.thresholds()["copied_counts"]:
            return f"select * from {engine.staged(query(self.table))}"
        return engine.on_copy(self.table, query)

    def can_prepare(self, row: SingleRow, **output: Any) -> bool:
        """Whether one row is worth a query in the wide form, which later rows can share."""
        is_prepared = (row.layout, repr(output)) in self._single_queries
        return is_prepared or bool(self.engine.can_prepare and self.route({"example": row}, output))

    def score_single(self, row: SingleRow, **output: Any) -> Result:
        """Planning costs far more than scoring one row, so each layout of row is planned once."""
        key = (row.layout, repr(output))
        if key not in self._single_queries:
            if len(self._single_queries) >= MOST_LAYOUTS:
                self._single_queries.clear()
            rows = {
                "sql": row.relation(as_parameters=True),
                "example": row.relation(as_parameters=False),
                # This avoids joins, which take longer to start than one row takes to score.
                "ordered": True,
            }
            # A prepared query keeps the terms registered for it, so no other model may share it.
            self._single_queries[key] = f"-- {uuid.uuid4().hex}\n{self._rendered(rows, output)}"
        self.registered_terms()
        return self.engine.run_prepared(self._single_queries[key], row.constants)

    def _rendered(self, rows: Mapping[str, Any], output: Mapping[str, Any]) -> str:
        self.explain_threshold(output)
        return self.engine.macros.wide_predict(self.plan, rows, self.registered_terms(), **output)

    def explain_threshold(self, output: Mapping[str, Any]) -> None:
        if isinstance(output.get("threshold"), Real) and len(self.description["classes"]) == 2:
            notices.info(
                "The threshold is for the class %r.", self.description["classes"][1]["key"]
            )

    def report_unknown_segments(self, rows: str) -> None:
        by = self.description["by"]
        for notice in self.engine.macros.unknown_segment_notices(self.table, by, rows):
            notices.warning("%s", notice)

    def known_columns(self, labelled: bool) -> dict[str, Known]:
        """How to read a file for this model."""
        literal = self.engine.macros.literal
        known = {}
        for column in self.description["by"]:
            name, family = column["name"], column["family"]
            spellings = self._values("class", column=self.engine.macros.by_column(name))
            known[name] = Known(family, spellings if family == "text" else None, role="key")
        for feature in self.description["features"]:
            name, kind, family = feature["name"], feature["kind"], feature["family"]
            if kind == "text":
                known[name] = Known("text", role="prose")
            elif kind == "categorical" and family == "text":
                known[name] = Known(family, self._values("count", f"feature = {literal(name)}"))
            else:
                known[name] = Known(family)
        if labelled:
            settings = self.description["settings"]
            family = self.description["class_column"]["family"]
            values = self._values("class") if family == "text" else None
            known[settings["label"]] = Known(family, values, role="label")
            if settings.get("weight") is not None:
                known[settings["weight"]] = Known("number")
        return known

    def _values(self, part: str, condition: str = "true", column: str = "value") -> str:
        return f"select distinct {column} from {self.table} where part = '{part}' and {condition}"
