"""Both sides on PostgreSQL.

The script reads through psql, which is over twice as quick as psycopg or ADBC, with a connection
for each core. Text comes as CSV into Arrow. Numbers come, and scores go, in COPY's binary format.
"""

import os
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import numpy as np
import psycopg
import pyarrow as pa
import pyarrow.csv

import sqlnb
from benchmarks.jobs.postgres import Server
from benchmarks.sides import encoders, script
from benchmarks.timing import Run

CORES = os.cpu_count() or 1
BINARY_START, BINARY_END = b"PGCOPY\n\xff\r\n\0" + bytes(8), b"\xff\xff"
# Every label here is two characters long, so binary rows are records of one size.
LABEL = "S2"


@contextmanager
def sqlnb_fit(server: Server) -> Iterator[Run]:
    numeric = server.work.shape.numeric
    with sqlnb.connect(server.url) as db:
        yield lambda: db.fit("model", "examples", "label", exclude=["id"], alpha=1, numeric=numeric)


@contextmanager
def sqlnb_score(server: Server) -> Iterator[Run]:
    with sqlnb.connect(server.url) as db:
        yield lambda: db.model("model").predict(
            "examples", into="sqlnb_scores", keep=["id"], replace=True
        )


@contextmanager
def script_fit(server: Server) -> Iterator[Run]:
    with psycopg.connect(server.url, autocommit=True) as connection:
        yield lambda: script.fitted(server.work, lambda: _fetched(server, connection, "label"))


@contextmanager
def script_score(server: Server) -> Iterator[Run]:
    def run() -> None:
        ids, classes, p = script.scored(server.work, lambda: _fetched(server, connection, "id"))
        names = classes.to_pylist()
        rows = np.empty(len(p), _record([">i8", LABEL, *[">f8"] * len(names)]))
        rows["fields"] = len(names) + 2
        for at, cells in enumerate([ids, np.array(names, LABEL)[p.argmax(axis=1)], *p.T]):
            rows[f"size{at}"], rows[f"cell{at}"] = rows.dtype[f"cell{at}"].itemsize, cells
        chances = ", ".join(f"p_{name} double precision" for name in names)
        connection.execute("drop table if exists script_scores")
        connection.execute(f"create table script_scores (id bigint, prediction text, {chances})")
        encoders.in_threads(lambda part: _store(server, part), np.array_split(rows, CORES))

    with psycopg.connect(server.url, autocommit=True) as connection:
        yield run


def _record(types: list[str]) -> Any:
    cells = [[(f"size{at}", ">i4"), (f"cell{at}", type)] for at, type in enumerate(types)]
    return np.dtype([("fields", ">i2"), *(field for cell in cells for field in cell)])


def _store(server: Server, rows: Any) -> None:
    command = [
        server.psql,
        "-Xq",
        server.url,
        "-c",
        "copy script_scores from stdin (format binary)",
    ]
    subprocess.run(command, input=BINARY_START + rows.tobytes() + BINARY_END, check=True)


def _fetched(server: Server, connection: psycopg.Connection[Any], first: str) -> pa.Table:
    shape = server.work.shape
    names = [first, *shape.columns]
    is_binary = shape.kind in ("gaussian", "binned")
    [(blocks,)] = connection.execute("select pg_relation_size('examples') / 8192 + 1").fetchall()

    def part(at: int) -> pa.Table:
        low, high = (blocks * edge // CORES for edge in (at, at + 1))
        statement = f"""copy (
            select {", ".join(names)} from examples
            where ctid >= '({low},0)' and ctid < '({high},0)'
        ) to stdout (format {"binary" if is_binary else "csv"})"""
        command = [server.psql, "-Xq", server.url, "-c", "set max_parallel_workers_per_gather = 0"]
        with subprocess.Popen([*command, "-c", statement], stdout=subprocess.PIPE) as psql:
            assert psql.stdout
            if not is_binary:
                return pyarrow.csv.read_csv(
                    psql.stdout, pyarrow.csv.ReadOptions(column_names=names)
                )
            data = memoryview(psql.stdout.read())[len(BINARY_START) : -len(BINARY_END)]
        types = [LABEL if first == "label" else ">i8", *[">f8"] * shape.features]
        rows = np.frombuffer(data, _record(types))
        columns = [rows[f"cell{j}"].astype(type.lstrip(">")) for j, type in enumerate(types)]
        table = pa.table(columns, names)
        return table.set_column(0, first, table[0].cast("string")) if first == "label" else table

    with ThreadPoolExecutor(CORES) as pool:
        return pa.concat_tables(pool.map(part, range(CORES)))
