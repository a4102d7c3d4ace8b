"""Evaluation and five-fold cross-validation, beside one fit and one scoring pass."""

from pathlib import Path

from benchmarks.data import Shape
from benchmarks.timing import Result, Settings, Side, race

SHAPES = {kind: Shape(kind, 1_000_000) for kind in ("categorical", "gaussian", "binned")}
JOBS = {
    "fit": "library:fit",
    "score": "library:score",
    "evaluate": "evaluate:evaluate",
    "cross-validate": "evaluate:cross_validate",
}


def compare(shape: Shape, settings: Settings, folder: Path) -> list[Result]:
    work = settings.workspace(shape, folder)
    results = [
        race(job, work.shape.rows, {"sqlnb": Side(function, work)}, settings)
        for job, function in JOBS.items()
    ]
    fit, score, _, crossed = (result.median("sqlnb") or 0 for result in results)
    results[-1].agreement = f"{crossed / (3 * fit + score):.2f} x (three fits and a scoring pass)"
    return results
