import pytest

import sqlnb

pytest.register_assert_rewrite("tests.support")

from tests.support import ROOT, TEXTBOOK, create, mixed_rows  # noqa: E402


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
