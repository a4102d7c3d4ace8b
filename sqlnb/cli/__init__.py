"""The sqlnb command."""

import atexit
import gc
import logging
import sys
from itertools import pairwise
from typing import Annotated
lazy from importlib.metadata import version

import typer

from sqlnb.addresses import may_hold_password
from sqlnb.cli import evaluating, explaining, models, monitoring, scoring, sql, updating
from sqlnb.cli.output import abandon_stdout, printable
from sqlnb.errors import Error, notices

URL_FLAGS = ("--db", "--to")

app = typer.Typer(
    help="Naive Bayes that runs inside the database.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(scoring.commands)
app.add_typer(explaining.commands)
app.add_typer(evaluating.commands)
app.add_typer(monitoring.commands)
app.add_typer(models.commands)
app.add_typer(updating.commands)
app.add_typer(sql.commands, name="sql")


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"sqlnb {version('sqlnb')}")
        raise typer.Exit


@app.callback()
def _common(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def _refuse_stray_url(arguments: list[str]) -> None:
    """Anywhere else, a message about the mistake would repeat its password."""
    for before, argument in pairwise(arguments):
        is_in_place = before in URL_FLAGS or argument.split("=")[0] in URL_FLAGS
        # Other text, such as a class in --costs, may look like a password.
        is_url = "://" in argument or argument.startswith("postgres")
        if is_url and may_hold_password(argument) and not is_in_place:
            raise Error("A database's URL goes after --db.")


def main() -> None:
    # Looking for garbage among the modules would be a tenth of a short command's time.
    gc.freeze()
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    notices.setLevel(logging.INFO)
    notices.addHandler(logging.StreamHandler(sys.stderr))
    try:
        _refuse_stray_url(sys.argv)
        app(prog_name="sqlnb")
    except Error as error:
        sys.exit(f"Error: {printable(str(error))}")
    except BrokenPipeError:
        abandon_stdout()
