"""A tuned fit, against fetching the rows and fitting HistGradientBoostingClassifier."""

from pathlib import Path

from benchmarks.data import Shape
from benchmarks.sides import tune
from benchmarks.timing import Result, Settings, Side, race

# The two models differ, so they agree when sqlnb's error on fresh rows is at most this much higher.
MOST_EXTRA_ERROR = 0.005


def compare(settings: Settings, folder: Path) -> list[Result]:
    work = settings.workspace(Shape("binned", 5_000_000), folder)
    sides = {"sqlnb": Side("tune:library", work), "script": Side("tune:boosting", work)}
    result = race("tune", work.shape.rows, sides, settings)
    if not settings.sqlnb_only:
        ours, theirs = tune.errors(work)
        result.agrees = ours <= theirs + MOST_EXTRA_ERROR
        result.agreement = f"error {ours:.2%} vs {theirs:.2%}"
    return [result]
