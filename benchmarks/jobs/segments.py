"""A model for each shop, against a loop of scikit-learn fits."""

from dataclasses import replace
from pathlib import Path

from benchmarks import agreement
from benchmarks.data import Shape
from benchmarks.timing import Result, Settings, Side, race, with_verdict

SHOPS = Shape("noted", 1_000_000, features=7, classes=3, words=(4, 12), segments=5000)
SHAPES = {
    "segments-3": SHOPS,
    "segments-10": replace(SHOPS, classes=10, segments=2000),
    "segments-more-rows": replace(SHOPS, rows=10_000_000),
    "segments-more-segments": replace(SHOPS, segments=50_000),
}


def compare(shape: Shape, settings: Settings, folder: Path) -> list[Result]:
    work = settings.workspace(shape, folder)
    results = []
    for job in ("fit", "score"):
        sides = {"sqlnb": Side(f"library:{job}", work), "script": Side(f"segments:{job}", work)}
        results.append(race(job, work.shape.rows, sides, settings))
    return results if settings.sqlnb_only else with_verdict(results, agreement.of_scores(work))
