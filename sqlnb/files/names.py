"""Column names: cleaning them, and finding the ones that the caller knows."""

import unicodedata
from collections.abc import Collection, Sequence

from sqlnb.errors import Error, notices


def cleaned(name: str) -> str:
    return unicodedata.normalize("NFC", name.replace("\xa0", " ").replace("\0", "")).strip()


def folded(name: str) -> str:
    """Equal for names that differ only by spaces, underscores, letter case or composition."""
    words = unicodedata.normalize("NFKC", cleaned(name)).casefold().replace("_", " ").split()
    return " ".join(words) or name.strip()


def unnamed(position: int) -> str:
    return f"column{position}"


def column_names(file: str, header: Sequence[str], known: Collection[str]) -> list[str]:
    """A distinct name for each column: a known name where one matches, else the file's own."""
    header = [name if cleaned(name) else unnamed(at) for at, name in enumerate(header)]
    matched: dict[int, str] = {}
    for spelling in (str, cleaned, folded):
        positions: dict[str, list[int]] = {}
        for at, name in enumerate(header):
            if at not in matched:
                positions.setdefault(spelling(name), []).append(at)
        found = set(matched.values())
        for name in (name for name in known if name not in found):
            matches = positions.pop(spelling(name), [])
            if len(matches) > 1:
                raise Error(f"{file} has {len(matches)} columns named {name!r}. Rename one.")
            matched.update(dict.fromkeys(matches, name))

    # DuckDB does not tell names apart by letter case.
    taken = {name.lower() for name in matched.values()}
    in_file = {cleaned(name).lower() for name in header}
    names = []
    for at, spelled in enumerate(header):
        name = matched.get(at, cleaned(spelled))
        if at not in matched and name.lower() in taken:
            copy = 1
            while f"{name}_{copy}".lower() in taken | in_file:
                copy += 1
            notices.warning("%s repeats the name %r; it became %r.", file, name, f"{name}_{copy}")
            name = f"{name}_{copy}"
        taken.add(name.lower())
        names.append(name)
    return names
