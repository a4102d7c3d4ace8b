"""Times sqlnb against a script that fetches the rows and runs scikit-learn."""

import argparse
import sys
import tempfile
from concurrent.futures import BrokenExecutor
from pathlib import Path

import duckdb

import sqlnb
from benchmarks import report, saved
from benchmarks.cases import CASES, GROUPS
from benchmarks.data import CACHE
from benchmarks.timing import Result, Settings, SideFailed


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
    add = parser.add_argument
    add(
        "--only",
        nargs="+",
        choices=[*GROUPS, *CASES],
        default=["standard"],
        metavar="NAME",
        help="groups or cases (default: standard): %(choices)s",
    )
    add("--repeats", type=int, default=3, help="timed runs of each side, after one to warm it")
    add("--seed", type=int, default=0, help="seed of the generated rows")
    add("--scale", type=float, default=1.0, help="multiplies every number of rows")
    add("--sqlnb-only", action="store_true", help="time no other side, and check nothing")
    add("--json", type=Path, default=CACHE / "speed.json", help="where to save every timing")
    add("--publish", action="store_true", help="then draw docs/speed.svg and print its tables")
    parsed = parser.parse_args()
    if parsed.repeats < 1 or parsed.scale <= 0:
        parser.error("--repeats and --scale must be above 0")
    return parsed


def main() -> int:
    given = arguments()
    settings = Settings(given.repeats, given.seed, given.scale, given.sqlnb_only)
    names = dict.fromkeys(case for name in given.only for case in GROUPS.get(name, [name]))
    results: dict[str, list[Result]] = {}
    print(report.header(), flush=True)
    for name in names:
        try:
            with tempfile.TemporaryDirectory(prefix="sqlnb-benchmark-") as folder:
                results[name] = CASES[name](settings, Path(folder))
        except (sqlnb.Error, duckdb.Error, MemoryError, BrokenExecutor, SideFailed) as error:
            # A cliff in one shape should not cost the timings of the others.
            print(f"{name} failed: {error!r}", file=sys.stderr)
            continue
        for result in results[name]:
            print(report.row(name, result), flush=True)
        saved.save(given.json, settings, results)
    timed = [result for jobs in results.values() for result in jobs]
    print(f"\n{report.summary(timed)}".rstrip())
    if given.publish:
        # Altair is slow to import, and every side's process imports this module.
        from benchmarks import publish

        publish.publish([given.json], publish.CHART)
    return int(len(results) < len(names) or any(result.agrees is False for result in timed))


if __name__ == "__main__":
    sys.exit(main())
