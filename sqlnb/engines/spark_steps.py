"""Runs a query's materialized CTEs one by one, since Spark would copy each into all its readers."""

import re
from collections.abc import Callable

# Brackets in text, names and comments do not count.
_TOKEN = re.compile(
    r"""'(?:[^'\\]|\\.)*'|`[^`]*`|--[^\n]*|(?P<step>\w+) as /\* materialized \*/ \(|[()]""",
    re.DOTALL,
)


def with_steps_staged(query: str, staged: Callable[[str], str]) -> str:
    """`staged` runs a query, and gives a name for its rows."""
    if "/* materialized */" not in query or not query.lstrip().startswith("with"):
        return query
    done, copied, depth = "", 0, 0
    opening: re.Match[str] | None = None
    for token in _TOKEN.finditer(query):
        if token[0].endswith("(") and not token[0].startswith("--"):
            opening = opening if depth else token
            depth += 1
        elif token[0] == ")":
            depth -= 1
            if not depth and opening and (step := opening["step"]):
                done += f"{query[copied : opening.start()]}{step} as "
                body = query[opening.end() - 1 : token.end()]
                done += f"(select * from {staged(f'{done}{body} select * from {step}')})"
                copied = token.end()
    return done + query[copied:]
