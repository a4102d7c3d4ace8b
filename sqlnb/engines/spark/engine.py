"""Runs queries in a SparkSession. Spark reads every row, and driver.py only the counts."""

import hashlib
import re
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Any

from duckdb import DuckDBPyRelation
from py4j.protocol import Py4JError
from pyspark.errors import AnalysisException, PySparkException
from pyspark.sql import DataFrame, SparkSession

from sqlnb.engines.base import Engine
from sqlnb.engines.spark.catalog import SparkCatalog
from sqlnb.engines.spark.driver import Driver, ForDriver
from sqlnb.engines.spark.frames import can_be_rescanned, from_arrow, from_duckdb, holding
from sqlnb.errors import Error, notices
from sqlnb.macros import Macros, Step
from sqlnb.names import Table
from sqlnb.rendering import MESSAGE_PREFIX

# Scratch is no view in the session, but a DataFrame that is passed to each query that names it.
_NAME = re.compile(r"nb__[0-9a-f]{32}")
_DECLARED_TYPE = "__CHAR_VARCHAR_TYPE_STRING"


class SparkEngine(Engine[DataFrame]):
    dialect = "spark"
    catalog: SparkCatalog

    def __init__(self, session: SparkSession, read_only: bool) -> None:
        super().__init__(read_only)
        self.session = session
        self.catalog = SparkCatalog(session, self.macros.quoted)
        self._composed = self.macros.composed
        self._native = self.macros.with_stand_ins(
            {
                "column_types": self._column_types,
                "composed": lambda text: self._composed(text) if self._can_compose else text,
            }
        )
        self._driver = Driver(self, self._native)
        self.macros = self._native.with_stand_ins(
            {"with_steps": self._with_steps, **self._driver.stand_ins()}
        )
        self._frames: dict[str, DataFrame] = {}
        # The driver's copy of each model that has been read.
        self._copies: dict[tuple[str, ...], str] = {}
        # The fingerprint of each model when this call first read it.
        self._as_read: dict[tuple[str, ...], str] = {}

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            with self._driver.working():
                yield
        except (PySparkException, Py4JError) as error:
            raise Error(_plain_message(str(error))) from error

    def _clean_up(self, scratch: Sequence[str]) -> None:
        self._frames.clear()
        self._as_read.clear()
        for name in scratch:
            self._driver.forget(name)

    def _disconnect(self) -> None:
        self._driver.close()

    def rows(self, query: str) -> list[tuple[Any, ...]]:
        return [tuple(row) for row in self.relation(query).collect()]

    def relation(self, query: str) -> DataFrame:
        frames = {
            name: self._driver.sent(name) if name in self._driver else self._frames[name]
            for name in _NAME.findall(query)
            if name in self._driver or name in self._frames
        }
        if not frames:
            return self.session.sql(query)
        template = query.replace("{", "{{").replace("}", "}}")
        template = re.sub("|".join(frames), r"{\g<0>}", template)
        return holding(self.session.sql(template, None, **frames), frames)

    def _with_steps(self, steps: Sequence[Step], select: str) -> str:
        """Runs each materialized step now, since Spark would copy it into all its readers."""
        done: list[Step] = []
        for step in steps:
            done.append(step)
            if step["materialized"]:
                rows = self.staged(self._native.with_steps(done, f"select * from {step['name']}"))
                done[-1] = step | {"sql": f"select * from {rows}"}
        return self._native.with_steps(done, select)

    @property
    def exporting_macros(self) -> Macros:
        return self._native

    def _column_types(self, relation: str) -> list[tuple[str, str]]:
        return [
            (field.name, field.metadata.get(_DECLARED_TYPE) or field.dataType.simpleString())
            for field in self.relation(f"select * from {relation}").schema
        ]

    @cached_property
    def _can_compose(self) -> bool:
        try:
            self.session.sql(f"select {self._composed(self.macros.literal('e'))}")
        except AnalysisException:
            notices.warning(
                "This Spark does not allow java_method, so accents in text stay as they were typed."
                " Normalise text to NFC before loading it, or its tokens may differ from those on"
                " other engines."
            )
            return False
        return True

    def users_query(self, query: str) -> DataFrame:
        return self.session.sql(query)

    def held(self, query: str) -> DataFrame:
        if isinstance(query, ForDriver):
            return self._driver.answer(query)
        if name := self._on_driver(query):
            return self._driver.sent(name)
        return from_arrow(self.session, self.relation(query).toArrow())

    def set_aside(self, query: str) -> object:
        # A model's copy is registered by its name, so that the driver still makes its estimates.
        return self._on_driver(query) or self.held(query).hint("broadcast")

    def register(self, name: str, rows: Any) -> str:
        return rows if isinstance(rows, str) else self.named(rows)

    def named(self, frame: DataFrame) -> str:
        name = self.scratch_name()
        self._frames[name] = frame
        return name

    def _on_driver(self, query: str) -> str | None:
        """The table that this query merely reads, if the driver has it."""
        name = query.strip().removeprefix("select * from ")
        return name if name in self._driver else None

    def keeps_order(self) -> bool:
        return True

    def own_rows(self, source: object) -> str | None:
        if not isinstance(source, DataFrame):
            return None
        if source.sparkSession is not self.session:
            raise Error("That DataFrame belongs to another SparkSession. Connect to that one.")
        # Spark uncaches the very DataFrame that a query is passed, so it gets another.
        return self.named(source.where("true"))

    def uploaded(self, rows: DuckDBPyRelation) -> str:
        return self.named(from_duckdb(self.session, rows))

    def staged(self, query: str) -> str:
        # Unlike caching, this also cuts the plan short. Spark frees the rows when none reads them.
        return self._on_driver(query) or self.named(self.relation(query).localCheckpoint())

    def rescannable(self, query: str) -> str:
        frame = self.relation(query)
        return self.named(frame) if can_be_rescanned(frame) else self.staged(query)

    def scratch_name(self) -> str:
        self._scratch.append(f"nb__{uuid.uuid4().hex}")
        return self._scratch[-1]

    @contextmanager
    def transaction(self, changing: Table | None = None) -> Iterator[bool]:
        """Spark has none. A call reads a model once, into a copy, and replaces it whole."""
        yield True

    def fingerprint(self, model: Table, may_fail: bool) -> object:
        found = self.catalog.beside(model, model.name)
        if not found.exists:
            return None
        path = self.catalog.path(*model.parts)
        # Spark remembers a table's files, which another session may have replaced.
        self.session.catalog.refreshTable(path)
        frame = self.session.table(path)
        # Spark never rewrites a file, so a table's files stand for its rows.
        files = [] if found.is_view else sorted(frame.inputFiles())
        rows = None if files else frame.toArrow()
        about = repr((model.parts, frame.dtypes, files or self._driver.digest(rows)))
        name = f"nb__{hashlib.sha256(about.encode()).hexdigest()[:32]}"
        if name not in self._driver:
            self._driver.forget(self._copies.get(model.parts, ""))
            self._driver.keep(name, frame.toArrow() if files else rows)
            self._copies[model.parts] = name
        self._as_read.setdefault(model.parts, name)
        return name

    def pinned(self, model: Table, fingerprint: object) -> str:
        return str(fingerprint)

    def create(self, kind: str, table: Table, query: str, replace: bool) -> None:
        if kind == "view":
            self.execute(f"create {'or replace' * replace} view {self.sql_name(table)} as {query}")
        else:
            with self._replacing(table, self.relation(query)):
                pass

    def store_model(self, model: Table, rows: str, views: Mapping[Table, str]) -> None:
        frame = self.relation(f"select * from {rows}").coalesce(1)
        path = self.catalog.path(*model.parts)
        has_same_types = model.exists and self.session.table(path).dtypes == frame.dtypes
        with self._replacing(model, frame):
            for view, query in views.items():
                # Binding a view takes a second.
                is_current = view.exists and self.catalog.view_text(view) == query.strip()
                if not (is_current and has_same_types):
                    self.create("view", view, query, replace=True)

    @contextmanager
    def _replacing(self, table: Table, rows: DataFrame) -> Iterator[None]:
        """Writes a draft and renames it, since a failed overwrite would leave the table empty.

        The earlier table is kept aside until the block ends, and comes back if that fails.
        """
        mark = uuid.uuid4().hex[:8]
        draft, aside = (
            replace(table, name=f"{table.name[:100]}_{role}_{mark}")
            for role in ("draft", "earlier")
        )
        exists = self.catalog.beside(table, table.name).exists
        kept_format = self.catalog.format_to_replace(table) if exists else None
        try:
            rows.write.saveAsTable(self.catalog.path(*draft.parts), kept_format)
            as_read = self._as_read.get(table.parts)
            if as_read and as_read != self.fingerprint(table, may_fail=False):
                raise Error(
                    f"Another writer changed the model {table.name!r} meanwhile, so this call"
                    " changed nothing. Try it again."
                )
            # A cached view of the table would go on reading its earlier files.
            self.execute(f"uncache table if exists {self.sql_name(table)}")
            with ExitStack() as undo:
                moves = [(table, aside)] * exists
                for old, new in [*moves, (draft, table)]:
                    self._rename(old, new)
                    undo.callback(self._rename, new, old)
                yield
                undo.pop_all()
        except BaseException:
            self.execute(f"drop table if exists {self.sql_name(draft)}")
            raise
        self.execute(f"drop table if exists {self.sql_name(aside)}")

    def _rename(self, old: Table, new: Table) -> None:
        target = self.catalog.sql_name(new.schema, new.name)
        self.execute(f"alter table {self.sql_name(old)} rename to {target}")

    def drop(self, table: Table) -> None:
        super().drop(table)
        self._driver.forget(self._copies.pop(table.parts, ""))

    def sql_name(self, table: Table) -> str:
        return self.catalog.sql_name(*table.parts)


def _plain_message(message: str) -> str:
    # What follows the code repeats the query and its plan, which the user did not write.
    own = re.search(
        rf"\[USER_RAISED_EXCEPTION\] {MESSAGE_PREFIX}(.*?) SQLSTATE", message, re.DOTALL
    )
    coded = re.search(r"\[[A-Z_.0-9]{6,}\] .*?(?= SQLSTATE|\n|$)", message)
    return own[1] if own else coded[0] if coded else " ".join(message.splitlines()[:2])
