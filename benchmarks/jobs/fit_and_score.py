"""From stored rows to a stored model, then from that model to a stored table of scores."""

from pathlib import Path

from benchmarks import agreement
from benchmarks.data import Shape
from benchmarks.timing import Result, Settings, Side, race, with_verdict

MODULES = {"sqlnb": "library", "script": "script", "floor": "floor"}


def compare(shape: Shape, settings: Settings, folder: Path) -> list[Result]:
    work = settings.workspace(shape, folder)
    results = []
    for job in ("fit", "score"):
        sides = {side: Side(f"{module}:{job}", work) for side, module in MODULES.items()}
        results.append(race(job, work.shape.rows, sides, settings))
    return results if settings.sqlnb_only else with_verdict(results, agreement.of_scores(work))
