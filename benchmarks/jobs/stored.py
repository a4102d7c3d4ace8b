"""nb_fit and nb_predict, each beside the same job through Python."""

from pathlib import Path

from benchmarks import agreement
from benchmarks.data import Shape, of_each_kind
from benchmarks.timing import Result, Settings, in_turn, with_verdict

SHAPES = of_each_kind(200_000)
JOBS = {
    "fit": "library:fit",
    "nb_fit": "stored:fit",
    "score": "library:score",
    "nb_predict": "stored:score",
}


def compare(shape: Shape, settings: Settings, folder: Path) -> list[Result]:
    work = settings.workspace(shape, folder)
    results = in_turn(JOBS, work, settings)
    with agreement.attached(work) as connection:
        return with_verdict(results, agreement.equal(connection, work.shape.rows))
