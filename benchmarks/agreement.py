"""Whether two sides gave the same answers. A timing of a wrong answer is worth nothing."""

from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from benchmarks.workspace import Workspace
from sqlnb.macros import literal, quoted

TOLERANCE = 1e-9
# Each side learns its own bins, so their probabilities are close but cannot be equal.
BINNED_MEAN_TOLERANCE = 0.1


def of_scores(
    connection: duckdb.DuckDBPyConnection, ours: str, theirs: str, rows: int, exact: bool
) -> tuple[bool, str]:
    """Compares two tables of `id`, `prediction` and `p_<class>`, on every row and class."""
    columns = [quoted(c) for c in connection.sql(f"from {theirs}").columns if c.startswith("p_")]
    gaps = ", ".join(f"coalesce(abs(a.{c} - b.{c}), 1)" for c in columns)
    [(matched, distinct, worst, mean, same)] = connection.execute(f"""
        select count(*), count(distinct id), max(gap), avg(gap), avg(same::int)
        from (
            select id, greatest({gaps}) as gap,
                a.prediction is not distinct from b.prediction as same
            from {ours} as a join {theirs} as b using (id)
        )""").fetchall()
    if not matched == distinct == rows:
        return False, f"{matched:,} scores for {distinct:,} of {rows:,} rows"
    if exact:
        # Exact ties may go either way.
        return worst <= TOLERANCE and same >= 0.999, f"max Δp {worst:.0e}"
    return mean <= BINNED_MEAN_TOLERANCE and same >= 0.8, f"mean Δp {mean:.3f}, {same:.1%} same"


@contextmanager
def attached(work: Workspace, *sides: str) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection that sees each side's database under the side's name."""
    with duckdb.connect() as connection:
        connection.execute("set enable_progress_bar = false")
        for side in sides:
            connection.execute(f"attach {literal(str(work.database(side)))} as {side} (read_only)")
        yield connection
