"""Dates, times and timestamps, in the spellings that people use."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from sqlnb.files.readings import Reading, matching, trimmed
from sqlnb.macros import literal

_CLOCK = r"\d{1,2}:\d\d(:\d\d(\.\d+)?)?( ?[ap]m)?"
_ZONE = r" ?(z|utc|[+-]\d\d(:?\d\d)?)"
_PLAIN_DATES = {
    r"\d{4}(-\d\d?-|/\d\d?/)\d\d?|\d{4}(\. ?\d\d?){2}\.?": ["%Y-%m-%d"],
    r"\d{4}[年년] ?\d\d?[月월] ?\d\d?[日일]": ["%Y-%m-%d"],
    r"\d\d?[- ][a-z]{3,9}[- ](\d\d){1,2}": ["%d-%b-%y", "%d-%b-%Y", "%d-%B-%Y"],
    r"[a-z]{3,9}\.? \d\d?,? \d{4}": ["%b-%d-%Y", "%B-%d-%Y"],
}
_YEAR_LAST = r"\d\d?/\d\d?/(\d\d){1,2}|\d\d?-\d\d?-\d{4}"
_DOTTED = r"(\d\d?\. ?){2}\d{4}\.?|\d\d\.\d\d\.\d\d"
_SHORT_YEAR = r"(?i)^\W*\d\d?[-/. ](\d\d?|[a-z]+)[-/. ]\d\d(\D|$)"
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
    dashed = f"regexp_replace(rtrim({text}, '.日일'), '[-/., 年月년월]+', '-', 'g')"
    spellings = (
        matching(text, f"(?i){pattern}", _strptime(dashed, formats))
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
    return matching(cell, iso, f"try_cast({cell} as timestamp)")


def _orders(date_format: str | None) -> list[str | None]:
    """A format also says whether the day comes first in columns that it does not fit."""
    stated = re.match(r"[^%]*%-?([dm])", date_format or "")
    return [None, *([{"d": "day", "m": "month"}[stated[1]]] if stated else ["day", "month"])]


def _calendar(
    sql_type: str, parse: Callable[[str, str | None], str], date_format: str | None
) -> list[Reading]:
    def spelled(order: str | None) -> Reading:
        return Reading(
            lambda cell: parse(trimmed(cell), order),
            convention=order,
            quick=lambda cell: _quick_iso(cell, sql_type),
            has_short_year=lambda cell: f"regexp_matches({cell}, '{_SHORT_YEAR}')",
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

    def parse(cell: str) -> str:
        moment = f"cast({_utc(_strptime(trimmed(cell), [date_format]))} as {sql_type})"
        # %Y would take 24 for the year 24.
        return matching(cell, r"(?s).*\d{4}.*", moment) if "%Y" in date_format else moment

    return [Reading(parse)]


def at_midnight(timestamp: Reading) -> Reading:
    """Dates as pandas and spreadsheets often write them, with 00:00:00."""

    def value(cell: str) -> str:
        moment = f"cast({timestamp.value(cell)} as timestamp)"
        return f"case when cast({moment} as time) = '00:00' then cast({moment} as date) end"

    return replace(timestamp, parse=value, quick=None)


TIME = Reading(lambda cell: matching(trimmed(cell), f"(?i){_CLOCK}", _time(trimmed(cell))))
