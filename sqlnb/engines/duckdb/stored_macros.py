"""The nb_ macros, which let plain SQL fit and score: as a file, and inside a database."""

import hashlib
import re
from functools import cache
from typing import NamedTuple
lazy from importlib.metadata import version

from sqlnb.engines.base import Engine
from sqlnb.errors import notices
from sqlnb.macros import Macros, literal, quoted
from sqlnb.rendering import MACRO_FOLDER

# What `script` gives. Installing reads this copy, because rendering would slow a small fit.
COPY = MACRO_FOLDER.parent / "sqlnb_macros.sql"
HEADER = """\
-- sqlnb: naive Bayes in plain SQL, for DuckDB 2 and later. Run this file once, and then:
--
--   create table churn as from nb_fit('customers', 'churned', exclude := ['id']);
--   from nb_conditionals('churn');
--   from nb_predict('churn', 'new_customers', probabilities := ['yes']);
--
-- Written by `sqlnb sql macros`. To change it, change sql/macros/ and run that again.
"""
_STATEMENTS = re.compile(
    r"^create or replace macro (?P<name>\w+)(?P<definition>.*?);\n"
    r"comment on (?P<type>macro(?: table)?) \w+ is '(?P<comment>[^\n]*)';$",
    re.MULTILINE | re.DOTALL,
)
# A macro's comment ends with the version that wrote it. Redefining a macro drops its comment.
_SIGNATURE = re.compile(r"\(sqlnb (\d+(?:\.\d+)*)\S*, \w+\)$")


class _Macro(NamedTuple):
    name: str
    definition: str
    type: str
    comment: str

    def statements(self, schema: str = "") -> str:
        name = schema + self.name
        return (
            f"create or replace macro {name}{self.definition};\n"
            f"comment on {self.type} {name} is {literal(self.comment)};\n"
        )


def script() -> str:
    """One file that defines every macro."""
    parts = [HEADER]
    for macro in Macros().stored_macros():
        definition = re.sub(r"[ \t]*\n(?:[ \t]*\n)+", "\n\n", macro["definition"])
        comment = f"{macro['purpose']} (sqlnb {version('sqlnb')}, {_digest(definition)})"
        stored = _Macro(macro["name"], definition, macro["type"], comment)
        parts.append(f"-- {macro['purpose']}\n{stored.statements()}")
    return "\n".join(parts)


def install(engine: Engine, catalog: str) -> str | None:
    """Brings a database's macros up to date, and gives a stamp to leave as a comment on a view.

    Listing a database's macros takes DuckDB tens of milliseconds, and a stamp spares later calls.
    Temporary storage and other systems' databases get neither macros nor a stamp.
    """
    macros = _shipped()
    stamp = f"Stored by sqlnb, with its macros {_digest(''.join(m.comment for m in macros))}."
    here = f"database_name = {literal(catalog)}"
    stamped = engine.rows(f"""
        select exists (from duckdb_views() where {here} and comment = {literal(stamp)})
        from duckdb_databases() where {here} and type = 'duckdb' and not internal
    """)
    if not stamped:
        return None
    if stamped[0][0]:
        return stamp

    comments = dict(
        engine.rows(f"""
            select lower(function_name), coalesce(comment, '') from duckdb_functions()
            where {here} and schema_name = 'main'
        """)
    )
    for macro in macros:
        found = comments.get(macro.name)
        if found is not None and not _version(found):
            notices.warning("Kept your own macro %s. sqlnb has one of that name.", macro.name)
        elif found != macro.comment and _version(found or "") <= _version(macro.comment):
            engine.execute(macro.statements(f"{quoted(catalog)}.main."))
    return stamp


@cache
def _shipped() -> list[_Macro]:
    text = COPY.read_text(encoding="utf-8")
    return [_Macro(**found.groupdict()) for found in _STATEMENTS.finditer(text)]


def _version(comment: str) -> list[int]:
    """Empty for a macro that is not ours."""
    signed = _SIGNATURE.search(comment)
    return [int(number) for number in signed[1].split(".")] if signed else []


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]
