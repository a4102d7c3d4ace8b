"""The three strongest reasons for and against each row, beside scoring the same rows."""

from pathlib import Path

from benchmarks.data import Shape
from benchmarks.timing import Result, Settings, Side, race

SHAPES = {
    "categorical": Shape("categorical", 1_000_000),
    "gaussian": Shape("gaussian", 1_000_000),
    "binned": Shape("binned", 1_000_000),
    "text": Shape("text", 100_000, features=1, classes=4),
}
# Each job's name in the report, by its function in the sides.
JOBS = {
    "library:fit": "fit",
    "explaining:predict": "predict",
    "explaining:explain": "explain",
}


def compare(shape: Shape, settings: Settings, folder: Path) -> list[Result]:
    work = settings.workspace(shape, folder)
    return [
        race(job, work.shape.rows, {"sqlnb": Side(side, work)}, settings)
        for side, job in JOBS.items()
    ]
