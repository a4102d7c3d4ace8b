"""The options that a type checker allows are those that a call accepts."""

import inspect
from typing import get_args

import pytest

from sqlnb import Database, Model
from sqlnb.files import FileOptions
from tests.support.checks import refusal


def typed(method):
    *_, options = inspect.signature(method).parameters.values()
    return set(get_args(options.annotation)[0].__annotations__)


@pytest.fixture
def accepted(db, textbook):
    """A name like no other is refused with the macros' own list."""

    def listed(call, *arguments):
        message = refusal(call, *arguments, zzz=1)
        return set(message.partition("There are: ")[2].removesuffix(".").split(", "))

    return {
        "fit": listed(db.fit, "m", "customers", "buys_computer"),
        "predict": listed(textbook.predict, "customers") - {"keep", "probabilities"},
        "evaluate": listed(textbook.evaluate, "customers"),
    }


def test_the_types_name_what_the_macros_accept(accepted):
    reading = set(FileOptions.__annotations__)
    assert typed(Database.fit) == accepted["fit"] | reading
    assert typed(Model.predict) == accepted["predict"] | reading
    assert typed(Model.to_sql) == accepted["predict"]
    assert typed(Model.evaluate) == typed(Model.report) == accepted["evaluate"] | reading
    assert typed(Database.cross_validate) == typed(Database.fit) | typed(Model.evaluate) | {
        "seed",
        "group",
        "time",
    }
    assert typed(Model.explain) == {"keep", "prior"} | reading
    assert typed(Model.update) == typed(Model.forget) == typed(Model.drift) == reading
