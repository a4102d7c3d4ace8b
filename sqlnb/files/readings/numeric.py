"""Numbers, with any decimal mark, grouping or currency sign."""

from sqlnb.files.readings import SPACE, Reading, matching, round_trip, without


def _plain_digits(cell: str) -> str:
    """ASCII digits and signs, without the currency sign, and (12) as -12."""
    narrow = f"translate({cell}, '０１２３４５６７８９．，－−', '0123456789.,--')"
    bare = without(narrow, rf"^{SPACE}+|{SPACE}*[$€£¥₹]{SPACE}*|{SPACE}+$")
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
        plain = f"replace(replace({without(text, separator)}, ',', '.'), '%', 'e-2')"
        return matching(text, f"(?i)[+-]?{pattern}", f"try_cast({plain} as {sql_type})")

    def quick(cell: str) -> str:
        return _quick_fraction(cell, decimal) if decimal else round_trip(cell, sql_type)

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
