import json

import pytest

from focused.demo.server import Answer
from focused.pages.limits import Unreadable
from focused.pages.parse import needs_deadline, parse
from focused.records.page import Download
from tests.harness import BIRDS, TRAINS, html
from tests.pdfs import pdf


def download(body, content_type="application/pdf", **headers):
    return Download("http://example.org/papers/a", 200, {"content-type": content_type} | headers, body)


def test_a_pdf_has_a_title_a_text_links_and_a_date():
    info = "/Title(Grey herons)/Author(A. Wader)/CreationDate(D:20210304120000Z)"
    file = download(pdf("The atlas", BIRDS, "See http://example.org/nests.", link="/atlas", info=info))
    page = parse(file)
    assert page.title == "Grey herons" and BIRDS in page.text
    assert [(link.url, link.anchor) for link in page.links] == [
        ("http://example.org/atlas", "The atlas"),
        ("http://example.org/nests", ""),
    ]
    assert (page.author, page.published, page.language) == ("A. Wader", "2021-03-04", "en")


def test_chinese_lines_are_joined_and_a_program_s_title_gives_way():
    lines = [
        "湿地调查报告",
        "发布日期：2020年5月6日",
        "每到秋天，成千上万的水鸟沿着东部的海岸向南迁",
        "徙，湿地为它们提供食物。",
    ]
    file = download(pdf(*lines, info="/Title(Microsoft Word - a.doc)/CreationDate(D:20210304)"), "text/html")
    page = parse(file)
    assert page.title == "湿地调查报告" and "向南迁徙" in page.text
    assert page.published == "2020-05-06"


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (b"%PDF-1.4\nnothing more", "damaged PDF"),
        (pdf(BIRDS, is_locked=True), "encrypted PDF"),
        (pdf("1"), "PDF without text"),
    ],
    ids=["damaged", "encrypted", "scan"],
)
def test_a_pdf_that_cannot_be_read_says_why(body, reason):
    with pytest.raises(Unreadable, match=reason):
        parse(download(body))


def test_a_slow_pdf_is_cut_short(monkeypatch):
    monkeypatch.setattr("focused.pages.pdf.MAX_SECONDS", 0)
    page = parse(download(pdf(BIRDS, copies=3)))
    assert page.truncated and page.text == parse(download(pdf(BIRDS))).text


def test_even_a_small_pdf_is_read_under_a_deadline():
    assert needs_deadline(download(pdf(BIRDS)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("content_type", ["text/plain", "application/octet-stream"])
def test_plain_text(encoding, content_type):
    text = "\r\n# 候鸟笔记\r\n每到秋天，候鸟沿着海岸向南迁徙，详见http://example.org/notes。"
    page = parse(download(text.encode(encoding), content_type))
    assert page.title == "候鸟笔记" and "\r" not in page.text
    assert [link.url for link in page.links] == ["http://example.org/notes"]


@pytest.mark.parametrize("body", [b"", bytes(range(256)), b'{"birds": 1}'], ids=["empty", "binary", "json"])
def test_what_is_only_called_text_is_no_page(body):
    with pytest.raises(Unreadable, match="not a web page"):
        parse(download(body, "text/plain"))


def test_a_header_speaks_for_a_document():
    page = parse(download(b"Herons: http://example.org/h", "text/plain", **{"x-robots-tag": "none"}))
    assert page.noindex and page.links[0].nofollow


def test_documents_are_crawled_searched_and_exported(serve, crawl, focused, status, address, tmp_path):
    web, as_pdf = serve(), {"Content-Type": "application/pdf"}
    notes = f"Field notes\n{BIRDS} The kestrel hovers. More is at {web.url('/index')}"
    web.pages = {
        "/notes.txt": Answer(notes, headers={"Content-Type": "text/plain"}),
        "/index": html("Trains", TRAINS, "/paper.pdf", "/broken.pdf", "/photo.jpg"),
        "/paper.pdf": Answer(pdf("Bird atlas", BIRDS, "The albatross glides.", link="/atlas"), headers=as_pdf),
        "/broken.pdf": Answer(b"%PDF-1.4", headers=as_pdf),
        "/atlas": html("Timetable", TRAINS),
    }
    crawl(web.url("/notes.txt")).ok()
    assert sorted(web.paths()) == sorted(web.pages)
    assert "damaged PDF" in json.dumps(status())
    assert [row["title"] for row in focused("search", "--store", address, "albatross", "--json").rows()] == [
        "Bird atlas"
    ]
    focused("export", "--store", address, "--output", "pages.jsonl").ok()
    texts = {row["title"]: row["text"] for row in map(json.loads, (tmp_path / "pages.jsonl").read_text().splitlines())}
    assert texts.keys() == {"Field notes", "Bird atlas"} and texts["Field notes"] == notes
