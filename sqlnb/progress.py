"""A progress bar for long work, on a terminal only."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

lazy from rich.console import Console
lazy from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

PATIENCE_SECONDS = 1.0
REFRESH_SECONDS = 0.1


@contextmanager
def progress(task: str, percent_done: Callable[[], float]) -> Iterator[None]:
    """Shows `task` once it has run for a while. `percent_done` is negative when unknown."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield
        return
    finished = threading.Event()
    watcher = threading.Thread(target=_watch, args=(task, percent_done, finished), daemon=True)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()


def _watch(task: str, percent_done: Callable[[], float], finished: threading.Event) -> None:
    if finished.wait(PATIENCE_SECONDS):
        return
    with Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as display:
        bar = display.add_task(task, total=None)
        while not finished.wait(REFRESH_SECONDS):
            if (done := percent_done()) >= 0:
                # A task takes several queries, so it is not over when one of them is.
                display.update(bar, total=100, completed=min(done, 99))
