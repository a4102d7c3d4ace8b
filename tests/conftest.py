"""The fixtures that every folder shares, and which tests share a worker."""

import gc
import os
import re
import shutil
from functools import cache, partial

import pytest

import sqlnb
from sqlnb.engines.duckdb import stored_macros
from sqlnb.macros import Macros

pytest.register_assert_rewrite("tests.support")
# Before NumPy is imported. The arrays here are small, and idle threads spin as they wait for more.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from tests.support import ROOT, servers  # noqa: E402
from tests.support.programs import needing  # noqa: E402
from tests.support.rows import TEXTBOOK, mixed_rows  # noqa: E402
from tests.support.tables import create  # noqa: E402


def any_macro(macros, name):
    if name.startswith("_"):
        raise AttributeError(name)
    return partial(macros.call, name)


# Tests also call macros that the package does not.
Macros.__getattr__ = any_macro


def pytest_configure(config):
    # Otherwise the groups with the most tests start first, which are not the longest.
    config.option.loadscopereorder = False
    # At Python's default, a tenth of dbt's time goes to looking for garbage.
    gc.set_threshold(100_000)


def pytest_collection_finish():
    """What has been imported by now is never garbage."""
    gc.freeze()


def pytest_make_parametrize_id(val, argname):
    """Workers must agree on tests' names, and the bytes of an archive hold the time it was made."""
    return argname if isinstance(val, bytes) else None


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(config, items):
    """Tests that share a server or a module's fixture share a worker, so that it is made once."""
    for item in items:
        if (group := shared_by(item)) and not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(group))
    yield
    if hasattr(config, "workerinput"):
        items.sort(key=turn)


def turn(item):
    """Spark takes longest, so it starts first. Lone tests come last, and even out the workers."""
    group = item.get_closest_marker("xdist_group")
    return 2 if not group else 0 if group.args == ("spark",) else 1


def shared_by(item):
    fixtures = item._fixtureinfo.name2fixturedefs
    for fixture, group in {"spark_session": "spark", "postgres_url": "postgres"}.items():
        if fixture in fixtures:
            return group
    if any(definitions[-1].scope == "module" for definitions in fixtures.values()):
        return item.module.__name__
    return None


@pytest.fixture(scope="session")
def postgres_url():
    with needing(servers.postgres()) as url:
        yield url


@pytest.fixture(scope="session")
def spark_session():
    with needing(servers.spark(**servers.SPARK_FOR_TESTS, **servers.serving_connect())) as session:
        yield session


@pytest.fixture(scope="session")
def spark_connect(spark_session):
    with needing(servers.connected_to(spark_session)) as session:
        yield session


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the shared data")
    return folder


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    """The current folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@cache
def names_a_stored_macro(file):
    return bool(re.search(r"\bnb_[a-z{]", file.read_text(encoding="utf-8")))


@pytest.fixture
def db(request, monkeypatch):
    """A new database in memory, with one thread, as a second only adds work on small tables.
    A test of order or of races must set more.

    Installing the nb_ macros is a third of a small first fit, so here that happens only for the
    tests of a file that names one.
    """
    with sqlnb.connect() as database:
        database.sql("set threads = 1")
        if not names_a_stored_macro(request.path):
            install = stored_macros.install
            monkeypatch.setattr(
                stored_macros,
                "install",
                lambda engine, *more: None if engine is database.engine else install(engine, *more),
            )
        yield database


def fit_textbook(db):
    return db.fit("buys", create(db, "customers", TEXTBOOK), "buys_computer", alpha=0)


@pytest.fixture(scope="session")
def originals():
    """Fitted once, since a copy takes a third as long."""
    with sqlnb.connect() as db:
        rows = create(db, "train", mixed_rows(seed=0))
        yield {"buys": fit_textbook(db), "m": db.fit("m", rows, "y", kinds={"height": "gaussian"})}


@pytest.fixture
def textbook(db, originals):
    """The model `buys`, unsmoothed, beside its rows in the table `customers`."""
    create(db, "customers", TEXTBOOK)
    return originals["buys"].copy_to(db)


@pytest.fixture(scope="session")
def textbook_original(tmp_path_factory):
    file = tmp_path_factory.mktemp("textbook") / "sqlnb.duckdb"
    with sqlnb.connect(file) as db:
        fit_textbook(db)
    return file


@pytest.fixture
def textbook_file(textbook_original, empty_folder):
    """The same, in the database that commands open by default."""
    shutil.copy(textbook_original, empty_folder)


@pytest.fixture
def mixed(db, originals):
    """The model `m` of the table `train`, which has every kind. `fresh` holds other rows."""
    create(db, "train", mixed_rows(seed=0))
    create(db, "fresh", mixed_rows(seed=1, count=60))
    return originals["m"].copy_to(db)
