"""Warns of categories that a model keeps apart and a reader would take for one."""

import unicodedata
from collections.abc import Mapping
from typing import Any

from sqlnb.engines.base import Engine
from sqlnb.errors import notices

# Beyond this they are codes, in which letter case may well matter.
MOST_VALUES = 2000


def report_lookalikes(engine: Engine, model: str, plan: Mapping[str, Any]) -> None:
    names = [
        feature["name"]
        for feature in plan["features"]
        if feature["kind"] == "categorical" and feature["form"] == "text"
    ]
    if not names:
        return
    commonest: dict[tuple[str, str], str] = {}
    reported = set()
    for feature, value in engine.macros.commonest_first(model, names, MOST_VALUES):
        usual = commonest.setdefault((feature, _plain(value)), value)
        if usual != value and feature not in reported:
            reported.add(feature)
            notices.warning(
                "In %r, %r and %r are different values. If they mean the same, spell them alike.",
                *(feature, usual, value),
            )


def _plain(value: str) -> str:
    """Without letter case, full-width forms, extra spaces or a closing full stop."""
    return " ".join(unicodedata.normalize("NFKC", value).casefold().split()).removesuffix(".")
