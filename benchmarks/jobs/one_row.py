"""The latency of scoring a one-row frame, against a scikit-learn Pipeline."""

from dataclasses import replace
from pathlib import Path

from benchmarks import agreement
from benchmarks.data import Shape
from benchmarks.timing import Result, Settings, Side, race

# A call takes milliseconds, so a steady median needs many.
CALLS_PER_REPEAT = 20


def compare(settings: Settings, folder: Path) -> list[Result]:
    work = settings.workspace(Shape("categorical", 100_000), folder)
    many = replace(settings, repeats=settings.repeats * CALLS_PER_REPEAT)
    sides = {"sqlnb": Side("one_row:library", work), "script": Side("one_row:pipeline", work)}
    result = race("score", 1, sides, many)
    if not settings.sqlnb_only:
        with agreement.attached(work) as connection:
            result.agrees, result.agreement = agreement.equal(connection, rows=1)
    return [result]
