"""From stored rows to a stored model, then from that model to a stored table of scores."""

from pathlib import Path

from benchmarks import agreement
from benchmarks.data import Shape
from benchmarks.timing import Result, Settings, Side, race

MODULES = {"sqlnb": "library", "script": "script", "floor": "floor"}


def compare(shape: Shape, settings: Settings, folder: Path) -> list[Result]:
    work = settings.workspace(shape, folder)
    results = []
    for job in ("fit", "score"):
        sides = {side: Side(f"{module}:{job}", work) for side, module in MODULES.items()}
        results.append(race(job, work.shape.rows, sides, settings))
    if not settings.sqlnb_only:
        with agreement.attached(work) as connection:
            if shape.kind == "binned":
                verdict = agreement.equal_given_bins(connection, work)
            else:
                verdict = agreement.equal(connection, work.shape.rows)
        # The scores come from the timed models, so they vouch for both jobs.
        for result in results:
            result.agrees, result.agreement = verdict
    return results
