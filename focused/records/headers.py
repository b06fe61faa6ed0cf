"""HTTP header lines, and what they say when a name is repeated."""

import re
from collections.abc import Iterable

HeaderLine = tuple[bytes, bytes]  # a name and a value

# These are no lists, so a repeat is a server's mistake. As in browsers, the first counts.
_SINGLE = {"content-length", "content-disposition", "etag", "last-modified", "location", "refresh", "retry-after"}
_MEDIA_TYPE = re.compile(r'(?:^|,)\s*([\w.+-]+/[\w.+-]+)((?:"[^"]*"|[^,])*)')


def by_name(lines: Iterable[HeaderLine]) -> dict[str, str]:
    """One value for each name in lower case. Latin-1 carries any byte, and no database takes a NUL."""
    values: dict[str, list[str]] = {}
    for name, value in lines:
        values.setdefault(name.decode("latin-1").lower(), []).append(value.decode("latin-1").replace("\0", ""))
    found = {name: each[0] if name in _SINGLE else ", ".join(each) for name, each in values.items()}
    if "content-type" in found:
        found["content-type"] = _last_media_type(found["content-type"])
    return found


def _last_media_type(header: str) -> str:
    """As the Fetch standard has it: the last type counts, and keeps the charset of an equal one before it."""
    kind, parameters = "", ""
    for next_kind, next_parameters in _MEDIA_TYPE.findall(header):
        if next_kind.lower() != kind.lower() or "charset" in next_parameters.lower():
            kind, parameters = next_kind, next_parameters
    return (kind + parameters).strip() or header
