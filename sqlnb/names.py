"""Table names as users write them."""

import csv
from dataclasses import dataclass

from sqlnb.errors import Error


@dataclass(frozen=True)
class Table:
    """Where a table or view is, or would be."""

    catalog: str
    schema: str
    name: str
    # None where nothing has this name yet.
    is_view: bool | None = None

    @property
    def exists(self) -> bool:
        return self.is_view is not None

    @property
    def parts(self) -> tuple[str, str, str]:
        return (self.catalog, self.schema, self.name)


def split_name(name: object) -> list[str]:
    """The parts of `schema.table`. Only a name with a dot is parsed, and there quotes count."""
    if not isinstance(name, str) or not name or "\0" in name:
        raise Error(f"{name!r} is not a name. Give the name of a table as text.")
    try:
        return next(csv.reader([name], delimiter=".")) if "." in name else [name]
    except csv.Error:
        raise Error(f"{name!r} is not a name. Put each part of it in double quotes.") from None


def join_name(parts: list[str]) -> str:
    """The inverse of `split_name`."""
    if len(parts) == 1 and "." not in parts[0]:
        return parts[0]
    return ".".join(
        '"' + part.replace('"', '""') + '"' if "." in part or '"' in part else part
        for part in parts
    )
