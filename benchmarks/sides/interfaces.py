"""How each interface does each job that it offers. Scores and explanations are stored."""

import json
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import sqlnb
from benchmarks.sides import command as process
from benchmarks.sides import compiled
from benchmarks.timing import Run, add_lap, lap
from benchmarks.workspace import EXAMPLES, Workspace
from sqlnb.engines.duckdb import stored_macros


@contextmanager
def every_feature(asked: tuple[str, Mapping[str, Workspace]]) -> Iterator[Run]:
    name, works = asked
    interface = {each.__name__: each for each in (python, command, dbt, stored, estimator)}[name]

    def run(size: str) -> None:
        interface(replace(works[size], folder=Path(tempfile.mkdtemp(dir=works[size].folder))), size)

    # Commands and dbt start afresh at each call, as they do for a user.
    if interface not in (command, dbt):
        run("small")
    yield lambda: [run(size) for size in works]


def python(work: Workspace, size: str) -> None:
    with work.connect("sqlnb") as connection, sqlnb.connect(connection) as db:
        jobs = {
            "fit": lambda: db.fit("model", EXAMPLES, "label", exclude=["id"]),
            "tune": lambda: db.fit("tuned", EXAMPLES, "label", exclude=["id"], tune=True),
            "predict": lambda: db.model("model").predict(EXAMPLES, into="scores", keep=["id"]),
            "explain": lambda: db.model("model").explain(EXAMPLES, top=3).create("reasons"),
            "evaluate": lambda: db.model("model").evaluate(EXAMPLES),
            "cross-validate": lambda: db.cross_validate(EXAMPLES, "label", exclude=["id"]),
            "drift": lambda: db.model("model").drift(EXAMPLES),
            "report": lambda: db.model("model").report(work.folder / "report.html", EXAMPLES),
            "update": lambda: db.model("model").update(EXAMPLES),
        }
        _time(jobs, size)


def command(work: Workspace, size: str) -> None:
    database = work.database("sqlnb")
    database.write_bytes(work.data.read_bytes())
    training = "examples --label label --exclude id"
    lines = {
        "fit": f"fit model {training}",
        "tune": f"fit tuned {training} --tune",
        "predict": "predict model examples --into scores --keep id",
        "explain": "explain model examples --top 3 --output {}/reasons.parquet",
        "evaluate": "evaluate model examples",
        "cross-validate": f"cross-validate {training}",
        "drift": "drift model examples",
        "report": "report model examples --output {}/report.html",
        "update": "update model examples",
    }
    for feature, line in lines.items():
        words = [word.format(work.folder) for word in line.split()]
        with process.process([sys.executable, "-m", "sqlnb", *words, "--db", str(database)]) as run:
            _time({feature: run}, size)


def dbt(work: Workspace, size: str) -> None:
    """The time of each model in one `dbt run`, which leaves out dbt's own start."""
    rows = "source('data', 'examples')"
    calls = {
        "fit": f"fit({rows}, label='label', exclude=['id'])",
        "predict": f"predict(ref('fit'), {rows}, keep=['id'], probabilities=var('classes'))",
        "explain": f"explain(ref('fit'), {rows}, top=3)",
        "evaluate": f"evaluate(ref('fit'), {rows})",
        "update": f"updated(ref('fit'), {rows})",
    }
    models = {feature: "{{ sqlnb." + call + " }}" for feature, call in calls.items()}
    target = compiled.dbt(work, "run", models, _classes(work))
    for model in json.loads((target / "run_results.json").read_text())["results"]:
        add_lap(f"{size} {model['unique_id'].split('.')[-1]}", model["execution_time"])


def stored(work: Workspace, size: str) -> None:
    calls = {
        "fit": f"nb_fit('{EXAMPLES}', 'label', exclude := ['id'])",
        "predict": (
            f"nb_predict('fit', '{EXAMPLES}', keep := ['id'], probabilities := {_classes(work)})"
        ),
        "explain": f"nb_explain('fit', '{EXAMPLES}', top := 3)",
        "evaluate": f"nb_evaluate('fit', '{EXAMPLES}')",
    }
    with work.connect("sqlnb") as connection:
        connection.execute(stored_macros.script())
        for feature, call in calls.items():
            with lap(f"{size} {feature}"):
                connection.execute(f'create table "{feature}" as from {call}')


def estimator(work: Workspace, size: str) -> None:
    from sklearn.model_selection import cross_val_score

    from sqlnb.sklearn import NaiveBayes

    with work.connect("sqlnb") as connection:
        frame = connection.table(EXAMPLES).to_arrow_table().to_pandas()
    x, y, model = frame[work.shape.columns], frame["label"], NaiveBayes()
    jobs = {
        "fit": lambda: model.fit(x, y),
        "tune": lambda: NaiveBayes(tune=True).fit(x, y),
        "predict": lambda: model.predict_proba(x),
        "evaluate": lambda: model.score(x, y),
        "cross-validate": lambda: cross_val_score(NaiveBayes(), x, y, error_score="raise"),
    }
    _time(jobs, size)


def _classes(work: Workspace) -> list[str]:
    return [f"c{k}" for k in range(work.shape.classes)]


def _time(jobs: Mapping[str, Run], size: str) -> None:
    for feature, job in jobs.items():
        with lap(f"{size} {feature}"):
            job()
