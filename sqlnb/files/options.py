"""What the user and the model say about a file before it is read."""

from dataclasses import dataclass
from typing import TypedDict

from sqlnb.errors import Error, suggest


class FileOptions(TypedDict, total=False):
    """Each option settles something that is otherwise worked out from the file."""

    encoding: str
    delimiter: str
    decimal: str
    header: bool
    skip: int
    sheet: str | int
    date_format: str


@dataclass(frozen=True)
class Known:
    """What is known about a column before the file is read."""

    family: str | None
    """A family of types, such as 'text', 'number' or 'date'. None means infer it."""
    values: str | None = None
    """A SELECT of one text column: the model's own spellings."""
    role: str = "feature"
    """'feature' is cleaned, and 'prose' is left as it is. A 'category' is text where numbers
    would merge its spellings. A 'label' ignores letter case and a closing full stop. A 'key'
    names a segment or a group, so it is only cleaned, and never taken for another."""


# Among what is known, this stands for every column that is not named.
OTHER_COLUMNS = "\0"

_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


def checked(options: FileOptions) -> FileOptions:
    """The options with the delimiter as one character. Refuses any that cannot be meant."""
    for name in sorted(options.keys() - FileOptions.__optional_keys__):
        raise Error(f"There is no option {name!r}.{suggest(name, FileOptions.__optional_keys__)}")
    options = options.copy()
    if "delimiter" in options:
        delimiter = _DELIMITER_NAMES.get(options["delimiter"], options["delimiter"])
        if len(delimiter) != 1 or delimiter in '"\r\n\0':
            raise Error(f"delimiter must be one character, 'tab' or 'space', not {delimiter!r}.")
        options["delimiter"] = delimiter
    if options.get("decimal", ".") not in (".", ","):
        raise Error(f"decimal must be '.' or ',', not {options['decimal']!r}.")
    if not isinstance(options.get("header", True), bool):
        raise Error(f"header must be True or False, not {options['header']!r}.")
    if not isinstance(skip := options.get("skip", 0), int) or skip < 0:
        raise Error(f"skip must be a number of lines, not {skip!r}.")
    if "%" not in options.get("date_format", "%"):
        raise Error(f"date_format must look like '%d/%m/%Y', not {options['date_format']!r}.")
    try:
        "".encode(options.get("encoding", "utf-8"))
    except LookupError:
        raise Error(f"There is no encoding {options['encoding']!r}; try 'cp1252'.") from None
    return options
