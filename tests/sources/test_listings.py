import gzip

import pytest

from focused.pages.limits import Unreadable
from focused.records.page import Download, Listed
from focused.sources.listings import read_listing

URL = "http://example.org/a?x=1&y=2"
ESCAPED = URL.replace("&", "&amp;")
SITEMAP = '<s:urlset xmlns:s="any" xmlns:i="images"><s:url><i:image><i:loc>/p.jpg</i:loc></i:image>'
SITEMAP += f"<s:loc>\n {ESCAPED} </s:loc>"
SITEMAP += "<s:lastmod>1970-01-02</s:lastmod></s:url></s:urlset>"
RSS = f"<rss><channel><image><url>/logo</url></image><item><title>A heron</title><link>{ESCAPED}</link>"
RSS += "<pubDate>Fri, 02 Jan 1970 00:00:00 GMT</pubDate></item></channel></rss>"


def read(body):
    return read_listing(Download("http://example.org/map", 200, {"content-type": "text/html"}, body), is_expected=True)


@pytest.mark.parametrize(
    ("body", "listed"),
    [
        (f'\ufeff\n<?xml version="1.0"?>{SITEMAP}'.encode(), Listed(URL, modified=86400)),
        (gzip.compress(SITEMAP.encode()), Listed(URL, modified=86400)),
        (RSS.encode(), Listed(URL, "A heron", 86400)),
        (f"\ufeff{URL}\r\n\r\n".encode(), Listed(URL)),
        (f"<sitemapindex><sitemap><loc>{ESCAPED}</loc></sitemap>".encode(), Listed(URL, is_listing=True)),
    ],
    ids=["sitemap", "gzip", "rss", "text", "index"],
)
def test_formats(body, listed):
    assert read(body).urls == [listed]


def test_a_page_is_no_listing():
    assert read(b"<!doctype html><html><p>http://example.org/ <feed>") is None


def test_entities_read_no_file(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    body = f'<!DOCTYPE urlset [<!ENTITY e SYSTEM "{secret.as_uri()}">]><urlset><url><loc>/&e;</loc></url></urlset>'
    assert "hidden" not in str(read(body.encode()))


def test_a_bomb_is_refused():
    with pytest.raises(Unreadable, match="too large"):
        read(gzip.compress(b" " * 60_000_000, 1))
