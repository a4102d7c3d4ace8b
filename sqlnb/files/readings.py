"""The ways in which a column of text can be read, each as SQL over one cell."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from sqlnb.macros import literal

Expression = Callable[[str], str]

_SPACE = r"[\s\pZ\x00\x{200b}\x{feff}]"
# Marks, Hangul jamo and the few letters that NFC replaces, such as the ohm sign.
_DECOMPOSED = r"\pM\x{1100}-\x{11ff}\x{1f71}-\x{2001}\x{2126}-\x{212b}\x{f900}-\x{fb4e}"
_UNCLEAN = rf"^$|^{_SPACE}|{_SPACE}$|[\xa0{_DECOMPOSED}]"
_MISSING_MARKERS = (
    *("", "na", "n/a", "n.a.", "<na>", "nan", "nat", "null", "none", "\\n", "?", "-", "--", "."),
    *("#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"),
)


def clean(cell: str) -> str:
    """Trimmed, with plain spaces and composed accents. NULL if nothing is left."""
    # Normalising is slow, so two quicker tests pass over what is clean already.
    return f"""case
        when {cell} >= '!' and strlen({cell}) = length({cell}) and {cell}[-1] >= '!' then {cell}
        when not regexp_matches({cell}, '{_UNCLEAN}') then {cell}
        else nullif(nfc_normalize(replace({_trimmed(cell)}, chr(160), ' ')), '') end"""


def is_blank(cell: str) -> str:
    return f"""case
        when {cell} >= '!' and {cell} <= '~' then false
        else coalesce(regexp_full_match({cell}, '{_SPACE}*'), true) end"""


def is_missing(cell: str) -> str:
    """Blank, or a marker that means so among numbers and dates."""
    markers = "|".join(map(re.escape, _MISSING_MARKERS))
    return f"coalesce(regexp_full_match({cell}, '(?i){_SPACE}*({markers}){_SPACE}*'), true)"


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

    def value(self, cell: str) -> str:
        if not self.quick:
            return self.parse(cell)
        return f"coalesce({self.quick(cell)}, case when {cell} <> '' then {self.parse(cell)} end)"

    def quick_only(self) -> "Reading":
        return replace(self, parse=self.quick or self.parse, quick=None)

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


def plain_text(has_spaces: bool) -> Reading:
    """TEXT at less cost, for a file in which nothing but a space can be unclean."""
    if not has_spaces:
        return AS_IT_IS
    return Reading(
        lambda cell: (
            f"""case
            when {cell} < '!' or suffix({cell}, ' ') then nullif(trim({cell}), '')
            else {cell} end"""
        ),
        None,
    )


def familiar_text(clean_cells: Sequence[str]) -> Reading:
    """TEXT at less cost, for a column that mostly holds these few cells."""
    listed = ", ".join(map(literal, clean_cells))
    return Reading(
        lambda cell: f"case when {cell} in ({listed}) then {cell} else {clean(cell)} end", None
    )


def nested(sql_type: str) -> Reading:
    return Reading(lambda cell: f"cast(cast({cell} as json) as {sql_type})", None)


def _round_trip(cell: str, sql_type: str) -> str:
    typed = f"try_cast({cell} as {sql_type})"
    return f"case when cast({typed} as varchar) = {cell} then {typed} end"


def exactly(sql_type: str) -> Reading:
    """A type that gives the same text when it is written out again."""
    return Reading(
        lambda cell: _round_trip(cell, sql_type), lambda cell: f"coalesce({cell}, '') = ''"
    )


def _matching(text: str, pattern: str, value: str) -> str:
    return f"case when regexp_full_match({text}, {literal(pattern)}) then {value} end"


def _without(text: str, pattern: str) -> str:
    return f"regexp_replace({text}, {literal(pattern)}, '', 'g')"


def _trimmed(cell: str) -> str:
    return _without(cell, f"^{_SPACE}+|{_SPACE}+$")


INTEGER_LABEL = Reading(lambda cell: _round_trip(_trimmed(cell), "bigint"))
BOOLEAN = Reading(
    lambda cell: (
        f"""coalesce(
        {_matching(_trimmed(cell), r"(?i)true|t|yes|y|1([.,]0+)?", "true")},
        {_matching(_trimmed(cell), r"(?i)false|f|no|n|0([.,]0+)?", "false")})"""
    )
)


def _plain_digits(cell: str) -> str:
    """ASCII digits and signs, without the currency sign, and (12) as -12."""
    narrow = f"translate({cell}, '０１２３４５６７８９．，－−', '0123456789.,--')"
    bare = _without(narrow, rf"^{_SPACE}+|{_SPACE}*[$€£¥₹]{_SPACE}*|{_SPACE}+$")
    return rf"regexp_replace({bare}, '^\((.+)\)$', '-\1')"


def _number(sql_type: str, decimal: str | None, codes: bool) -> Reading:
    separator = "[\\pZ'’" + {".": ",", ",": ".", None: ""}[decimal] + "]"
    # A leading zero marks a code, and so do more digits than a number type can tell apart.
    digits = r"\d+" if codes else r"0|[1-9]\d{0,18}" if sql_type == "bigint" else r"0|[1-9]\d{0,17}"
    pattern = rf"({digits}|[1-9]\d{{0,2}}({separator}\d{{3}})+)"
    if decimal == ".":
        pattern = rf"({pattern}|[1-9]\d?(,\d\d)+,\d{{3}})"  # Lakhs: 12,34,567.
    if decimal:
        pattern = rf"({pattern}([{decimal}]\d*)?|[{decimal}]\d+)"
    if sql_type == "double":
        pattern = rf"({pattern}(e[+-]?\d+|\pZ?%)?|inf|infinity)"

    def parse(cell: str) -> str:
        text = _plain_digits(cell)
        plain = f"replace(replace({_without(text, separator)}, ',', '.'), '%', 'e-2')"
        return _matching(text, f"(?i)[+-]?{pattern}", f"try_cast({plain} as {sql_type})")

    def quick(cell: str) -> str:
        return _quick_fraction(cell, decimal) if decimal else _round_trip(cell, sql_type)

    has_quick = decimal or sql_type == "bigint"
    return Reading(parse, convention=decimal, quick=quick if has_quick else None)


def _quick_fraction(cell: str, decimal: str) -> str:
    # Left alone, the cast would also take 007 and 1_000.
    text = cell if decimal == "." else f"replace(replace({cell}, '.', '!'), ',', '.')"
    starts_well = f"""{cell} between '1' and ':' or {cell} between '-1' and '-:'
        or prefix({cell}, '0{decimal}') or prefix({cell}, '-0{decimal}') or {cell} = '0'"""
    is_code = f"strlen({cell}) > 18 and not contains({cell}, '{decimal}')"
    is_odd = f"not ({starts_well}) or contains({cell}, '_') or ({is_code})"
    return f"try_cast(case when {is_odd} then null else {text} end as double)"


def numbers(decimal: str | None, codes: bool = False) -> list[Reading]:
    """Readings as a number, narrowest first. With `codes`, 007 is a number too."""
    return [
        _number("bigint", None, codes),
        _number("double", None, codes),
        *(_number("double", mark, codes) for mark in decimal or ".,"),
    ]


_CLOCK = r"\d{1,2}:\d\d(:\d\d(\.\d+)?)?( ?[ap]m)?"
_ZONE = r" ?(z|utc|[+-]\d\d(:?\d\d)?)"
_PLAIN_DATES = {
    r"\d{4}(-\d\d?-|/\d\d?/|\.\d\d?\.)\d\d?|\d{4}年\d\d?月\d\d?日": ["%Y-%m-%d"],
    r"\d\d?[- ][a-z]{3,9}[- ](\d\d){1,2}": ["%d-%b-%y", "%d-%b-%Y", "%d-%B-%Y"],
    r"[a-z]{3,9}\.? \d\d?,? \d{4}": ["%b-%d-%Y", "%B-%d-%Y"],
}
_YEAR_LAST = r"\d\d?/\d\d?/(\d\d){1,2}|\d\d?-\d\d?-\d{4}"
_DOTTED = r"\d\d?\.\d\d?\.\d{4}|\d\d\.\d\d\.\d\d"
_DATE_SPELLINGS: dict[str | None, dict[str, list[str]]] = {
    None: _PLAIN_DATES,
    "day": {**_PLAIN_DATES, f"{_YEAR_LAST}|{_DOTTED}": ["%d-%m-%y", "%d-%m-%Y"]},
    "month": {**_PLAIN_DATES, _YEAR_LAST: ["%m-%d-%y", "%m-%d-%Y"]},
}


def _strptime(text: str, formats: Sequence[str]) -> str:
    return f"try_strptime({text}, [{', '.join(map(literal, formats))}])"


def _time(text: str) -> str:
    twelve_hour = _strptime(f"replace({text}, ' ', '')", ["%I:%M%p", "%I:%M:%S%p"])
    return f"""case
        when lower({text}) like '%m' then cast({twelve_hour} as time)
        else try_cast({text} as time) end"""


def _utc(moment: str) -> str:
    """A timestamp with no zone, whatever the connection's own zone is."""
    return f"make_timestamp(epoch_us({moment}))"


def _date(text: str, order: str | None) -> str:
    dashed = f"regexp_replace(rtrim({text}, '日'), '[-/., 年月]+', '-', 'g')"
    spellings = (
        _matching(text, f"(?i){pattern}", _strptime(dashed, formats))
        for pattern, formats in _DATE_SPELLINGS[order].items()
    )
    return f"cast(coalesce({', '.join(spellings)}) as date)"


def _timestamp(text: str, order: str | None) -> str:
    parts = literal(f"(?is)^(.*?)(?:(?:t|,? +)({_CLOCK})({_ZONE})?)?$")
    date, clock, zone = (f"regexp_extract({text}, {parts}, {group})" for group in (1, 2, 6))
    time = _time(f"coalesce(nullif({clock}, ''), '00:00')")
    local = f"{_date(date, order)} + {time}"
    offset = f"coalesce(nullif(regexp_extract({zone}, '[+-].*'), ''), '+00')"
    return _utc(f"try_cast(cast({local} as varchar) || {offset} as timestamptz)")


def _quick_iso(cell: str, sql_type: str) -> str:
    if sql_type == "date":
        is_iso = f"{cell} like '____-__-__' and {cell} >= '1'"
        return f"try_cast(case when {is_iso} then {cell} end as date)"
    iso = r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(\.\d+)?Z?"
    return _matching(cell, iso, f"try_cast({cell} as timestamp)")


def _orders(date_format: str | None) -> list[str | None]:
    """A format also says whether the day comes first in columns that it does not fit."""
    stated = re.match(r"[^%]*%-?([dm])", date_format or "")
    return [None, *([{"d": "day", "m": "month"}[stated[1]]] if stated else ["day", "month"])]


def _calendar(
    sql_type: str, parse: Callable[[str, str | None], str], date_format: str | None
) -> list[Reading]:
    def spelled(order: str | None) -> Reading:
        return Reading(
            lambda cell: parse(_trimmed(cell), order),
            convention=order,
            quick=lambda cell: _quick_iso(cell, sql_type),
        )

    return [spelled(order) for order in _orders(date_format)]


def dates(date_format: str | None) -> list[Reading]:
    return _calendar("date", _date, date_format)


def timestamps(date_format: str | None) -> list[Reading]:
    return _calendar("timestamp", _timestamp, date_format)


def formatted(date_format: str | None) -> list[Reading]:
    """The reading that the user has spelled out, if any."""
    if not date_format:
        return []
    sql_type = "timestamp" if re.search("%-?[HIXTc]", date_format) else "date"
    return [
        Reading(
            lambda cell: f"cast({_utc(_strptime(_trimmed(cell), [date_format]))} as {sql_type})"
        )
    ]


def at_midnight(timestamp: Reading) -> Reading:
    """Dates as pandas and spreadsheets often write them, with 00:00:00."""

    def value(cell: str) -> str:
        moment = f"cast({timestamp.value(cell)} as timestamp)"
        return f"case when cast({moment} as time) = '00:00' then cast({moment} as date) end"

    return Reading(value, convention=timestamp.convention)


TIME = Reading(lambda cell: _matching(_trimmed(cell), f"(?i){_CLOCK}", _time(_trimmed(cell))))


def _cast(sql_type: str) -> Reading:
    return Reading(lambda cell: f"try_cast({cell} as {sql_type})")


# As DuckDB exports them. Only a model's own columns are read so.
INTERVAL = _cast("interval")
LISTS = [exactly("double[]"), _cast("varchar[]"), _cast("map(varchar, double)")]
