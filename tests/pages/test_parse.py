import pytest

from focused.pages.parse import parse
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
