"""Every feature through every interface that offers it, on a small table and a large one."""

from dataclasses import replace
from pathlib import Path

from benchmarks.data import Shape
from benchmarks.timing import Result, Settings, Side, race

SHAPES = {"small": Shape("mixed", 5_000), "large": Shape("mixed", 200_000)}
INTERFACES = ("python", "command", "dbt", "stored", "estimator")


def compare(settings: Settings, folder: Path) -> list[Result]:
    """Each is timed once, whatever `repeats` says. A job is named "feature/interface"."""
    works = {size: settings.workspace(shape, folder) for size, shape in SHAPES.items()}
    results = []
    for interface in INTERFACES:
        side = Side("interfaces:every_feature", (interface, works))
        timed = race(interface, 0, {"sqlnb": side}, replace(settings, repeats=1), warm=False)
        del timed.seconds["sqlnb"]
        for name, seconds in timed.seconds.items():
            size, feature = name.split()
            rows = works[size].shape.rows
            results.append(Result(f"{feature}/{interface}", rows, {"sqlnb": seconds}))
    return results
