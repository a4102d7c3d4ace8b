import pytest

import sqlnb

pytest.register_assert_rewrite("tests.support")

from tests.support import (  # noqa: E402
    ROOT,
    TEXTBOOK,
    create,
    mixed_rows,
    servers,
    unavailable,
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Starting Spark is slow, so one worker does it."""
    for item in items:
        if "spark_session" in item.fixturenames and not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group("spark"))


def started(server):
    try:
        with server as running:
            yield running
    except servers.Absent as absent:
        unavailable(str(absent))


@pytest.fixture(scope="session")
def postgres_url():
    yield from started(servers.postgres())


@pytest.fixture(scope="session")
def spark_session():
    yield from started(servers.spark())


@pytest.fixture
def db():
    with sqlnb.connect() as database:
        yield database


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the shared data")
    return folder


@pytest.fixture
def textbook(db):
    """The model `buys`, unsmoothed, beside its rows in the table `customers`."""
    create(db, "customers", TEXTBOOK)
    return db.fit("buys", "customers", "buys_computer", alpha=0)


@pytest.fixture
def mixed(db):
    """The model `m` of the table `train`, which has every kind. `fresh` holds other rows."""
    create(db, "train", mixed_rows(seed=0))
    create(db, "fresh", mixed_rows(seed=1, count=60))
    return db.fit("m", "train", "y", kinds={"height": "gaussian"})
