"""The three strongest reasons for and against each row, beside scoring the same rows."""

from pathlib import Path

from benchmarks.data import Shape, of_each_kind
from benchmarks.timing import Result, Settings, in_turn

SHAPES = of_each_kind(1_000_000)
JOBS = {"fit": "library:fit", "predict": "explaining:predict", "explain": "explaining:explain"}


def compare(shape: Shape, settings: Settings, folder: Path) -> list[Result]:
    return in_turn(JOBS, settings.workspace(shape, folder), settings)
