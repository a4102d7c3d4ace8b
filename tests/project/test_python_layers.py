"""Imports go one way. Lazy ones count too."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import sqlnb

# A module imports from its own line and from those below.
LAYERS = [
    "__main__ cli sklearn",
    "__init__",
    "database",
    "model",
    "report",
    "verbs",
    "evaluation display",
    "snapshot store options",
    "sources",
    "files",
    "engines",
    "macros rendering",
    "errors names addresses extras progress",
]
DEPTHS = {name: depth for depth, layer in enumerate(LAYERS) for name in layer.split()}
PACKAGE = Path(sqlnb.__file__).parent
FILES = {
    ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): file
    for file in PACKAGE.rglob("*.py")
}


def imported_by(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{file} has a relative import"
            for alias in node.names:
                submodule = f"{node.module}.{alias.name}"
                yield submodule if submodule in FILES else node.module


IMPORTS = {module: FILES.keys() & imported_by(file) for module, file in FILES.items()}


def depth(module):
    return DEPTHS[FILES[module].relative_to(PACKAGE).parts[0].removesuffix(".py")]


def test_no_module_imports_from_a_layer_above():
    pairs = [(module, other) for module, others in IMPORTS.items() for other in others]
    assert [(module, other) for module, other in pairs if depth(other) < depth(module)] == []


def test_imports_form_no_circle():
    TopologicalSorter(IMPORTS).prepare()
