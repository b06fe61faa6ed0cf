import pytest

from focused.demo.server import Answer
from focused.export.commonmark import markdown
from focused.pages.formats import OLE_START
from focused.pages.limits import MAX_CHARACTERS, Unreadable
from focused.pages.parse import parse
from focused.records.page import Download
from tests.offices import docx, package, paragraph, pptx, run, word_table, xlsx


def read(body, name="file", content_type="application/octet-stream"):
    return parse(Download(f"http://a.test/{name}", 200, {"content-type": content_type}, body))


def test_a_word_file_keeps_its_structure():
    link = f'<w:hyperlink r:id="link">{run("the rules")}</w:hyperlink>'
    half = "<m:oMath><m:f><m:num><m:t>1</m:t></m:num><m:den><m:t>2</m:t></m:den></m:f></m:oMath>"
    page = read(
        docx(
            paragraph("Bird count", "Title"),
            paragraph("Method", "heading 1"),
            paragraph(run("Rea") + run("d ") + link + run(" ") + run("twice", "<w:b/>")),
            paragraph("Walk", numbered=True),
            paragraph("Listen", numbered=True),
            word_table(["Bird", "Pairs"], ["Wren", "12"]),
            paragraph("if seen:", "code"),
            paragraph("    count()", "code"),
            paragraph(half),
        )
    )
    assert (page.title, page.page_type, page.links[0].anchor) == ("Bird count", "document", "the rules")
    assert markdown(page.content).split("\n\n") == [
        "# Bird count",
        "# Method",
        "Read [the rules](http://a.test/next) **twice**",
        "1. Walk\n2. Listen",
        "| Bird | Pairs |\n| --- | --- |\n| Wren | 12 |",
        "```\nif seen:\n    count()\n```",
        r"$$\frac{1}{2}$$",
    ]


def test_the_numbers_of_a_law_are_text():
    page = read(docx(*[paragraph("禁止捕鸟。", numbered=True)] * 11, numbers=("chineseCounting", "第%1条")))
    assert page.text.splitlines()[-2:] == ["第十条 禁止捕鸟。", "第十一条 禁止捕鸟。"]


def test_what_word_does_not_show_is_not_read():
    changes = f"<w:del>{run('old')}</w:del><w:ins>{run('new')}</w:ins>{run('secret', '<w:vanish/>')}"
    assert read(docx(paragraph(changes))).text == "new"


def test_a_script_link_and_an_entity_stay_harmless(tmp_path):
    (tmp_path / "secret").write_text("hunter2")
    prolog = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    link = f'<w:hyperlink r:id="link">{run("click &e;")}</w:hyperlink>'
    page = read(docx(paragraph(link), link="javascript:alert(1)", prolog=prolog))
    assert markdown(page.content) == "click" and not page.links


def test_a_workbook_is_a_table_for_each_sheet_that_is_shown():
    rows = [["候鸟调查"], ["物种", "数量"], ["白鹤", 0.1 + 0.2], ["大雁", 40]]
    page = read(xlsx({"2024": rows, "Draft": [["secret", 1]]}, hidden=["Draft"]))
    assert page.title == "候鸟调查"
    assert markdown(page.content).endswith("| 物种 | 数量 |\n| --- | --- |\n| 白鹤 | 0.3 |\n| 大雁 | 40 |")


def test_slides_are_read_in_their_order_with_the_title_first():
    page = read(pptx(["Nests", "Cups", "Domes"], ["Eggs", "Blue"]))
    assert markdown(page.content) == "## Nests\n\n- Cups\n- Domes\n\n## Eggs\n\n- Blue"


def test_a_long_file_is_cut_and_says_so():
    page = read(docx(*[paragraph("bird " * 20_000)] * 30))
    assert page.truncated and MAX_CHARACTERS * 0.9 < len(page.text) < MAX_CHARACTERS * 1.01


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (docx(paragraph("Birds"))[:300], "damaged Office file"),
        (docx("<w:p>"), "damaged Office file"),
        (docx(), "Office file without text"),
        (OLE_START + "EncryptedPackage".encode("utf-16-le"), "encrypted Office file"),
        (package("other/main.xml", {}), "not a web page"),
    ],
    ids=["cut", "malformed", "empty", "encrypted", "other"],
)
def test_what_cannot_be_read_has_a_reason(body, reason):
    with pytest.raises(Unreadable, match=reason):
        read(body, "file.docx")


def test_a_crawl_finds_and_searches_them(serve, crawl, focused, address):
    files = {
        "/a.docx": docx(paragraph("The bird builds a nest of moss.")),
        "/b.xlsx": xlsx({"Birds": [["bird", "nest"], ["wren", "moss"]]}),
        "/get?id=3": pptx(["Bird nests", "Lined with moss"]),
    }
    pages = {path: Answer(body, headers={"Content-Type": "application/download"}) for path, body in files.items()}
    web = serve({"/": "".join(f'<a href="{path}">bird report</a> ' for path in files), **pages})
    crawl(web.url()).ok()
    hits = focused("search", "moss", "--store", address, "--json").ok().rows()
    assert {hit["url"] for hit in hits} == set(map(web.url, files))
