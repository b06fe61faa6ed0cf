from types import SimpleNamespace

import pytest

from focused.export.rows import page_fields
from focused.language.summary import language, summary
from focused.pages.parse import parse
from focused.records.page import Download, Page
from tests.documents import CHINESE, CHINESE_BYLINES

LEAD = "The grey heron hunts in shallow water, where it stands still for minutes at a time."
ENGLISH = f"{LEAD} A grey heron builds its nest in tall trees. People said that the grey heron was rare. " * 3


def fields_of(head, body):
    menu, footer = '<nav><a href="/">Home</a> <a href="/shop">Shop</a></nav>', "<footer>© 2019 Example</footer>"
    markup = f'<html lang="en"><head>{head}</head><body>{menu}{body}{footer}</body></html>'
    download = Download("http://a.test/", 200, {"content-type": "text/html; charset=utf-8"}, markup.encode())
    return SimpleNamespace(**page_fields(parse(download)))


def test_an_english_article():
    head = (
        '<meta name="author" content="Field Desk"><meta property="article:published_time" content="2021-03-04T08:00">'
    )
    found = fields_of(f"<title>Herons</title>{head}", f"<article><p>{ENGLISH}</p></article>")
    assert (found.text, found.author, found.published) == (ENGLISH.strip(), "Field Desk", "2021-03-04")
    assert found.language == "en" and found.summary.startswith(LEAD) and len(found.summary) <= 320
    assert "grey heron" in found.keywords and not {"said", "the", "heron"} & set(found.keywords)


@pytest.mark.parametrize(("byline", "author"), CHINESE_BYLINES)
def test_a_chinese_article(byline, author):
    found = fields_of("<title>候鸟迁徙</title>", f"{byline}{CHINESE}</p></article>")
    assert (found.language, found.author, found.published) == ("zh", author, "2022-05-06")
    assert found.keywords[:2] == ["候鸟", "迁徙"] and found.summary.endswith("。")


def test_nothing_is_made_up():
    found = fields_of("", f"<article><p>{ENGLISH}</p></article>")
    assert (found.author, found.published) == (None, None)
    empty = SimpleNamespace(**page_fields(Page("http://a.test/")))
    assert (empty.text, empty.summary, empty.keywords, empty.language) == ("", "", [], None)


def test_a_description_counts_only_if_it_is_about_the_page():
    own = "Where the grey heron hunts, and why it builds its nest in tall trees."
    assert summary(ENGLISH, own) == own
    assert summary(ENGLISH, "The latest news, sport, weather and opinion from around the whole country.").startswith(
        LEAD
    )


@pytest.mark.parametrize(
    ("text", "declared", "code"),
    [("鳥類會飛", "en", "zh"), ("これは鳥の巣です", None, "ja"), ("Nest", "de_DE", "de"), (ENGLISH, "zh-CN", "en")],
)
def test_language(text, declared, code):
    assert language(text, declared) == code


def test_names_and_code_are_no_foreign_language():
    contents = "Chapter 71. BRIN Indexes 71.1. Introduction 71.1.1. Index Maintenance 71.2. Built-in Operator Classes"
    assert language(contents) == "en"
    assert language("Der Reiher jagt im flachen Wasser und baut sein Nest auf hohen Eichen") == "de"
