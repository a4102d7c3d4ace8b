"""Whether two sides gave the same answers. A timing of a wrong answer is worth nothing.

Each check reads `sqlnb.scores` and `script.scores`, tables of `id`, `prediction` and `p_<class>`,
and gives its verdict and a few words for the report.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import duckdb
import numpy as np

from benchmarks.workspace import EXAMPLES, Workspace
from sqlnb.macros import literal, quoted

TOLERANCE = 1e-9
SAMPLE_ROWS = 50_000


class Gaps(NamedTuple):
    is_complete: bool
    worst: float
    same_prediction: float


@contextmanager
def attached(work: Workspace) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection that sees the rows, and each side's database under the side's name."""
    with work.connect("agreement") as connection:
        for side in ("sqlnb", "script"):
            connection.execute(f"attach {literal(str(work.database(side)))} as {side} (read_only)")
        yield connection


def of_scores(work: Workspace) -> tuple[bool, str]:
    """The strictest check that the shape allows."""
    with attached(work) as connection:
        if work.shape.kind == "binned":
            return equal_given_bins(connection, work)
        return equal(connection, work.shape.rows)


def equal(connection: duckdb.DuckDBPyConnection, rows: int) -> tuple[bool, str]:
    """Every probability of every row is the same. Only a tie may change a prediction."""
    gaps = _gaps(connection, rows)
    agrees = gaps.is_complete and gaps.worst <= TOLERANCE and gaps.same_prediction >= 0.999
    return agrees, f"max Δp {gaps.worst:.0e}" if gaps.is_complete else "rows differ"


def close(connection: duckdb.DuckDBPyConnection, rows: int, same: float) -> tuple[bool, str]:
    """The share `same` of predictions match: no more can be asked when each side cuts its bins."""
    gaps = _gaps(connection, rows)
    agrees = gaps.is_complete and gaps.same_prediction >= same
    return agrees, f"{gaps.same_prediction:.0%} same" if gaps.is_complete else "rows differ"


def equal_given_bins(connection: duckdb.DuckDBPyConnection, work: Workspace) -> tuple[bool, str]:
    """Close to the script, and on a sample of rows equal to scikit-learn fitted on sqlnb's bins."""
    from sklearn.naive_bayes import CategoricalNB

    from benchmarks.sides import encoders

    shape = work.shape
    uppers = "select feature, list(distinct upper order by upper) from sqlnb.model_conditionals"
    edges = dict(connection.sql(f"{uppers} group by feature").fetchall())
    table = connection.table(EXAMPLES).to_arrow_table()
    x = encoders.matrix(
        table.select(shape.columns),
        np.intp,
        lambda j: np.searchsorted(edges[shape.columns[j]], table[shape.columns[j]].to_numpy()),
    )
    classes, y = encoders.coded(table["label"])
    step = max(1, shape.rows // SAMPLE_ROWS)
    expected = CategoricalNB().fit(x, y).predict_proba(x[::step])
    columns = ", ".join(quoted(f"p_{name}") for name in classes)
    found = connection.sql(f"select {columns} from sqlnb.scores where id % {step} = 0 order by id")
    # Lenient, since in a scaled-down table the script's 32 bins are mostly noise.
    is_close, closeness = close(connection, shape.rows, same=0.8 if shape.rows >= 1e6 else 0.5)
    if not is_close:
        return False, closeness
    worst = float(np.abs(found.df().to_numpy() - expected).max())
    return worst <= TOLERANCE, f"max Δp {worst:.0e}, {closeness}"


def _gaps(connection: duckdb.DuckDBPyConnection, rows: int) -> Gaps:
    columns = [quoted(c) for c in connection.table("script.scores").columns if c.startswith("p_")]
    gaps = ", ".join(f"coalesce(abs(a.{c} - b.{c}), 1)" for c in columns)
    [row] = connection.sql(f"""
        select count(*) = {rows} and count(distinct id) = {rows}, max(gap), avg(same::int)
        from (
            select
                id,
                greatest({gaps}) as gap,
                a.prediction is not distinct from b.prediction as same
            from sqlnb.scores as a full join script.scores as b using (id)
        )""").fetchall()
    return Gaps(*row)
