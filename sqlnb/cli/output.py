"""Where results go: a table on a terminal, CSV down a pipe, or a file."""

import os
import re
import sys
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from duckdb import DuckDBPyConnection
lazy from rich import box
lazy from rich.cells import cell_len
lazy from rich.console import Console
lazy from rich.table import Table
lazy from rich.text import Text

from sqlnb import files
from sqlnb.addresses import is_remote
from sqlnb.database import Database
from sqlnb.engines.duckdb.engine import DuckDBEngine, Relation
from sqlnb.engines.transfer import downloaded
from sqlnb.errors import notices
from sqlnb.macros import quoted

TERMINAL_ROWS = 100
# Longer text may be wrapped to this width, to make room for other columns.
WRAPPED_WIDTH = 20
COLUMN_GAP = 2


def emit(
    db: Database,
    result: Callable[[], Relation],
    inputs: Sequence[str],
    title: str | None = None,
    brief: str = "*",
    *,
    output: str | None = None,
    escape_formulas: bool,
    check: Callable[[DuckDBEngine, str], None] | None = None,
) -> None:
    """Computes a result and sends it on its way. It is never written over one of `inputs`.

    A terminal gets only the columns that `brief` selects. `check` gets a table of the rows to send.
    """
    is_for_terminal = not output and sys.stdout.isatty()
    inputs = [path for path in inputs if not is_remote(path)]
    # Within one piece of work, a result streams from a file that was read for it.
    with db.engine.working("Working"), _local(db, result(), is_for_terminal) as (local, relation):
        if check:
            wanted = relation.limit(TERMINAL_ROWS + 1) if is_for_terminal else relation
            local.connection.register("nb__result", wanted)
            table = local.staged("from nb__result")
            check(local, f"(from {table} limit {TERMINAL_ROWS})" if is_for_terminal else table)
            relation = local.connection.sql(f"from {table}")
        if not is_for_terminal:
            local.connection.register("nb__result", relation)
            if output:
                files.write_file(
                    local.connection, "from nb__result", output, inputs, escape_formulas
                )
            else:
                _write_stdout(local.connection, "from nb__result")
            return
        relation = relation.project(brief)
        columns = relation.columns
        first = _plain(relation).limit(TERMINAL_ROWS + 1).fetchall()
    print_table(columns, first[:TERMINAL_ROWS], title)
    if len(first) > TERMINAL_ROWS:
        notices.info("These are the first %d rows. Pipe them, or use --output.", TERMINAL_ROWS)


@contextmanager
def _local(
    db: Database, result: Relation, is_for_terminal: bool
) -> Iterator[tuple[DuckDBEngine, Relation]]:
    """DuckDB writes every engine's results, so that they look the same."""
    if isinstance(db.engine, DuckDBEngine):
        yield db.engine, result
        return
    rows = str(db.engine.own_rows(result))
    if is_for_terminal:
        rows = f"(select * from {rows} limit {TERMINAL_ROWS + 1}) as nb__first"
    with DuckDBEngine.private() as local, downloaded(db.engine, rows, local) as relation:
        yield local, relation


def _write_stdout(connection: DuckDBPyConnection, query: str) -> None:
    try:
        files.write_csv(connection, query, sys.stdout.buffer)
    except OSError:
        abandon_stdout()
        raise


def abandon_stdout() -> None:
    """What a full disk or a closed pipe refused is still buffered, and would fail again at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def print_table(
    columns: Sequence[str], rows: Sequence[Sequence[Any]], title: str | None = None
) -> None:
    console = Console()
    names = list(map(printable, columns))
    cells = [[_shown(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(names, *cells, strict=True)]
    shown = _fitting(names, widths, console.width)
    table = Table(
        title=title and Text(title), title_justify="left", box=box.SIMPLE_HEAD, padding=(0, 1, 0, 0)
    )
    if len(rows) == 1 and len(shown) < len(names):
        # Too wide to read across, so the row is read down.
        table.show_header = False
        table.add_column(style="bold", overflow="fold")
        table.add_column(overflow="fold")
        for pair in zip(names, cells[0], strict=True):
            table.add_row(*map(Text, pair))
        console.print(table)
        return
    for at in shown:
        is_number = any(type(row[at]) in (int, float) for row in rows)
        table.add_column(Text(names[at]), justify="right" if is_number else "left", overflow="fold")
    for row in cells:
        table.add_row(*(Text(row[at]) for at in shown))
    console.print(table)
    if hidden := [name for at, name in enumerate(names) if at not in shown]:
        listed = textwrap.shorten(", ".join(hidden), 200, placeholder=" ...")
        notices.info("No room for %s. Pipe the rows, or use --output.", listed)


def _fitting(names: Sequence[str], widths: Sequence[int], room: int) -> list[int]:
    """The columns that there is room for. The first and the answers come before other inputs."""
    answers = names.index("prediction") if "prediction" in names else 0
    shown = []
    for at in dict.fromkeys([0, *range(answers, len(names)), *range(answers)]):
        needed = min(widths[at], WRAPPED_WIDTH) + COLUMN_GAP
        if needed < room:
            shown.append(at)
            room -= needed
    return sorted(shown)


def printable(text: str) -> str:
    """One line, with nothing in it that a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)


def _plain(relation: Relation) -> Relation:
    """Python needs a time zone library to hold some values that are only to be shown."""
    return relation.project(
        ", ".join(
            f"cast({quoted(name)} as varchar)" if "TIME" in str(kind) else quoted(name)
            for name, kind in zip(relation.columns, relation.types, strict=True)
        )
    )


def _shown(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.4g}" if abs(cell) < 1 else f"{cell:.4f}".rstrip("0").rstrip(".")
    return "" if cell is None else printable(str(cell))
