"""The stored macros, in plain SQL. They take the script's place, and so use the script's file."""

from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks.timing import Run
from benchmarks.workspace import EXAMPLES, Workspace
from sqlnb.engines.duckdb import stored_macros
from sqlnb.macros import literal


@contextmanager
def fit(work: Workspace) -> Iterator[Run]:
    numeric = work.shape.numeric or "binned"
    options = f"""exclude := ['id'], alpha := 1, "numeric" := '{numeric}'"""
    call = f"nb_fit('{EXAMPLES}', 'label', {options})"
    with work.connect("script") as connection:
        connection.execute(stored_macros.script())
        yield lambda: connection.execute(f"create or replace table model as from {call}")


@contextmanager
def score(work: Workspace) -> Iterator[Run]:
    with work.connect("script") as connection:
        rows = connection.sql("select class from nb_priors('model')").fetchall()
        classes = ", ".join(literal(name) for (name,) in rows)
        call = f"nb_predict('model', '{EXAMPLES}', keep := ['id'], probabilities := [{classes}])"
        yield lambda: connection.execute(f"create or replace table scores as from {call}")
