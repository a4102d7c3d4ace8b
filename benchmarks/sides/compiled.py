"""The SQL that real dbt compiles. It takes the script's place, and so uses the script's file."""

import json
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from benchmarks.timing import Run, SideFailed
from benchmarks.workspace import Workspace

PACKAGE = Path(__file__).parents[2] / "sql"
SCORES = """
{{ sqlnb.predict(
    source('main', 'model'), source('data', 'examples'), keep=['id'], probabilities=var('classes')
) }}
"""


@contextmanager
def score(work: Workspace) -> Iterator[Run]:
    query = _compiled(work)
    with work.connect("script") as connection:
        yield lambda: connection.execute(f"create or replace table scores as {query}")


def _compiled(work: Workspace) -> str:
    with work.connect("script") as connection:
        rows = connection.sql("select class from model_priors").fetchall()
    target = dbt(work, "compile", {"scores": SCORES}, [name for (name,) in rows])
    return (target / "compiled/timed/models/scores.sql").read_text()


def dbt(work: Workspace, command: str, models: Mapping[str, str], classes: list[str]) -> Path:
    """Runs a command on a project of these models, and gives the folder of what it made."""
    target = {
        "type": "duckdb",
        "path": str(work.database("script")),
        "attach": [{"path": str(work.data), "alias": "data", "read_only": True}],
    }
    data = {"name": "data", "database": "data", "schema": "main", "tables": [{"name": "examples"}]}
    files = {
        "dbt_project.yml": {
            "name": "timed",
            "profile": "timed",
            "flags": {"send_anonymous_usage_stats": False},
            "vars": {"classes": classes},
            "models": {"+materialized": "table"},
        },
        "profiles.yml": {"timed": {"target": "only", "outputs": {"only": target}}},
        "packages.yml": {"packages": [{"local": str(PACKAGE)}]},
        "models/sources.yml": {"sources": [{"name": "main", "tables": [{"name": "model"}]}, data]},
    }
    project = work.folder / "dbt"
    (project / "models").mkdir(parents=True)
    for name, query in models.items():
        (project / f"models/{name}.sql").write_text(query)
    for name, content in files.items():
        (project / name).write_text(json.dumps(content))
    for step in ("deps", command):
        program = Path(sys.executable).with_name("dbt")
        done = subprocess.run([program, step], cwd=project, capture_output=True, text=True)
        if done.returncode:
            raise SideFailed(done.stdout + done.stderr)
    return project / "target"
