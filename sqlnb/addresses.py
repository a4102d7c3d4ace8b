"""Tells a server's address from a file's path, so that no message repeats a password."""

import re

# Also in a URL that is mistyped. A single letter before the colon is a Windows drive.
_PASSWORD = re.compile(r"(^|/)[^\s/\\:]{2,}:.*@|(^|[\s?&])password\s*=")


def may_hold_password(text: str) -> bool:
    return bool(_PASSWORD.search(text))


def is_remote(text: str) -> bool:
    """Whether it is a URL or a connection string, or was meant as one."""
    return may_hold_password(text) or bool(re.search(r"://|^postgres(ql)?:|(^|\s)dbname\s*=", text))
