import pytest

from focused.pages.markup import quick_tree
from focused.pages.parse import needs_deadline, parse
from focused.records.page import Download


def page(body, content_type="text/html"):
    body = body.encode() if isinstance(body, str) else body
    return parse(Download("http://example.org/a/b", 200, {"content-type": content_type}, body))


def urls(body):
    return [link.url.removeprefix("http://example.org") for link in page(body).links]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("gbk", "每到秋天，候鸟沿着海岸向南迁徙，湿地为它们提供食物。"),
        ("big5", "每到秋天，候鳥沿著海岸向南遷徙，濕地為牠們提供食物。"),
    ],
)
def test_undeclared_chinese_encodings(encoding, text):
    assert text in page(f"<html>{'<div class=x></div>' * 500}<p>{text}</p>".encode(encoding)).text


def test_gb2312_in_a_header_means_gbk():
    assert "陶喆" in page("<p>歌手陶喆</p>".encode("gbk"), "text/html; charset=gb2312").text


@pytest.mark.parametrize("opening", ['<?xml version="1.0" encoding="utf-8"?><html><body>', "<title>t</title>"])
def test_odd_openings(opening):
    found = page(f'{opening}<p>Herons wade in shallow water. <a href="c">next</a></p>')
    assert "Herons wade" in found.text and found.links[0].url == "http://example.org/a/c"


def test_a_late_base():
    assert urls(f'<head><style>{" " * 5000}</style><base href="/lib/"></head><a href="k">k</a>') == ["/lib/k"]


def test_bad_links_are_passed_over():
    hrefs = ["/one", "http://[your-site]/x", "mailto:a@example.org", "file:///etc/passwd", "#top", "/two", "/one#b"]
    assert urls("".join(f'<a href="{href}">x</a>' for href in hrefs)) == ["/one", "/two"]


def test_a_link_has_its_words_and_its_place():
    body = '<div class="story big"><p>We saw a <a href="/h"><b>grey</b> heron</a> fishing.'
    body += '<a href="/p"><img alt="A puffin"></a>'
    heron, puffin = page(body).links
    assert (heron.before, heron.anchor, heron.after) == ("We saw a", "grey heron", "fishing.")
    assert heron.path == "body div.story p" and puffin.anchor == "A puffin" and heron.position < puffin.position


@pytest.mark.parametrize(
    "body",
    [
        "<div><!--</div>-->" * 15_000,
        '<div title="></div>">' * 15_000,
        "<p " + " ".join(f"a{n}" for n in range(30_000)) + ">",
        "<p>" + "".join(f"<b id={n}>" for n in range(800)) + "</p>" + "<p>x</p>" * 800,
        "<p>" + "".join(f"<b id={n}><table></b></table>" for n in range(300)) + "</p>" + "<p>x</p>" * 300,
        "<p " + " ".join(f"a{n}='>'" for n in range(3000)) + ">",
        "<div>" * 2800 + "<p>x</p>" * 8400,
    ],
    ids=["comments", "quotes", "attributes", "reopened", "reopened unseen", "attributes on a small page", "nested"],
)
def test_markup_that_is_dear_to_parse_is_simplified_and_keeps_its_text(body):
    body += '<p>Herons wade in shallow water, and <a href="/nest">nest</a> in trees.'
    found, tree = page(body), quick_tree(body)
    assert "Herons wade" in found.text and found.links and not found.truncated
    assert len(tree.css("*")) < 2 * body.count("<") + 5 and len(tree.css_first("p").attributes) <= 1000
    assert tree.css_first(" > ".join(["div"] * 513)) is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    ("markup", "may_swell"),
    [
        ("<b id={}>", True),
        ("<b id={}><table></b></table>", True),
        ("<B id={}><!--</b>-->", True),
        ('<b id={} title="></b>">', True),
        ('<b id={}><a title="></b>">', True),
        ("<b id={0}><b class={0}></b>", True),
        ("<b id={}>x</b>", False),
        ("<FONT size='{}'><b><a href=x>x</a></b></font>", False),
    ],
)
def test_a_small_page_is_read_apart_if_its_formatting_may_stay_open(markup, may_swell, encoding):
    body = "<p>" + "".join(map(markup.format, range(150))) + "<p>x" * 500
    download = Download("http://example.org/", 200, {"content-type": "text/html"}, body.encode(encoding))
    assert needs_deadline(download) == may_swell


def test_only_distinct_targets_count_against_the_limit_on_links():
    found = page("<p>Herons wade.</p>" + '<a href="#x">x</a><a href="/a">a</a>' * 30_000)
    assert len(found.links) == 1 and not found.truncated
    found = page("".join(f'<a href="/{n}">x</a>' for n in range(20_001)))
    assert len(found.links) == 20_000 and found.truncated


def test_a_long_careless_page_is_read():
    rows = '<tr><td><font size=2>row<td><a href="/a" title="it\'s > 1">x</a><br>' * 5000
    assert page(f"<script>if (a<b) '<div>'</script><table>{rows}</table>").links


@pytest.mark.parametrize("opening", ["<body><noscript><div>", "<head><noscript><img src=x>"])
def test_a_refresh_anywhere_in_noscript_is_not_followed(opening):
    assert page(f'{opening}<meta http-equiv=refresh content="0;url=/old"></noscript><a href="/a">a</a>').links
