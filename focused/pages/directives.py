"""What a page says about itself to crawlers."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from focused.records.page import Download
from focused.records.urls import resolve

_AGENTS = ("robots", "focused")
_REFRESH = re.compile(r"""\s*(\d{1,9}+)[\d.]*+\s*+[;,]?\s*+(?:url\s*=\s*)?['"]?([^'"]+)""", re.IGNORECASE)
_REFRESH_TAG = re.compile(r"""http-equiv\s*=\s*['"]?refresh""", re.IGNORECASE)
_NOSCRIPT = re.compile(r"<noscript.*?(?:</noscript|\Z)", re.IGNORECASE | re.DOTALL)
_LONGEST_REFRESH = 10
_FEED_TYPES = ("application/rss+xml", "application/atom+xml")


class Refresh(NamedTuple):
    seconds: int
    url: str


@dataclass(slots=True)
class Directives:
    noindex: bool = False
    nofollow: bool = False
    noimageindex: bool = False
    canonical: str | None = None
    refresh: Refresh | None = None
    feeds: list[str] = field(default_factory=list)
    made_with: str = ""  # its generator and its style sheets, which name the software

    @property
    def redirect(self) -> str | None:
        """Where a prompt refresh leads."""
        return self.refresh.url if self.refresh and self.refresh.seconds <= _LONGEST_REFRESH else None


def read_directives(tree: LexborHTMLParser, html: str, download: Download, base: str) -> Directives:
    found, words, refresh = header_directives(download), set[str](), None
    for node in tree.css("meta[content], link[href]"):
        values = node.attributes
        content, relations = values.get("content") or "", (values.get("rel") or "").lower().split()
        if (name := (values.get("name") or "").lower()) in _AGENTS:
            words.update(re.split(r"[\s,;]+", content.lower()))
        elif name == "generator" or "stylesheet" in relations:
            found.made_with += f" {content or values.get('href')}"
        elif (values.get("http-equiv") or "").lower() == "refresh":
            refresh = refresh or _refresh(content, base)
        elif "canonical" in relations:
            found.canonical = resolve(values.get("href") or "", base)
        elif "alternate" in relations and (values.get("type") or "").lower() in _FEED_TYPES:
            found.feeds += filter(None, [resolve(values.get("href") or "", base)])
    if refresh and not found.refresh and _refreshes_for_all(html):
        found.refresh = refresh
    found.noindex |= bool(words & {"noindex", "none"})
    found.nofollow |= bool(words & {"nofollow", "none"})
    found.noimageindex |= "noimageindex" in words
    return found


def header_directives(download: Download) -> Directives:
    """All that a file without markup can say."""
    words = {word for line in download.header_values("x-robots-tag") for word in _header_words(line)}
    found = Directives(bool(words & {"noindex", "none"}), bool(words & {"nofollow", "none"}), "noimageindex" in words)
    for line in download.header_values("refresh")[:1]:
        found.refresh = _refresh(line.encode("latin-1").decode(errors="replace"), download.url)
    return found


def _refresh(value: str, base: str) -> Refresh | None:
    match = _REFRESH.match(value)
    return Refresh(int(match[1]), url) if match and (url := resolve(match[2], base)) else None


def _refreshes_for_all(html: str) -> bool:
    """Inside <noscript> a refresh is for old browsers. The parser may move it out, so look at the source."""
    return _REFRESH_TAG.search(_NOSCRIPT.sub("", html)) is not None


def _header_words(header: str) -> set[str]:
    """In "otherbot: noindex, nofollow", both words are for the other."""
    words: set[str] = set()
    is_for_us = True
    for part in header.lower().split(","):
        name, colon, rest = part.strip().partition(":")
        if colon and not name.startswith(("max-", "unavailable_after")) and " " not in name:
            is_for_us, name = name in _AGENTS, rest.strip()
        if is_for_us:
            words.add(name)
    return words
