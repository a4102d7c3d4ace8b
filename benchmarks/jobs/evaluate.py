"""Evaluation and five-fold cross-validation, beside one fit and one scoring pass."""

from pathlib import Path

from benchmarks.data import Shape
from benchmarks.timing import Result, Settings, in_turn

SHAPES = {kind: Shape(kind, 1_000_000) for kind in ("categorical", "gaussian", "binned")}
JOBS = {
    "fit": "library:fit",
    "score": "library:score",
    "evaluate": "evaluate:evaluate",
    "cross-validate": "evaluate:cross_validate",
}


def compare(shape: Shape, settings: Settings, folder: Path) -> list[Result]:
    results = in_turn(JOBS, settings.workspace(shape, folder), settings)
    fit, score, _, crossed = (result.median("sqlnb") or 0 for result in results)
    results[-1].agreement = f"{crossed / (3 * fit + score):.2f} x (three fits and a scoring pass)"
    return results
