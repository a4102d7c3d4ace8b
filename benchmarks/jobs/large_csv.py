"""A fit from a clean CSV of 1 GB, against a floor in which DuckDB only loads it."""

from pathlib import Path

import duckdb

from benchmarks.timing import Result, Settings, Side, race
from sqlnb.macros import literal

ROWS = 15_100_000
CITIES = ["Zürich", "São Paulo", "Kraków", "Lyon", "Malmö", "New York", "Córdoba", "Leeds"]


def compare(settings: Settings, folder: Path) -> list[Result]:
    rows, path = round(ROWS * settings.scale), folder / "orders.csv"
    with duckdb.connect() as connection:
        connection.execute(f"copy ({_orders(rows, settings.seed)}) to {literal(str(path))}")
    results = []
    for job, on_disk in {"memory": False, "file": True}.items():
        work = (path, on_disk)
        sides = {"sqlnb": Side("large_csv:fit", work), "floor": Side("large_csv:load", work)}
        results.append(race(job, rows, sides, settings))
    return results


def _orders(rows: int, seed: int) -> str:
    """Integers, fractions, dates and accented text, 66 bytes a row."""

    def draw(column: int, values: int) -> str:
        return f"(hash(xor(hash(range), hash({seed}, {column}))) % {values})::int"

    return f"""
        select
            18 + {draw(1, 60)} + 5 * late as age,
            1 + {draw(2, 20)} as items,
            ({draw(3, 100_000)} + 9000 * late) / 100 as amount,
            {draw(4, 10_000)} / 10000 + 0.5 as score,
            date '2020-01-01' + {draw(5, 1500)} + 60 * late as ordered,
            {CITIES}[1 + {draw(6, 7)} + late] as city,
            ['basic', 'plus', 'premium'][1 + {draw(7, 3)}] as plan,
            'product-' || {draw(8, 1000)} as product,
            ['on time', 'late'][1 + late] as label
        from (select range, ({draw(0, 4)} = 0)::int as late from range({rows}))"""
