"""Fitting and scoring far more than fits in DuckDB's `memory_limit`, which is 500 MB."""

from dataclasses import dataclass
from pathlib import Path

import duckdb

from benchmarks.timing import Result, Settings, Side, SideFailed, race

MEGABYTES = 500
# DuckDB needs this much for its own buffers, however few rows there are.
FEWEST_MEGABYTES = 100

_LABELLED = "select range as id, (hash(range, {seed}) % 3 = 0)::int as y from range({rows})"
_DRAW = "(hash(xor(hash(id), hash({seed}, %d))) >> 40)::int"
MIXED = f"""
    select id, 'c' || y as label,
        'v' || ({_DRAW % 1} % 10 + y) as plan,
        'v' || ({_DRAW % 2} % 1000 + 100 * y) as product,
        {_DRAW % 3} % 60 + 5 * y as age,
        ({_DRAW % 4} % 100000 + 9000 * y) / 100 as amount
    from ({_LABELLED})"""
# Ten words of each document occur nowhere else, and five are common.
WORDS = f"""
    select id, 'c' || y as label,
        array_to_string(list_transform(range(15), lambda i: case
            when i < 10 then 'r' || (10 * id + i)
            else 'w' || (hash(id * 15 + i) % 1000 + 200 * y) end), ' ') as body
    from ({_LABELLED})"""

CASES = {"5m": (MIXED, 5_000_000), "50m": (MIXED, 50_000_000), "words": (WORDS, 1_000_000)}


@dataclass(frozen=True)
class Limited:
    """A database that holds the table `examples`, and the memory that it may use."""

    path: Path
    megabytes: int


def compare(query: str, rows: int, settings: Settings, folder: Path) -> list[Result]:
    rows = round(rows * settings.scale)
    megabytes = max(round(MEGABYTES * settings.scale), FEWEST_MEGABYTES)
    work = Limited(folder / "limited.duckdb", megabytes)
    with duckdb.connect(work.path) as connection:
        connection.execute("set enable_progress_bar = false")
        examples = query.format(rows=rows, seed=settings.seed)
        connection.execute(f"create table examples as {examples}")
    results = [
        race(job, rows, {"sqlnb": Side(f"memory_limit:{job}", work)}, settings)
        for job in ("fit", "score")
    ]
    with duckdb.connect(work.path) as connection:
        [(scored,)] = connection.sql("select count(prediction) from scores").fetchall()
    if scored != rows:
        raise SideFailed(f"{scored:,} of {rows:,} rows have a prediction")
    return results
