"""The one exception that sqlnb raises, and the one logger that takes its notices."""

import difflib
import logging
from collections.abc import Iterable

notices = logging.getLogger("sqlnb")


class Error(Exception):
    """Anything sqlnb refuses or cannot do. The message names the cause and the fix."""


def suggest(name: str, candidates: Iterable[str]) -> str:
    """A sentence that offers the nearest name, or nothing when none is near."""
    by_folded = {candidate.casefold(): candidate for candidate in candidates}
    nearest = difflib.get_close_matches(name.casefold(), by_folded, n=1)
    return f" Did you mean {by_folded[nearest[0]]!r}?" if nearest else ""
