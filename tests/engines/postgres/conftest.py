"""Connections to an empty schema of the test server."""

import pytest

import sqlnb
from tests.support.postgres import WEATHER, with_settings


@pytest.fixture
def url(postgres_url):
    """Leads to an empty schema."""
    import psycopg

    with psycopg.connect(postgres_url, autocommit=True) as connection:
        connection.execute("drop schema if exists own cascade; create schema own")
    return with_settings(postgres_url, search_path="own")


@pytest.fixture
def client(url):
    """Someone else's connection."""
    import psycopg

    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"create table weather as {WEATHER}")
        yield connection


@pytest.fixture
def pg(url, client):
    with sqlnb.connect(url) as db:
        yield db
