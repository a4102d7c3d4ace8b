"""Fit, then score, on a throw-away PostgreSQL server that holds the rows in memory."""

import os
from dataclasses import dataclass
from pathlib import Path

from benchmarks import agreement
from benchmarks.data import Shape, of_each_kind
from benchmarks.timing import Result, Settings, Side, SideFailed, race, with_verdict
from benchmarks.workspace import EXAMPLES, Workspace
from sqlnb.macros import literal

SHAPES = of_each_kind(1_000_000)
SERVER = {
    "shared_buffers": "1GB",
    "max_wal_size": "4GB",
    "autovacuum": "off",
    "max_parallel_workers_per_gather": max(2, (os.cpu_count() or 1) - 1),
}


@dataclass(frozen=True)
class Server:
    url: str
    psql: Path
    work: Workspace


def compare(shape: Shape, settings: Settings, folder: Path) -> list[Result]:
    from tests.support import servers

    work = settings.workspace(shape, folder)
    try:
        with servers.postgres(**SERVER) as url:
            server = Server(url, servers.postgres_programs() / "psql", work)
            _load(server)
            results = [
                race(job, work.shape.rows, _sides(job, server), settings)
                for job in ("fit", "score")
            ]
            verdict = (None, "") if settings.sqlnb_only else _agreement(server)
    except servers.Absent as absent:
        raise SideFailed(str(absent)) from absent
    return with_verdict([*results, _together(*results)], verdict)


def _sides(job: str, server: Server) -> dict[str, Side]:
    return {side: Side(f"postgres:{side}_{job}", server) for side in ("sqlnb", "script")}


def _together(fit: Result, score: Result) -> Result:
    seconds = {
        side: [one + other for one, other in zip(times, score.seconds[side], strict=True)]
        for side, times in fit.seconds.items()
    }
    peaks = {side: max(peak, score.peak_bytes[side]) for side, peak in fit.peak_bytes.items()}
    return Result("both", fit.rows, seconds, peaks)


def _load(server: Server) -> None:
    import psycopg

    shape, file = server.work.shape, server.work.folder / "rows.csv"
    with server.work.connect("loading") as rows:
        rows.execute(f"copy {EXAMPLES} to {literal(str(file))} (header false)")
    kind = "double precision" if shape.kind in ("gaussian", "binned") else "text"
    features = ", ".join(f"{name} {kind}" for name in shape.columns)
    with psycopg.connect(server.url, autocommit=True) as connection, file.open("rb") as stream:
        connection.execute(f"create table examples (id bigint, label text, {features})")
        with connection.cursor().copy("copy examples from stdin (format csv)") as copy:
            while block := stream.read(2**20):
                copy.write(block)
        connection.execute("vacuum (freeze, analyze) examples")
    file.unlink()


def _agreement(server: Server) -> tuple[bool, str]:
    """Checked in DuckDB, as every other case is."""
    import sqlnb
    from sqlnb.engines.transfer import downloaded

    work = server.work
    with sqlnb.connect(server.url) as db:
        for side in ("sqlnb", "script"):
            with sqlnb.connect(work.database(side)) as local:
                db.model("model").copy_to(local)
                with downloaded(db.engine, f"{side}_scores", local.engine) as scores:
                    scores.create("scores")
    return agreement.of_scores(work)
