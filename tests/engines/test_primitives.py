"""dbt looks up every primitive as it parses, also those that an engine never calls."""

import re

import pytest

from tests.support import ROOT

SOURCE = "\n".join(file.read_text() for file in (ROOT / "sql/macros").rglob("*.sql"))


@pytest.mark.parametrize("prefix", ["duckdb", "postgres", "spark"])
def test_every_primitive_has_a_macro(prefix):
    dispatched = set(re.findall(r"adapter\.dispatch\('(\w+)'", SOURCE))
    written = set(re.findall(rf"macro (?:{prefix}|default)__(\w+)\(", SOURCE))

    assert len(dispatched) > 40
    assert dispatched - written == set()


def test_no_macro_is_written_twice():
    names = re.findall(r"{% macro (\w+)\(", SOURCE)
    assert len(names) == len(set(names))


def test_no_aggregate_has_a_window_without_keys():
    """`over_all` says why. Numbering rows takes another path, which is safe."""
    assert set(re.findall(r"(\w+)\([^()]*\) over \( *\)", SOURCE)) == {"row_number"}
    assert re.findall(r"\)\) over \( *\)", SOURCE) == []


def test_every_primitive_bears_the_package_name():
    """dbt looks in the user's project first, so `default__seconds` there would replace ours."""
    assert re.findall(r"adapter\.dispatch\('(?!sqlnb_)(\w+)", SOURCE) == []
