"""Every test that takes `anywhere` runs on each engine. Choose one with `-k postgres`."""

import os

import pytest

import sqlnb
from tests.support.engines import on
from tests.support.servers import quickened

SERVERS = {"postgres": "postgres_url", "spark": "spark_session"}
if os.environ.get("SQLNB_CONNECT"):
    SERVERS["spark"] = "spark_connect"


@pytest.fixture(scope="session", params=[*map(on, SERVERS), on("duckdb")])
def dialect(request):
    return request.param


@pytest.fixture(scope="session")
def target(dialect, request):
    """What `sqlnb.connect` takes."""
    if dialect in SERVERS:
        return request.getfixturevalue(SERVERS[dialect])
    return request.getfixturevalue("tmp_path_factory").mktemp("engines") / "shop.duckdb"


@pytest.fixture(scope="session")
def anywhere(dialect, target):
    """One database for the whole run, so each test needs names of its own."""
    if dialect == "spark":
        target = quickened(target)
    with sqlnb.connect(target) as database:
        yield database
