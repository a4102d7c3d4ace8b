"""Seeded tables with real class signal, made in SQL and cached on disk."""

import hashlib
import math
import random
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self

import duckdb

from sqlnb.macros import literal

CACHE = Path(__file__).parent / "cache"
VALUE_COUNTS = (2, 3, 5, 10, 20, 50, 100, 200, 500, 1000)
VOCABULARY = 50_000
FRAMES = ("pandas", "polars", "arrow")


@dataclass(frozen=True)
class Shape:
    """A table of `id`, `label` and features `x0`, `x1`, ..., and how it is to be modelled."""

    kind: Literal[
        "categorical", "integers", "gaussian", "binned", "mixed", "text", "chinese", "noted"
    ]
    rows: int
    features: int = 20
    classes: int = 2
    source: Literal["table", "parquet", "csv", "pandas", "polars", "arrow"] = "table"
    words: tuple[int, int] = (20, 60)
    # Gives `x0` a value for every so many rows.
    rows_per_value: int | None = None
    # Adds the column `shop`, with so many values.
    segments: int | None = None

    @property
    def columns(self) -> list[str]:
        return [f"x{j}" for j in range(self.features)]

    @property
    def numeric(self) -> str | None:
        """The option of `fit` that models the numbers as `kind` says."""
        return {"gaussian": "gaussian", "integers": "categorical"}.get(self.kind)

    def scaled(self, scale: float) -> Self:
        # With fewer rows, a column of 1,000 values is mostly distinct and so not categorical.
        return replace(self, rows=max(round(self.rows * scale), min(self.rows, 5000)))


def of_each_kind(rows: int) -> dict[str, Shape]:
    """Three tables of so many rows, and one of 100,000 documents."""
    return {
        "categorical": Shape("categorical", rows),
        "gaussian": Shape("gaussian", rows),
        "binned": Shape("binned", rows),
        "text": Shape("text", 100_000, features=1, classes=4),
    }


def cached(shape: Shape, seed: int) -> Path:
    """The file that holds the rows: Parquet, CSV, or a DuckDB file with the table `examples`."""
    query = _query(shape, random.Random(seed))
    suffix = shape.source if shape.source in ("parquet", "csv") else "duckdb"
    digest = hashlib.sha256((duckdb.__version__ + query).encode()).hexdigest()[:16]
    path = CACHE / f"{digest}.{suffix}"
    if not path.exists():
        CACHE.mkdir(exist_ok=True)
        unfinished = path.with_stem(f"{digest}_unfinished")
        unfinished.unlink(missing_ok=True)
        if suffix == "duckdb":
            with duckdb.connect(unfinished) as connection:
                connection.execute(f"create table examples as {query}; checkpoint")
        else:
            with duckdb.connect() as connection:
                connection.execute(f"copy ({query}) to {literal(str(unfinished))}")
        unfinished.rename(path)
    return path


def _query(shape: Shape, rng: random.Random) -> str:
    feature = {
        "categorical": _string,
        "integers": _integer,
        "gaussian": _number,
        "binned": _number,
        "mixed": _string_or_number,
        "text": _english,
        "chinese": _chinese,
        "noted": _string_or_note,
    }[shape.kind]
    features = ", ".join(f"{feature(shape, j, rng)} as {x}" for j, x in enumerate(shape.columns))
    skewed = f"floor({shape.classes} * pow({_uniform(rng, 'range')}, 1.3))::int"
    if shape.segments:
        features += f", 's' || floor({shape.segments} * {_uniform(rng)})::int as shop"
    return f"""
        select id, 'c' || class as label, {features}
        from (select range as id, {skewed} as class from range({shape.rows}))"""


def _uniform(rng: random.Random, key: str = "id") -> str:
    """A fresh draw from (0, 1) for each key. Unlike random(), it is the same on any thread."""
    return (
        f"(((hash(xor(hash({key}), {rng.getrandbits(63)}::ubigint)) >> 12) + 0.5::double) / 2**52)"
    )


def _signal(shape: Shape) -> float:
    """Weaker in wide tables, where every probability would otherwise be 0 or 1."""
    return min(1.0, math.sqrt(20 / shape.features))


def _category(shape: Shape, j: int, rng: random.Random) -> str:
    """Skewed values, which each class rotates by its own step in some of its rows."""
    if j == 0 and shape.rows_per_value:
        values, skew = shape.rows // shape.rows_per_value, 1
    else:
        values, skew = VALUE_COUNTS[j % len(VALUE_COUNTS)], 2
    step = f"(hash(class + {rng.getrandbits(30)}) % {values})::int"
    return (
        f"((floor({values} * pow({_uniform(rng)}, {skew}))::int"
        f" + if({_uniform(rng)} < {0.4 * _signal(shape)}, class + {step}, 0)) % {values})"
    )


def _string(shape: Shape, j: int, rng: random.Random) -> str:
    return f"'v' || {_category(shape, j, rng)}"


def _integer(shape: Shape, j: int, rng: random.Random) -> str:
    """Codes with gaps, as postcodes and product numbers have."""
    return f"1000 + 7 * {_category(shape, j, rng)}"


def _number(shape: Shape, j: int, rng: random.Random) -> str:
    """Normal within each class, on a scale and at an offset that differ by column."""
    normal = f"sqrt(-2 * ln({_uniform(rng)})) * cos(2 * pi() * {_uniform(rng)})"
    mean = f"{_signal(shape)} * {_uniform(rng, 'class')}"
    spread = f"(1 + {0.2 * _signal(shape)} * {_uniform(rng, 'class')})"
    return f"{10.0 ** (j % 4 - 1)} * ({rng.randint(-3, 10)} + {mean} + {spread} * {normal})"


def _string_or_number(shape: Shape, j: int, rng: random.Random) -> str:
    return _number(shape, j // 2, rng) if j % 2 else _string(shape, j // 2, rng)


def _string_or_note(shape: Shape, j: int, rng: random.Random) -> str:
    """Categories, and then one text."""
    return (_string if j < shape.features - 1 else _english)(shape, j, rng)


def _document(shape: Shape, rng: random.Random, vocabulary: int, spelling: str) -> str:
    """Words by Zipf's law, a few the class's own. `spelling` writes word `w` at place `i`."""
    fewest, most = shape.words
    length = f"{fewest} + floor({most - fewest + 1} * {_uniform(rng)})::int"
    key = f"id * {most} + i"
    word = (
        f"(floor(pow({vocabulary}, {_uniform(rng, key)}))::int"
        f" + if({_uniform(rng, key)} < {2 / most}, 37 * class, 0))"
    )
    words = f"list_transform(range({length}), lambda i: {word})"
    return f"array_to_string(list_transform({words}, lambda w, i: {spelling}), '')"


def _english(shape: Shape, j: int, rng: random.Random) -> str:
    """Common words are short. Sentences have capitals, commas and full stops."""
    letters = "translate((w * 13)::varchar, '0123456789', 'etaoinshrd')"
    spelling = (
        f"if(i % 12 = 1, 'W', 'w') || {letters}"
        " || case when i % 12 = 0 then '. ' when i % 17 = 0 then ', ' else ' ' end"
    )
    return _document(shape, rng, VOCABULARY, spelling)


def _chinese(shape: Shape, j: int, rng: random.Random) -> str:
    """Words of one or two characters, with no spaces between them."""
    spelling = (
        "chr(19968 + w % 3001) || if(w % 3 = 0, '', chr(19968 + w * 7 % 2999))"
        " || if(i % 6 = 0, '，', '')"
    )
    return _document(shape, rng, VOCABULARY // 10, spelling)
