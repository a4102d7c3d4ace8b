"""What becomes of a test whose program is not installed."""

import os
from contextlib import contextmanager

import pytest

from tests.support.servers import Absent


def unavailable(reason, required_by="SQLNB_REQUIRE_ENGINES"):
    """Skips a test that lacks a program, except in CI, which must have them all."""
    (pytest.fail if os.environ.get(required_by) else pytest.skip)(reason)


@contextmanager
def needing(server):
    """Runs one of the servers of `tests.support.servers`."""
    try:
        with server as running:
            yield running
    except Absent as absent:
        unavailable(str(absent))
