"""Renders the macros under sql/ as dbt would, without dbt."""

import re
from collections.abc import Callable, Mapping, Sequence, Set
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NoReturn, Protocol, Self

import jinja2
from jinja2.bccache import Bucket

from sqlnb.errors import Error, suggest

MACRO_FOLDER = Path(__file__).parent / "sql" / "macros"
# Marks the messages that macros raise, whether while rendering or inside a query.
MESSAGE_PREFIX = "sqlnb: "
_DEFINITION = re.compile(r"\{%-? macro (\w+)")


class Runner(Protocol):
    """What macros need of an engine."""

    dialect: str

    def rows(self, query: str) -> Sequence[Sequence[Any]]: ...


_runner: ContextVar[Runner | None] = ContextVar("runner", default=None)
type StandIns = Mapping[str, Callable[..., Any]]
_stand_ins: ContextVar[StandIns] = ContextVar("stand_ins")
_hints: ContextVar[set[str]] = ContextVar("hints")


class _Hinted(str):
    """SQL, with what the macros that wrote it said in `planner_hint`."""

    hints: frozenset[str]


def hints_of(*parts: object) -> set[str]:
    return {hint for part in parts if isinstance(part, _Hinted) for hint in part.hints}


def built_on(sql: str, *parts: object) -> str:
    """`sql`, with the hints of the queries that it contains. Formatting a query loses them."""
    return _with_hints(sql, hints_of(sql, *parts))


def _with_hints(sql: str, hints: Set[str]) -> str:
    if not hints:
        return sql
    hinted = _Hinted(sql)
    hinted.hints = frozenset(hints)
    return hinted


class Renderer:
    """Calls macros by name. Those that ask the database questions ask `runner`.

    `stand_ins` are called in place of the macros of their names, by other macros too.
    """

    def __init__(self, runner: Runner | None = None, stand_ins: StandIns | None = None) -> None:
        self._runner = runner
        self._stand_ins = {"planner_hint": _note_hint, **(stand_ins or {})}

    def with_stand_ins(self, more: StandIns) -> Self:
        return type(self)(self._runner, {**self._stand_ins, **more})

    def call(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        """A call's hints go with the SQL that it returns, and with what it runs after them."""
        hints = hints_of(*args, *kwargs.values())
        runner, stand_ins = _runner.set(self._runner), _stand_ins.set(self._stand_ins)
        noted = _hints.set(hints)
        try:
            result = getattr(_package(), name)(*args, **kwargs)
        finally:
            _runner.reset(runner)
            _stand_ins.reset(stand_ins)
            _hints.reset(noted)
        return _with_hints(result, hints) if type(result) is str else result


def _note_hint(name: str) -> None:
    _hints.get().add(name)


class _Returned(Exception):
    """Carries the argument of dbt's return() out of a macro."""


def _return(value: object) -> NoReturn:
    raise _Returned(value)


def _returning(name: str, macro: Callable[..., Any]) -> Callable[..., Any]:
    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            return _stand_ins.get().get(name, macro)(*args, **kwargs)
        except _Returned as returned:
            return returned.args[0]

    return call


def _refuse(message: str) -> NoReturn:
    raise Error(message.removeprefix(MESSAGE_PREFIX))


def _run_query(query: str) -> Sequence[Sequence[Any]]:
    runner = _runner.get()
    assert runner is not None, "this macro needs a database"
    return runner.rows(_with_hints(query, _hints.get()))


def _dispatch(name: str, package: str) -> Any:
    runner = _runner.get()
    own = getattr(_package(), f"{runner.dialect if runner else 'duckdb'}__{name}", None)
    return own or getattr(_package(), f"default__{name}")


class _Cache(jinja2.FileSystemBytecodeCache):
    """Only saves time, so a full disk must not stop a command."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


class _Package:
    """The macros by name. A command needs few of the files, and loads only those."""

    def __init__(self) -> None:
        self._files = {
            name: file.relative_to(MACRO_FOLDER).as_posix()
            for file in MACRO_FOLDER.rglob("*.sql")
            for name in _DEFINITION.findall(file.read_text(encoding="utf-8"))
        }
        self._environment = jinja2.Environment(
            loader=jinja2.FileSystemLoader(MACRO_FOLDER),
            extensions=["jinja2.ext.do"],
            undefined=jinja2.StrictUndefined,
            # Compiling the macros would be most of a short command's time.
            bytecode_cache=_Cache(),
            auto_reload=False,
        )
        self._environment.globals.update(
            {
                "sqlnb": self,
                "execute": True,
                "return": _return,
                "run_query": _run_query,
                "adapter": SimpleNamespace(dispatch=_dispatch),
                "exceptions": SimpleNamespace(raise_compiler_error=_refuse),
                "modules": SimpleNamespace(re=re),
                "zip": zip,
                "suggest": suggest,
            }
        )

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name not in self._files:
            raise AttributeError(name)
        module = self._environment.get_template(self._files[name]).module
        macro = _returning(name, getattr(module, name))
        setattr(self, name, macro)
        return macro


_package = cache(_Package)
