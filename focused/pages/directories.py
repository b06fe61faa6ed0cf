"""An FTP directory's listing as a page of links."""

import re
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from w3lib.encoding import html_to_unicode

from focused.pages.limits import MAX_LINKS

# The date is the landmark: the columns before it vary, and its month may be in any language.
_UNIX = re.compile(
    rb"([-dl])[-\w]{9}\S*\s+(?:\S+\s+){2,5}?\d+\s+"
    rb"(?:\S{1,12}\s+\d\d?\s+(?:\d\d?:\d\d|\d{4})|\d{4}-\d\d-\d\d\s+\d\d:\d\d)\s(.+)"
)
_DOS = re.compile(rb"\d{2,4}-\d\d-\d{2,4}\s+\d\d?:\d\d\s?(?:[AP]M)?\s+(<DIR>|<JUNCTION>|[\d,]+)\s+(.+)", re.IGNORECASE)
_LONGEST_LINE = 2048


class Name(NamedTuple):
    name: bytes
    is_directory: bool
    facts: bytes  # the rest of its line


def read_names(listing: bytes, is_mlsd: bool) -> list[Name]:
    """In order of name. Past the limit on a page's links there is one more, which marks the page as truncated."""
    names = []
    for line in re.finditer(rb"[^\r\n]+", listing):
        found = (_from_mlsd if is_mlsd else _from_list)(line[0][:_LONGEST_LINE])
        if found and found.name not in (b"", b".", b"..") and b"/" not in found.name:
            names.append(found)
            if len(names) > MAX_LINKS:
                break
    return sorted(names)


def _from_mlsd(line: bytes) -> Name | None:
    facts, _, name = line.partition(b" ")
    kind = re.search(rb"(?:^|;)type=([^;]*)", facts.lower())
    return None if kind and kind[1] in (b"cdir", b"pdir") else Name(name, bool(kind and kind[1] == b"dir"), facts)


def _from_list(line: bytes) -> Name | None:
    if match := _UNIX.fullmatch(line):
        name = match[2].partition(b" -> ")[0] if match[1] == b"l" else match[2]
        return Name(name, match[1] == b"d", line[: match.start(2)])
    if match := _DOS.fullmatch(line):
        return Name(match[2], match[1].startswith(b"<"), line[: match.start(2)])
    return None


def directory_page(url: str, path: bytes, names: list[Name]) -> bytes:
    """Links keep the server's own bytes, so a wrong guess at their encoding garbles only the anchors."""
    encoding = html_to_unicode("text/plain", b"\n".join([path, *(each.name for each in names)]), url=url)[0]
    title = escape(f"Index of {path.decode(encoding, 'replace')}")
    items = "".join(
        f'<li><a href="./{quote(name, "")}{"/" * is_directory}">{escape(name.decode(encoding, "replace"))}</a></li>\n'
        for name, is_directory, _ in names
    )
    head = f'<meta charset="utf-8"><title>{title}</title>'
    return f"<!doctype html><html><head>{head}</head><body><h1>{title}</h1><ul>\n{items}</ul></body></html>".encode()
