"""The scoring query that dbt compiles for a table, against the same job through Python."""

from pathlib import Path

from benchmarks import agreement
from benchmarks.data import Shape
from benchmarks.sides import library
from benchmarks.timing import Result, Settings, Side, race


def compare(shape: Shape, settings: Settings, folder: Path) -> list[Result]:
    work = settings.workspace(shape, folder)
    with library.fit(work) as fit:
        fit()
    work.database("script").write_bytes(work.database("sqlnb").read_bytes())
    sides = {"sqlnb": Side("library:score", work), "dbt": Side("compiled:score", work)}
    python = race("python", work.shape.rows, sides, settings)
    if settings.sqlnb_only:
        return [python]
    dbt = Result("dbt", python.rows, {"sqlnb": python.seconds.pop("dbt")})
    dbt.peak_bytes["sqlnb"] = python.peak_bytes.pop("dbt")
    with agreement.attached(work) as connection:
        dbt.agrees, gap = agreement.equal(connection, work.shape.rows)
    dbt.agreement = f"{gap}, {(dbt.median('sqlnb') or 0) / (python.median('sqlnb') or 1):.2f}× time"
    return [python, dbt]
