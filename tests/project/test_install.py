"""Each way to install, into a clean environment outside the checkout, with no extras."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from sqlnb.extras import EXTRAS
from tests.support import EXAMPLES, ROOT
from tests.support.command import NEW, OPTIONS, TRAIN, assert_textbook_answer
from tests.support.programs import unavailable

UV = shutil.which(
    "uv", path=os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
)

# All that is imported only when it is needed, and all that reads the package's own files.
MAIN_JOB = """
import sys
from pathlib import Path

import sqlnb

package = Path(sqlnb.__file__).parent
assert package.is_relative_to(sys.prefix)
for name in ("py.typed", "report/page.html", "sql/dbt_project.yml"):
    assert (package / name).is_file(), name

with sqlnb.connect("shop.duckdb") as db:
    model = db.fit("churn", "customers.xlsx", label="churned", features=["plan", "note"], tune=True)
    Path("old.csv").write_bytes("plan,note\\npro,très bon café à côté\\n".encode("cp1252"))
    assert len(model.predict("old.csv").df()) == 1
    assert len(model.predict([{"plan": "pro", "note": "fine"}] * 2).fetchall()) == 2
    assert db.sql("select nb_key(1.0)").fetchall() == [("1",)]
"""

ZONED_POLARS = """
from datetime import UTC, datetime
from importlib.util import find_spec

import polars

import sqlnb

assert not find_spec("pyarrow")
rows = polars.DataFrame({"x": ["p", "q"], "y": [1, 2], "at": [datetime.now(UTC)] * 2})
scores = sqlnb.connect().fit("m", rows.lazy(), "y", features=["x"]).predict(rows, keep=["at"])
assert scores.select('prediction, "at"').fetchall() == rows.select("y", "at").rows()
"""

WITHOUT_EXTRAS = """
import importlib

import sqlnb

class SparkSession: ...

for attempt in (
    lambda: sqlnb.connect("postgresql:///shop"),
    lambda: sqlnb.connect().fit("m", {"x": ["p", "q"], "y": [1, 2]}, "y").report("m.html"),
    lambda: importlib.import_module("sqlnb.sklearn"),
    lambda: sqlnb.connect(SparkSession()),
):
    try:
        attempt()
    except sqlnb.Error as error:
        print(error)
"""


def run(folder, *command):
    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=folder, env=clean, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    """Built from a repository of today's files, whether or not they are committed."""
    if not (UV and shutil.which("git") and (ROOT / ".git").exists()):
        unavailable("needs uv, git and a clone")
    clone, dist = tmp_path_factory.mktemp("clone"), tmp_path_factory.mktemp("dist")
    for name in run(ROOT, "git", "ls-files", "-co", "--exclude-standard").splitlines():
        if (ROOT / name).exists():
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, clone / name, follow_symlinks=False)
    run(clone, "git", "init")
    run(clone, "git", "add", ".")
    run(clone, "git", "-c", "user.name=Test", "-c", "user.email=test@localhost", "commit", "-mAll")
    run(clone, UV, "build", "--wheel", "--sdist", "--python", sys.executable, "--out-dir", dist)
    [wheel], [sdist] = dist.glob("*.whl"), dist.glob("*.tar.gz")
    return {"wheel": wheel, "sdist": sdist, "git": f"git+{clone.as_uri()}"}


def installed(package, folder):
    run(folder, UV, "venv", "--python", sys.executable, "env")
    run(folder, UV, "pip", "install", "--python", "env", package)
    return folder / "env/bin"


@pytest.fixture(scope="module")
def programs(packages, tmp_path_factory):
    return installed(packages["wheel"], tmp_path_factory.mktemp("wheel"))


def contents(programs):
    [package] = programs.parent.glob("lib/*/site-packages/sqlnb")
    files = (file for file in package.rglob("*.*") if "__pycache__" not in file.parts)
    return {file.relative_to(package): file.read_bytes() for file in files}


@pytest.mark.parametrize("way", ["sdist", "git"])
def test_every_way_installs_what_the_wheel_does(packages, programs, way, tmp_path):
    others = installed(packages[way], tmp_path)
    assert contents(others) == contents(programs)
    assert_textbook_answer(run(tmp_path, others / "sqlnb", "classify", TRAIN, NEW, *OPTIONS))


def test_the_main_job_runs(programs, tmp_path):
    customers = EXAMPLES / "customers.csv"
    copying = [customers, customers, "--label=churned", "--output=customers.xlsx"]
    run(tmp_path, programs / "sqlnb", "classify", *copying)
    run(tmp_path, programs / "python", "-c", MAIN_JOB)


def test_nothing_is_missing_that_duckdb_imports_without_declaring(programs, tmp_path):
    run(tmp_path, UV, "pip", "install", "--python", programs / "python", "polars")
    run(tmp_path, programs / "python", "-c", ZONED_POLARS)


def test_each_missing_extra_is_named_with_its_command(programs, tmp_path):
    how = "Reinstall sqlnb with it or, unless sqlnb is a uv or pipx tool, run: pip install"
    assert run(tmp_path, programs / "python", "-c", WITHOUT_EXTRAS).splitlines() == [
        f"PostgreSQL needs the extra 'postgres'. {how} \"psycopg[binary]\"",
        f"A report needs the extra 'report'. {how} altair vl-convert-python",
        f"sqlnb.sklearn needs the extra 'sklearn'. {how} scikit-learn pyarrow",
        f"Spark needs the extra 'spark'. {how} pyspark pyarrow",
    ]


def test_those_commands_install_what_the_extras_do():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert {extra: list(packages.values()) for extra, packages in EXTRAS.items()} == {
        extra: [requirement.split(">")[0] for requirement in requirements]
        for extra, requirements in project["optional-dependencies"].items()
    }


def test_starting_imports_nothing_slow():
    loaded = run(ROOT, sys.executable, "-c", "import sys, sqlnb.cli; print(*sys.modules)").split()
    assert {"pandas", "numpy", "scipy", "pyarrow", "psycopg", "pyspark"} & set(loaded) == set()
