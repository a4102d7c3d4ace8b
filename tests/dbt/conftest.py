"""Real dbt, on copies of the example project."""

import json
import shutil

import duckdb
import pytest

from tests.support import EXAMPLES, ROOT


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.database = folder / "shop.duckdb"
        # Of the last command: what it printed, and what became of each node, by name.
        self.printed = ""
        self.outcomes = {}

    def write(self, name, content):
        """Text as it is, and anything else as JSON, which is YAML too."""
        (self.folder / name).write_text(content if type(content) is str else json.dumps(content))

    def use(self, **target):
        """Points the project at another database."""
        self.write("profiles.yml", {"churn": {"target": "dev", "outputs": {"dev": target}}})

    def add_sources(self, schema, *tables):
        source = {"name": schema, "tables": [{"name": table} for table in tables]}
        self.write("models/sources.yml", {"sources": [source]})

    def add_model(self, name, call, materialized="table", **config):
        config["materialized"] = materialized
        self.write(f"models/{name}.sql", f"{{{{ config({config}) }}}}\n{{{{ {call} }}}}")

    def dbt(self, *arguments, succeeds=True):
        """Runs in this process, which spares each command seconds of imports."""
        from dbt.adapters.duckdb.connections import DuckDBConnectionManager
        from dbt.cli.main import dbtRunner

        flags = ["--log-level=none"]
        if arguments[0] in ("build", "run", "seed"):
            # Writing the manifest takes longer than running most models.
            flags.append("--no-write-json")
        events = []
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(self.folder)
            patch.setenv("DO_NOT_TRACK", "1")
            done = dbtRunner(callbacks=[events.append]).invoke([*flags, *arguments])
        DuckDBConnectionManager.close_all_connections()
        self.printed = "\n".join(event.info.msg for event in events if event.info.level != "debug")
        assert done.success == succeeds, self.printed
        self.outcomes = {each.node.name: each for each in getattr(done.result, "results", [])}

    def compiled(self, name):
        return (self.folder / f"target/compiled/churn/models/{name}.sql").read_text()

    def rows(self, query):
        with duckdb.connect(self.database) as connection:
            return connection.execute(query).fetchall()


@pytest.fixture(scope="session")
def new_example(tmp_path_factory):
    """Makes a copy of the example in which dbt has never run."""
    pytest.importorskip("dbt.adapters.duckdb")
    from dbt_common.tests import enable_test_caching

    # dbt then parses a macro's text once, and not again for each project that holds it.
    enable_test_caching()

    def copied():
        root = tmp_path_factory.mktemp("dbt")
        (root / "sql").symlink_to(ROOT / "sql")
        made = shutil.ignore_patterns("target", "dbt_packages", "*.duckdb", "package-lock.yml")
        return Project(shutil.copytree(EXAMPLES / "dbt", root / "examples/dbt", ignore=made))

    return copied


@pytest.fixture(scope="session")
def example(new_example):
    """Makes a copy with sqlnb installed, and its macros parsed, which takes dbt seconds."""
    parsed = new_example()
    # What dbt saves of these holds the path of their folder.
    for name in ("models", "seeds", "tests"):
        shutil.rmtree(parsed.folder / name)
    parsed.dbt("deps")
    parsed.dbt("parse")

    def installed():
        project = new_example()
        shutil.copytree(parsed.folder, project.folder, symlinks=True, dirs_exist_ok=True)
        return project

    return installed
