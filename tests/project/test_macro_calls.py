"""sqlnb/macros.py declares the macros that Python calls: as they are, and no others."""

import ast
import inspect
from pathlib import Path

import jinja2
import pytest

import sqlnb
from sqlnb.macros import Macros
from sqlnb.rendering import MACRO_FOLDER

DECLARED = {
    name: list(inspect.signature(method).parameters.values())[1:]
    for name, method in vars(Macros).items()
    if hasattr(method, "__wrapped__")
}


@pytest.fixture(scope="module")
def defined():
    parse = jinja2.Environment(extensions=["jinja2.ext.do"]).parse
    trees = (parse(file.read_text(encoding="utf-8")) for file in MACRO_FOLDER.rglob("*.sql"))
    return {macro.name: macro for tree in trees for macro in tree.find_all(jinja2.nodes.Macro)}


def test_each_has_its_macros_parameters(defined):
    for name, parameters in DECLARED.items():
        theirs = [argument.name for argument in defined[name].args]
        ours = [one for one in parameters if one.kind != one.VAR_KEYWORD]
        assert [one.name for one in ours] == theirs[: len(ours)], name
        required = len(theirs) - len(defined[name].defaults)
        assert sum(one.default is one.empty for one in ours) >= required, name


def test_each_is_called():
    used = {
        node.attr
        for file in Path(sqlnb.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute)
        and any(word in ast.unparse(node.value).lower() for word in ("macros", "native"))
    }
    assert DECLARED and DECLARED.keys() - used == set()
