"""The ways in which a column of text can be read, each as SQL over one cell.

The plain ones are here. Numbers and dates have many spellings, and a module each.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from sqlnb.macros import literal

type Expression = Callable[[str], str]

SPACE = r"[\s\pZ\x00\x{200b}\x{feff}]"
# Marks, Hangul jamo and the few letters that NFC replaces, such as the ohm sign.
_DECOMPOSED = r"\pM\x{1100}-\x{11ff}\x{1f71}-\x{2001}\x{2126}-\x{212b}\x{f900}-\x{fb4e}"
_UNCLEAN = rf"^$|^{SPACE}|{SPACE}$|[\xa0{_DECOMPOSED}]"
MISSING_MARKERS = (
    *("", "na", "n/a", "n.a.", "<na>", "nan", "nat", "null", "none", "\\n", "?", "-", "--", "."),
    *("#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"),
)


def clean(cell: str) -> str:
    """Trimmed, with plain spaces and composed accents. NULL if nothing is left."""
    # Normalising is slow, so two quicker tests pass over what is clean already.
    return f"""case
        when {cell} >= '!' and strlen({cell}) = length({cell}) and {cell}[-1] >= '!' then {cell}
        when not regexp_matches({cell}, '{_UNCLEAN}') then {cell}
        else nullif(nfc_normalize(replace({trimmed(cell)}, chr(160), ' ')), '') end"""


def is_blank(cell: str) -> str:
    return f"""case
        when {cell} >= '!' and {cell} <= '~' then false
        else coalesce(regexp_full_match({cell}, '{SPACE}*'), true) end"""


def is_missing(cell: str) -> str:
    """Blank, or a marker that means so among numbers and dates."""
    markers = "|".join(map(re.escape, MISSING_MARKERS))
    return f"coalesce(regexp_full_match({cell}, '(?i){SPACE}*({markers}){SPACE}*'), true)"


@dataclass(frozen=True)
class Reading:
    parse: Expression
    """What a cell means. NULL where it is missing or cannot be read this way."""
    may_be_null: Expression | None = is_missing
    """Whether NULL is a right answer for a cell. None where every cell can be read."""
    convention: str | None = None
    """Which side this takes where a cell has two meanings, as 1.234 and 01/02/2024 have."""
    quick: Expression | None = None
    """The same for the usual spellings only. Patterns are slow to compile and to run."""
    has_short_year: Expression | None = None
    """Whether a cell's year has two digits, so that its century and its place are guessed."""

    def value(self, cell: str) -> str:
        if not self.quick:
            return self.parse(cell)
        return f"coalesce({self.quick(cell)}, case when {cell} <> '' then {self.parse(cell)} end)"

    def quick_only(self) -> Reading:
        return replace(self, parse=self.quick or self.parse, quick=None, has_short_year=None)

    def misfit(self, cell: str) -> str:
        """Whether a cell cannot be read this way."""
        assert self.may_be_null
        return f"case when {self.value(cell)} is null then not {self.may_be_null(cell)} end"

    def value_or(self, cell: str, failure: str) -> str:
        if not self.may_be_null:
            return self.value(cell)
        return f"""coalesce(
            {self.value(cell)}, case when not {self.may_be_null(cell)} then {failure} end)"""


AS_IT_IS = Reading(lambda cell: cell, None)
TEXT = Reading(clean, None)
ONLY_MARKERS = Reading(lambda cell: f"case when {is_missing(cell)} then {clean(cell)} end")
"""Text for now: nothing so far says whether NA is Namibia or a missing number."""


def nested(sql_type: str) -> Reading:
    return Reading(lambda cell: f"cast(cast({cell} as json) as {sql_type})", None)


def round_trip(cell: str, sql_type: str) -> str:
    typed = f"try_cast({cell} as {sql_type})"
    return f"case when cast({typed} as varchar) = {cell} then {typed} end"


def exactly(sql_type: str) -> Reading:
    """A type that gives the same text when it is written out again."""
    return Reading(
        lambda cell: round_trip(cell, sql_type), lambda cell: f"coalesce({cell}, '') = ''"
    )


def matching(text: str, pattern: str, value: str) -> str:
    return f"case when regexp_full_match({text}, {literal(pattern)}) then {value} end"


def without(text: str, pattern: str) -> str:
    return f"regexp_replace({text}, {literal(pattern)}, '', 'g')"


def trimmed(cell: str) -> str:
    return without(cell, f"^{SPACE}+|{SPACE}+$")


INTEGER_LABEL = Reading(lambda cell: round_trip(trimmed(cell), "bigint"))
# Only as an integer is written, or as pandas writes one beside gaps: 007 and 1E3 are other keys.
INTEGER_KEY = Reading(lambda cell: round_trip(without(trimmed(cell), r"\.0$"), "bigint"))
BOOLEAN = Reading(
    lambda cell: (
        f"""coalesce(
        {matching(trimmed(cell), r"(?i)true|t|yes|y|1([.,]0+)?", "true")},
        {matching(trimmed(cell), r"(?i)false|f|no|n|0([.,]0+)?", "false")})"""
    )
)


def _cast(sql_type: str) -> Reading:
    return Reading(lambda cell: f"try_cast({cell} as {sql_type})")


# As DuckDB exports them. Only a model's own columns are read so.
INTERVAL = _cast("interval")
LISTS = [exactly("double[]"), _cast("varchar[]"), _cast("map(varchar, double)")]
