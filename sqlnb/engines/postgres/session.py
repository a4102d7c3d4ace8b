"""A connection to PostgreSQL: how it opens, how its transactions run, and how it fails."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from psycopg import errors
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus

from sqlnb.errors import Error
from sqlnb.rendering import MESSAGE_PREFIX

type Connection = psycopg.Connection[tuple[Any, ...]]

OLDEST_VERSION = 15
# Values cross between the server and Python as text, which must keep every digit.
SPELLING = {"datestyle": "iso", "intervalstyle": "postgres", "extra_float_digits": "3"}

_BAD_URL = (
    "Cannot connect to PostgreSQL with that URL. Write it as postgresql://user:password@host:port/"
    "database, with characters such as @, / and % in the password percent-encoded."
)


def connected(url: str) -> Connection:
    """Raised outside its handler, an error has no cause that could hold the password."""
    try:
        connection = psycopg.connect(
            url,
            autocommit=True,
            prepare_threshold=None,
            client_encoding="utf8",
            fallback_application_name="sqlnb",
        )
    except (psycopg.Error, ValueError) as error:
        problem = _without_password(str(error), url)
    else:
        problem = _unsuitable(connection)
        if not problem:
            return connection
        connection.close()
    del url
    raise Error(problem)


def _without_password(message: str, url: str) -> str:
    """In a malformed URL, parts of a password pass for a host, a port or a database's name."""
    try:
        parts = {name: str(part) for name, part in conninfo_to_dict(url).items()}
    except psycopg.Error, ValueError:
        return _BAD_URL
    secrets = [parts.pop(name, "") for name in ("password", "sslpassword")]
    parts.pop("user", None)
    if any("@" in part for part in parts.values()) or re.search(r"[^\d,]", parts.get("port", "")):
        return _BAD_URL
    for secret in filter(None, secrets):
        message = message.replace(secret, "***")
    return "Cannot connect to PostgreSQL: " + " ".join(message.split())


def _unsuitable(connection: Connection) -> str:
    version = connection.info.server_version // 10_000
    encoding = connection.info.parameter_status("server_encoding")
    if version < OLDEST_VERSION:
        return f"This server is PostgreSQL {version}, and sqlnb needs {OLDEST_VERSION} or later."
    if encoding != "UTF8":
        return f"This database has the encoding {encoding}. sqlnb needs one created with UTF8."
    return ""


def is_idle(connection: Connection) -> bool:
    return connection.info.transaction_status == TransactionStatus.IDLE


@contextmanager
def transaction(connection: Connection, mode: str, settings: Mapping[str, str]) -> Iterator[None]:
    """Has `settings` for its own length. Inside the user's transaction, it is a savepoint."""
    if is_idle(connection):
        begin, commit, rollback = f"begin {mode}", "commit", "rollback"
    else:
        asked = ", ".join(f"current_setting('{name}')" for name in settings)
        before = dict(
            zip(settings, connection.execute(f"select {asked}").fetchall()[0], strict=True)
        )
        begin, commit = "savepoint nb__call", f"release nb__call{_local(before)}"
        rollback = "rollback to nb__call; release nb__call"
    try:
        connection.execute(begin + _local(settings))
        yield
    except BaseException:
        with suppress(psycopg.Error):
            connection.execute(rollback)
        raise
    connection.execute(commit)


def _local(settings: Mapping[str, str]) -> str:
    # Unlike set_config, this leaves the transaction's snapshot for after its locks.
    return "".join(f"; set local {name} = '{value}'" for name, value in settings.items())


@contextmanager
def translated() -> Iterator[None]:
    try:
        yield
    except psycopg.Error as error:
        raise Error(_plain_message(error)) from error
    except UnicodeEncodeError as error:
        raise Error("PostgreSQL cannot hold text that is not valid Unicode. Remove it.") from error


def _plain_message(error: psycopg.Error) -> str:
    message = error.diag.message_primary or str(error)
    if isinstance(error, errors.InvalidTextRepresentation) and MESSAGE_PREFIX in message:
        # The server puts our message in the quotes of its own language.
        return message.split(MESSAGE_PREFIX, 1)[1].removesuffix('"')
    if isinstance(error, errors.UndefinedObject) and "und-x-icu" in message:
        return "This PostgreSQL was built without ICU, which text needs. Use a build that has it."
    if isinstance(error, errors.ReadOnlySqlTransaction):
        return f"This connection is read-only ({message}). Connect to one that can write."
    if isinstance(error, errors.TooManyColumns | errors.ProgramLimitExceeded):
        message += (
            ". Use fewer features or classes, or fewer columns in a result."
            " A copy of the model on DuckDB has no such limit"
        )
    sentences = [message.rstrip(".") + ".", error.diag.message_hint or ""]
    return " ".join(" ".join(sentences).split())
