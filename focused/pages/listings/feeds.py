"""The entries of an RSS or Atom feed."""

from calendar import timegm
from collections.abc import Iterator
from html import unescape
from io import BytesIO

import feedparser
from w3lib.html import remove_tags

from focused.pages.limits import Unreadable
from focused.pages.listings.sitemaps import LONGEST_TITLE, is_bare_date
from focused.records.page import Listed
from focused.records.reasons import NOT_A_LISTING
from focused.records.urls import resolve

_HEADERS = {"content-type": "application/xml; charset=utf-8"}


def feed_entries(xml: bytes, base: str) -> Iterator[Listed]:
    try:
        # As a stream: feedparser would try bytes as a file's name, and text as a URL.
        feed = feedparser.parse(
            BytesIO(xml), response_headers=_HEADERS, sanitize_html=False, resolve_relative_uris=False
        )
    except Exception as error:  # on broken input it raises many kinds
        raise Unreadable(NOT_A_LISTING) from error
    for entry in map(dict, feed.entries):
        link = entry.get("link", "")
        # A guid is a permalink unless it says otherwise, and many that do not say are only numbers.
        is_name = entry.get("guidislink") and link == entry.get("id") and not link.startswith(("http", "/"))
        if not link or is_name or not (url := resolve(link, base)):
            continue
        title = entry.get("title", "")[: 10 * LONGEST_TITLE]
        if "html" in entry.get("title_detail", {}).get("type", ""):
            title = unescape(remove_tags(title))
        date = "updated" if entry.get("updated_parsed") else "published"
        moment = entry.get(f"{date}_parsed")
        yield Listed(
            url,
            " ".join(title.split())[:LONGEST_TITLE],
            timegm(moment) if moment and moment.tm_year > 0 else None,
            is_bare_date=is_bare_date(entry.get(date, "")),
        )
