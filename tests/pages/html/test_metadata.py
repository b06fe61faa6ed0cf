import pytest

from focused.pages.html.dates import date_in
from tests.documents import CHINESE, CHINESE_BYLINES, PARAGRAPHS, on_site


def article(top, head=""):
    return on_site(f"<article>{top}{PARAGRAPHS}</article>", head)


@pytest.mark.parametrize(
    ("title", "top", "expected"),
    [
        ("市林业局", "<h1>关于保护候鸟的通知</h1>", "关于保护候鸟的通知"),
        ("How herons fish | Bird News", "", "How herons fish"),
        ("候鸟迁徙_自然频道_日报网", "", "候鸟迁徙"),
        ("Herons - Bird News", '<h1><a href="/">Bird News</a></h1><h2>Herons</h2>', "Herons"),
        ("Bird News: Herons - a guide", "<h1>Herons - a guide</h1>", "Herons - a guide"),
    ],
)
def test_the_title_is_the_headline(title, top, expected):
    document = article(top, f"<title>{title}</title>")
    assert (document.title, document.window_title) == (expected, title)


@pytest.mark.parametrize(
    ("top", "author", "published"),
    [
        ("<div>3小时前</div>", None, "2024-03-05"),
        ("<div>By Ann Lee, 2 days ago</div>", "Ann Lee", "2024-03-03"),
        (
            '<div><span class="author">ann</span> <time datetime="2021-03-04T08:00">Thursday</time></div>',
            "ann",
            "2021-03-04",
        ),
        ("<h2>Authentication</h2><pre>SELECT '2005-01-01'</pre><p><code>2005-01-01</code>", None, None),
        ("<p>The colony was counted on 4 May 2019.", None, None),
    ],
)
def test_bylines(top, author, published):
    document = article(f"<h1>Herons</h1>{top}")
    assert (document.author, document.published) == (author, published)


@pytest.mark.parametrize(("byline", "author"), CHINESE_BYLINES)
def test_a_chinese_article(byline, author):
    document = on_site(f"{byline}{CHINESE}</p></article>", "<title>候鸟迁徙</title>")
    assert (document.language, document.author, document.published) == ("zh", author, "2022-05-06")


def test_what_the_page_declares():
    graph = (
        '{"@graph": [{"datePublished": "2021-03-04", "author": {"@id": "#a"}}, {"@id": "#a", "name": "Field Desk"}]}'
    )
    document = article(
        "", f'<meta name=description content="On herons"><script type="application/ld+json">{graph}</script>'
    )
    assert (document.author, document.published, document.description) == ("Field Desk", "2021-03-04", "On herons")


@pytest.mark.parametrize(
    "data", ["[" * 5000, '{"author": [[1], {"name": 2}], "@type": {}}', '{"headline": "\\ud800"}', "7"]
)
def test_odd_json_ld_does_no_harm(data):
    document = article("", f'<script type="application/ld+json">{data}</script>')
    assert document.author is None and document.title.encode() in (b"", b"?")


def test_tags_and_breadcrumbs_are_the_page_s_own():
    trail = '<div>当前位置：<a href="/">首页</a> > <a href="/n/">通知</a> > 正文</div>'
    cloud = '<aside><a href="/tags/cats/">cats</a></aside>'
    document = on_site(
        f'{trail}<article><h1>Herons</h1>{PARAGRAPHS}<a href="/tags/birds/"># birds</a></article>{cloud}'
    )
    assert (document.tags, document.breadcrumbs) == (["birds"], ["首页", "通知", "正文"])


@pytest.mark.parametrize(
    "text", ["2021年3月4日", "March 4th, 2021", "4 mars 2021", "4.3.2021", "03/04/2021", "/2021/03/04/a"]
)
def test_dates(text):
    assert date_in(text) == "2021-03-04"
