"""nb_fit and nb_predict, each beside the same job through Python."""

from pathlib import Path

from benchmarks import agreement
from benchmarks.data import Shape
from benchmarks.timing import Result, Settings, Side, race

SHAPES = {
    "categorical": Shape("categorical", 200_000),
    "gaussian": Shape("gaussian", 200_000),
    "binned": Shape("binned", 200_000),
    "text": Shape("text", 100_000, features=1, classes=4),
}
# Each job's name in the report, by its function in the sides.
JOBS = {"fit": "nb_fit", "score": "nb_predict"}


def compare(shape: Shape, settings: Settings, folder: Path) -> list[Result]:
    work = settings.workspace(shape, folder)
    results = [
        race(name, work.shape.rows, {"sqlnb": Side(f"{module}:{job}", work)}, settings)
        for job, macro in JOBS.items()
        for name, module in ((job, "library"), (macro, "stored"))
    ]
    with agreement.attached(work) as connection:
        verdict = agreement.equal(connection, work.shape.rows)
    for result in results:
        result.agrees, result.agreement = verdict
    return results
