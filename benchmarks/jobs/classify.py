"""`sqlnb classify` on the Adult census files as a whole process, against a pandas script."""

import sys
from pathlib import Path

import duckdb

from benchmarks import agreement
from benchmarks.timing import Result, Settings, Side, race

REPOSITORY = Path(__file__).parents[2]
ADULT = [REPOSITORY.parent / f"shared/data/adult_{part}.csv.gz" for part in ("train", "test")]


def compare(settings: Settings, folder: Path) -> list[Result]:
    if missing := [path for path in ADULT if not path.exists()]:
        print(f"Skipped classify: there is no {missing[0]}.", file=sys.stderr)
        return []
    train, test = map(str, ADULT)
    ours, theirs = str(folder / "sqlnb.csv"), str(folder / "script.csv")
    script = str(REPOSITORY / "benchmarks/sides/classify_script.py")
    commands = {
        "sqlnb": ["-m", "sqlnb", "classify", train, test, "--label", "income", "--output", ours],
        "script": [script, train, test, "income", theirs],
    }
    sides = {
        side: Side("command:process", [sys.executable, *arguments], is_command=True)
        for side, arguments in commands.items()
    }
    with duckdb.connect() as connection:
        rows = len(connection.read_csv(test))
        result = race("classify", rows, sides, settings)
        if not settings.sqlnb_only:
            for side, path in {"sqlnb": ours, "script": theirs}.items():
                connection.execute(f"create schema {side}")
                numbered = connection.read_csv(path).select("row_number() over () as id, *")
                numbered.create(f"{side}.scores")
            result.agrees, result.agreement = agreement.close(connection, rows, same=0.95)
    return [result]
