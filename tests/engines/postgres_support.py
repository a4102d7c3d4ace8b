"""Connections to the test server, and a small table on it."""

from urllib.parse import quote

import pytest

import sqlnb

psycopg = pytest.importorskip("psycopg")

WEATHER = """
    select i as id, case when i % 3 = 0 then 'rain' else 'sun' end as label,
        'sky' || (i % 3 + i % 2) as sky, cast(i % 3 + (i * 7 % 11) / 7.0 as float8) as heat
    from generate_series(1, 90) as i
"""


def with_settings(url, **settings):
    options = " ".join(f"-c {name}={value}" for name, value in settings.items())
    return f"{url}?options={quote(options)}"


@pytest.fixture
def url(postgres_url):
    """Leads to an empty schema."""
    with psycopg.connect(postgres_url, autocommit=True) as connection:
        connection.execute("drop schema if exists own cascade; create schema own")
    return with_settings(postgres_url, search_path="own")


@pytest.fixture
def client(url):
    """Someone else's connection."""
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"create table weather as {WEATHER}")
        yield connection


@pytest.fixture
def pg(url, client):
    with sqlnb.connect(url) as db:
        yield db


def fit(db, name="m", source="weather", label="label", **options):
    return db.fit(name, source, label, **({"features": ["sky"]} | options))


def cell(client, query):
    [(found,)] = client.execute(query).fetchall()
    return found
