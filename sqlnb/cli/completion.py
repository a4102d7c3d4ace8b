"""What the shell offers for an argument. Where that is nothing, it offers files."""

from collections.abc import Callable

from typer import Context

from sqlnb.addresses import is_remote
from sqlnb.cli import databases
from sqlnb.errors import Error


def model_names(context: Context) -> list[str]:
    """Of a file only: a key press must not wait for a server."""
    path = context.params.get("db") or databases.DEFAULT
    if is_remote(path):
        return []
    try:
        with databases.existing(path) as database:
            return database.models()
    except Error:
        return []


def one_of(*words: str) -> Callable[[], list[str]]:
    return lambda: list(words)
