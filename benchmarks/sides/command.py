"""A whole process, from start to exit."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks.timing import Run, SideFailed


@contextmanager
def process(arguments: list[str]) -> Iterator[Run]:
    def run() -> None:
        finished = subprocess.run(arguments, capture_output=True, text=True)
        if finished.returncode:
            raise SideFailed(finished.stderr.strip())

    yield run
