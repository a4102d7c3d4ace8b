"""Calls between the macros go one way."""

import re
from collections import ChainMap
from graphlib import TopologicalSorter

from tests.support import ROOT

LAYERS = ["base", "bayes", "routes", "analyses", "entry"]
FOLDER = ROOT / "sql/macros"
SOURCES = {file.relative_to(FOLDER): file.read_text() for file in FOLDER.rglob("*.sql")}
HOMES = {
    name: file for file, text in SOURCES.items() for name in re.findall(r"macro (\w+)\(", text)
}
CALLS = {
    (file, HOMES[name], name)
    for file, text in SOURCES.items()
    for name in re.findall(r"sqlnb\.(\w+)", re.sub(r"(?s)\{#.*?#\}", "", text))
    if name in HOMES
}


def test_a_layer_calls_only_those_below_it():
    assert {file.parts[0] for file in SOURCES} == set(LAYERS)
    upward = [
        (str(caller), name)
        for caller, home, name in CALLS
        if LAYERS.index(home.parts[0]) > LAYERS.index(caller.parts[0])
    ]
    assert upward == []


def test_the_parts_above_the_classifier_make_no_circle():
    needs = {}
    for caller, home, _ in CALLS:
        if caller.parts[0] in LAYERS[2:] and caller.parts[:2] != home.parts[:2]:
            needs.setdefault(caller.parts[:2], set()).add(home.parts[:2])
    assert len(list(TopologicalSorter(needs).static_order())) > 10


def test_the_classifier_has_no_switches_for_speed():
    switches = {"traits", "thresholds", "is_fast"}
    assert [call for call in CALLS if call[0].parts[0] == "bayes" and call[2] in switches] == []


def test_dbt_hides_no_macro_that_is_called():
    """It holds a package in a ChainMap, whose own attributes come before the macros."""
    hidden = {*dir(ChainMap), "maps", "ctx", "node", "thread_ctx", "get_from_package"}
    assert {name for *_, name in CALLS} & hidden == set()
