"""Times the sides of one job against each other, each in a process of its own."""

import multiprocessing
import os
import pkgutil
import resource
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks import data
from benchmarks.workspace import Workspace

Run = Callable[[], object]


class SideFailed(Exception):
    """A side could not do its job."""


@dataclass(frozen=True)
class Side:
    """One way to do a job.

    `function` is the "module:function" in `benchmarks.sides` of a context manager, which takes
    `argument`, prepares whatever is not to be timed, and yields the `Run`.
    """

    function: str
    argument: object
    # The run starts a process, and that process's memory is the one to report.
    is_command: bool = False


@dataclass(frozen=True)
class Settings:
    repeats: int
    seed: int
    scale: float
    sqlnb_only: bool

    def workspace(self, shape: data.Shape, folder: Path) -> Workspace:
        shape = shape.scaled(self.scale)
        return Workspace(shape, data.cached(shape, self.seed), folder)


@dataclass
class Result:
    job: str
    rows: int
    # Every repeat, by side or lap.
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    peak_bytes: dict[str, int] = field(default_factory=dict)
    agreement: str = ""
    agrees: bool | None = None

    def median(self, side: str) -> float | None:
        return statistics.median(self.seconds[side]) if side in self.seconds else None


# A case of the benchmark: given the settings and an empty folder, it times one or more jobs.
Compare = Callable[[Settings, Path], list[Result]]


def race(
    job: str, rows: int, sides: Mapping[str, Side], settings: Settings, warm: bool = True
) -> Result:
    """Warms each side with one whole run, then times them in turn, `repeats` times."""
    # A spawned process would inherit this one's peak memory; one from the fork server does not.
    context = multiprocessing.get_context("forkserver")
    result = Result(job, rows)
    with ExitStack() as stack:
        workers = {
            side: stack.enter_context(ProcessPoolExecutor(1, context))
            for side in sides
            if side == "sqlnb" or not settings.sqlnb_only
        }
        opening = [worker.submit(_open, sides[side]) for side, worker in workers.items()]
        for opened in opening:
            opened.result()
        for side, worker in workers.items() if warm else ():
            worker.submit(_time, side).result()
        for _ in range(settings.repeats):
            for side, worker in workers.items():
                for name, seconds in worker.submit(_time, side).result().items():
                    result.seconds[name].append(seconds)
        for side, worker in workers.items():
            result.peak_bytes[side] = worker.submit(_close, sides[side]).result()
    result.seconds = dict(result.seconds)
    return result


def in_turn(jobs: Mapping[str, str], work: Workspace, settings: Settings) -> list[Result]:
    """Times sqlnb alone at each job. `jobs` gives each one's function, as `Side` takes it."""
    return [
        race(job, work.shape.rows, {"sqlnb": Side(function, work)}, settings)
        for job, function in jobs.items()
    ]


def with_verdict(results: list[Result], verdict: tuple[bool | None, str]) -> list[Result]:
    """The scores come from the timed models, so one check vouches for every job."""
    for result in results:
        result.agrees, result.agreement = verdict
    return results


# The rest runs in a side's process.
_resources = ExitStack()
_laps: dict[str, float] = defaultdict(float)
_run: Run


@contextmanager
def lap(name: str) -> Iterator[None]:
    """Reports a part of a run as a timing of its own."""
    start = time.perf_counter()
    yield
    add_lap(name, time.perf_counter() - start)


def add_lap(name: str, seconds: float) -> None:
    _laps[name] += seconds


def _open(side: Side) -> None:
    global _run
    _cache_bytecode()
    prepare = pkgutil.resolve_name(f"benchmarks.sides.{side.function}")
    _run = _resources.enter_context(prepare(side.argument))


def _cache_bytecode() -> None:
    """Where Python is told to keep none, a command would spend seconds compiling scikit-learn."""
    if sys.dont_write_bytecode:
        sys.dont_write_bytecode = False
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        sys.pycache_prefix = os.environ["PYTHONPYCACHEPREFIX"] = str(data.CACHE / "bytecode")


def _time(side: str) -> dict[str, float]:
    _laps.clear()
    with lap(side):
        _run()
    return dict(_laps)


def _close(side: Side) -> int:
    """Gives the peak of resident bytes, imports and any source frame included."""
    who = resource.RUSAGE_CHILDREN if side.is_command else resource.RUSAGE_SELF
    peak = resource.getrusage(who).ru_maxrss
    _resources.close()
    return peak if sys.platform == "darwin" else peak * 1024
