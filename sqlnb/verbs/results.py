"""Stores a result as a table."""

from sqlnb import store
from sqlnb.engines.base import Engine
from sqlnb.errors import Error, notices
from sqlnb.files.writer import known_ending
from sqlnb.macros import Rows
from sqlnb.names import Table
from sqlnb.snapshot import Snapshot
from sqlnb.verbs.appending import append_rows


def place_for_result(engine: Engine, into: str | None, replace: bool, append: bool) -> Table | None:
    """Where the result goes, checked before any work is done."""
    if replace and append:
        raise Error("Choose either replace or append.")
    if into is None:
        if replace or append:
            raise Error(
                f"Name the table to {'replace' if replace else 'append to'}, with into (--into)."
            )
        return None
    engine.check_writable()
    try:
        table = engine.catalog.place(into)
    except Error:
        if not known_ending(str(into)):
            raise
        raise Error(
            f"into takes a table's name, and {into!r} looks like a file's. To write a file, use"
            " --output, or in Python save the result."
        ) from None
    if table.is_view or (table.exists and store.is_model(engine, table)):
        kind = "view" if table.is_view else "model"
        raise Error(f"{into!r} is a {kind}, so results cannot go there. Choose another name.")
    if table.exists and not (replace or append):
        raise Error(f"The table {into!r} already exists. Choose replace or append, or a new name.")
    return table


def store_scores[Result](
    snapshot: Snapshot[Result], query: str, table: Table, append: bool
) -> Result:
    engine = snapshot.engine
    if append and table.exists:
        # The rows that are checked must be the rows that are stored.
        scores = engine.staged(query)
        append_rows(engine, scores, table)
    else:
        scores = engine.sql_name(table)
        engine.create("table", table, query, replace=table.exists)
    report_no_evidence(engine, scores, snapshot.blank_posteriors)
    return engine.whole_table(table)


def report_no_evidence(engine: Engine, scores: str, blank_posteriors: Rows) -> None:
    if count := engine.macros.count_without_evidence(scores, blank_posteriors):
        notices.warning("%s", engine.macros.no_evidence_notice(count))
