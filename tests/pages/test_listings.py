import gzip

import pytest

from focused.pages.limits import Unreadable
from focused.pages.listings.reading import MAX_URLS, may_be_listing, read_listing
from focused.records.page import Download, Listed
from focused.records.reasons import CUT_SHORT, TOO_LONG

URL = "http://example.org/a?x=1&y=2"
ESCAPED = URL.replace("&", "&amp;")
SITEMAP = '<s:urlset xmlns:s="any" xmlns:i="images"><s:url><i:image><i:loc>/p.jpg</i:loc></i:image>'
SITEMAP += f"<s:loc>\n {ESCAPED} </s:loc>"
SITEMAP += "<s:lastmod>1970-01-02</s:lastmod></s:url></s:urlset>"
RSS = f"<rss><channel><image><url>/logo</url></image><item><title>A heron</title><link>{ESCAPED}</link>"
RSS += "<pubDate>Fri, 02 Jan 1970 00:00:00 GMT</pubDate></item></channel></rss>"
NEWS = "<i:image><i:title>A photo</i:title></i:image><n:news><n:title>Q & A&nbsp;&eacute;</n:title></n:news>"
DATED = Listed(URL, modified=86400, is_bare_date=True)


def read(body, kind="text/html"):
    download = Download("http://example.org/map", 200, {"content-type": kind}, body)
    return read_listing(download, is_expected=True) if may_be_listing(download, is_expected=True) else None


def rss(*items):
    return f"<rss><channel>{''.join(f'<item>{item}</item>' for item in items)}</channel></rss>"


@pytest.mark.parametrize(
    ("body", "listed"),
    [
        (f'\ufeff\n<?xml version="1.0"?>{SITEMAP}'.encode(), DATED),
        (gzip.compress(SITEMAP.encode()), DATED),
        (gzip.compress(SITEMAP[:50].encode()) + gzip.compress(SITEMAP[50:].encode()), DATED),
        (f"<!-- <html> {'x' * 5000} -->{SITEMAP}".encode(), DATED),
        (f"<br /><b>Warning</b>: a.php<?xml version='1.0'?>{SITEMAP}".encode(), DATED),
        (SITEMAP.encode("utf-16"), DATED),
        (SITEMAP.replace("&amp;", "&").encode(), DATED),
        (f"<urlset><url>{NEWS}<loc>{ESCAPED}</loc></url></urlset>".encode(), Listed(URL, "Q & A é")),
        (RSS.encode(), Listed(URL, "A heron", 86400)),
        (f"\ufeff{URL}\r\n\r\n".encode(), Listed(URL)),
        (f"<sitemapindex><sitemap><loc>{ESCAPED}</loc></sitemap>".encode(), Listed(URL, is_listing=True)),
    ],
    ids=["sitemap", "gzip", "members", "comment", "warning", "utf-16", "bare &", "news", "rss", "text", "index"],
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


@pytest.mark.parametrize(
    ("written", "title"),
    [("Q & A", "Q & A"), ("a&nbsp;b", "a b"), ("a < b", "a < b"), ("a\x0bb", "a b"), ("<![CDATA[R&D]]>", "R&D")],
)
@pytest.mark.parametrize("ampersand", ["&", "&amp;"])
def test_a_broken_title_spoils_no_link(written, title, ampersand):
    item = f"<title>{written}</title><link>/v.php?a=3{ampersand}copy=4</link>"
    assert read(rss(item, item).encode()).urls == 2 * [Listed("http://example.org/v.php?a=3&copy=4", title)]


@pytest.mark.parametrize(
    ("prolog", "kind"), [('<?xml version="1.0" encoding="gb2312"?>', "text/xml"), ("", "text/xml; charset=GB2312")]
)
def test_chinese_feeds(prolog, kind):
    titles = ["候鸟", "朱镕基", "湿地"]
    body = prolog + rss(*(f"<title>{title}</title><link>/{n}</link>" for n, title in enumerate(titles)))
    assert [each.title for each in read(body.encode("gbk"), kind).urls] == titles


def test_a_guid_is_followed_if_it_is_a_permalink():
    guids = [f"<guid>{ESCAPED}</guid>", '<guid isPermaLink="false">http://example.org/x</guid>', "<guid>17</guid>"]
    assert read(rss(*guids).encode()).urls == [Listed(URL)]


def test_a_feeds_entities_neither_read_files_nor_multiply(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    prolog = f'<!DOCTYPE rss [\n<!ENTITY e SYSTEM "{secret.as_uri()}">\n<!ENTITY f "hidden">\n]>'
    (listed,) = read((prolog + rss("<title>&e;&f;</title><link>/a</link>")).encode()).urls
    assert "hidden" not in listed.title


def test_what_is_cut_is_kept_and_marked():
    entries = "".join(f"<url><loc>/{n}</loc></url>" for n in range(MAX_URLS + 2))
    long = read(f"<urlset>{entries}</urlset>".encode())
    assert len(long.urls) == MAX_URLS and long.left_out == {TOO_LONG: 2}
    for broken in (
        f"<urlset><url><loc>{ESCAPED}</loc></url><url><loc>/ha",
        rss(f"<link>{ESCAPED}</link>", "<link>/ha"),
    ):
        listing = read(broken.partition("/ha")[0].encode() + b"/ha")
        assert listing.urls == [Listed(URL)] and listing.left_out == {CUT_SHORT: 1}
    assert read(SITEMAP.encode()).left_out == read(RSS.encode()).left_out == {}
