"""Results as JSON files, with the machine and versions that gave them."""

import dataclasses
import json
import os
import platform
from collections import defaultdict
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from benchmarks.report import speedup
from benchmarks.timing import Result, Settings

PACKAGES = ("sqlnb", "duckdb", "scikit-learn", "numpy", "pyarrow", "pandas")


def save(path: Path, settings: Settings, results: dict[str, list[Result]]) -> None:
    record = {
        "settings": dataclasses.asdict(settings),
        "machine": {"platform": platform.platform(), "cores": os.cpu_count()},
        "versions": {"python": platform.python_version()} | {p: version(p) for p in PACKAGES},
        "results": [
            {"case": case, **dataclasses.asdict(result)}
            | {"speedup": {side: speedup(result, side) for side in ("script", "arrays")}}
            for case, jobs in results.items()
            for result in jobs
        ],
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(record, indent=2) + "\n")


def load(paths: Sequence[Path]) -> dict[str, list[Result]]:
    """Saved results by case. A case in a later file replaces the same in an earlier one."""
    cases: dict[str, list[Result]] = {}
    for path in paths:
        found = defaultdict(list)
        for saved in json.loads(path.read_text())["results"]:
            fields = {field.name: saved[field.name] for field in dataclasses.fields(Result)}
            found[saved["case"]].append(Result(**fields))
        cases |= found
    return cases
