"""Every case of the benchmark, by name."""

from functools import partial

from benchmarks.data import Shape
from benchmarks.jobs import (
    classify,
    dbt,
    evaluate,
    explain,
    fit_and_score,
    interfaces,
    large_csv,
    memory_limit,
    one_row,
    postgres,
    segments,
    spark,
    stored,
    tune,
    update,
)
from benchmarks.timing import Compare

STANDARD = {
    "categorical-2": Shape("categorical", 5_000_000),
    "categorical-10": Shape("categorical", 5_000_000, classes=10),
    "gaussian-2": Shape("gaussian", 5_000_000),
    "gaussian-10": Shape("gaussian", 5_000_000, classes=10),
    "binned-2": Shape("binned", 5_000_000),
    "binned-10": Shape("binned", 5_000_000, classes=10),
    "text": Shape("text", 500_000, features=1, classes=4),
}

OTHERS = {
    "wide-categorical": Shape("categorical", 100_000, features=500),
    "wide-gaussian": Shape("gaussian", 100_000, features=500),
    "wide-binned": Shape("binned", 100_000, features=500),
    "classes-100": Shape("categorical", 200_000, classes=100),
    "classes-1000": Shape("categorical", 100_000, classes=1000),
    "gaussian-classes": Shape("gaussian", 100_000, features=100, classes=300),
    "narrow": Shape("categorical", 5_000_000, features=3),
    "million-values": Shape("categorical", 4_000_000, features=5, rows_per_value=4),
    "integers": Shape("integers", 2_000_000),
    "long-documents": Shape("text", 100_000, features=1, classes=4, words=(200, 600)),
    "chinese": Shape("chinese", 100_000, features=1, classes=4),
    "parquet": Shape("categorical", 2_000_000, source="parquet"),
    "csv": Shape("categorical", 1_000_000, source="csv"),
    "pandas": Shape("categorical", 1_000_000, source="pandas"),
    "polars": Shape("categorical", 1_000_000, source="polars"),
    "arrow": Shape("categorical", 1_000_000, source="arrow"),
}

SEGMENTS = {name: partial(segments.compare, shape) for name, shape in segments.SHAPES.items()}
POSTGRES = {
    f"postgres-{kind}": partial(postgres.compare, shape) for kind, shape in postgres.SHAPES.items()
}
SPARK = {f"spark-{kind}": partial(spark.compare, shape) for kind, shape in spark.SHAPES.items()}

CASES: dict[str, Compare] = {
    **{name: partial(fit_and_score.compare, shape) for name, shape in (STANDARD | OTHERS).items()},
    **{
        f"widest-{kind}": partial(fit_and_score.compare, Shape(kind, 5000, features=2000))
        for kind in ("categorical", "gaussian", "binned")
    },
    "one-row": one_row.compare,
    "tune": tune.compare,
    "classify": classify.compare,
    **{f"explain-{name}": partial(explain.compare, rows) for name, rows in explain.SHAPES.items()},
    "interfaces": interfaces.compare,
    "large-csv": large_csv.compare,
    **{
        f"limit-{name}": partial(memory_limit.compare, *case)
        for name, case in memory_limit.CASES.items()
    },
    **{f"stored-{name}": partial(stored.compare, shape) for name, shape in stored.SHAPES.items()},
    **{f"evaluate-{kind}": partial(evaluate.compare, of) for kind, of in evaluate.SHAPES.items()},
    **{f"dbt-{name}": partial(dbt.compare, STANDARD[name]) for name in ("categorical-2", "text")},
    **{
        f"update-{name}": partial(update.compare, STANDARD[name])
        for name in ("categorical-2", "gaussian-2", "binned-2", "text")
    },
    **SEGMENTS,
    **POSTGRES,
    **SPARK,
}

GROUPS = {
    "standard": list(STANDARD),
    "others": [name for name in CASES if name not in STANDARD | SEGMENTS | POSTGRES | SPARK],
    "segments": list(SEGMENTS),
    "postgres": list(POSTGRES),
    "spark": list(SPARK),
    "all": list(CASES),
}
