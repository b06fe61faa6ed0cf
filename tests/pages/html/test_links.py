import pytest
from selectolax.lexbor import LexborHTMLParser

from focused.pages.html.reader import Marks, read_tree
from focused.records.document import plain_text
from tests.documents import FOOTER, MENU, PARAGRAPHS, PROSE, on_site, read

PAGER = '<div><a href="/page/2/">2</a> <a href="/page/3/">3</a> <a href="/page/2/">下一页</a></div>'


def by_path(document):
    return {link.url.removeprefix("http://a.test"): link for link in document.links}


def entry(n):
    return (
        f'<article><a href="/p{n}"><img src="/{n}.png"></a><h2><a href="/p{n}">How herons fish, part {n}</a></h2>'
        f"<time>2024-03-0{n + 1}</time><p>{PROSE[n % 3]}</p>"
        f'<ul><li><a href="/tags/a{n}/">a{n}</a><li><a href="/tags/b{n}/">b{n}</a></ul></article>'
    )


def test_a_link_has_its_words_and_its_place():
    body = '<div class="story big"><p>We saw a <a href="/h"><b>grey</b> heron</a> fishing.'
    document = read(body + '<a href="/p" rel=nofollow><img alt="A puffin"></a>')
    heron, puffin = document.links
    assert (heron.before, heron.anchor, heron.after) == ("We saw a", "grey heron", "fishing.")
    assert heron.path == "body div.story p" and document.blocks[heron.block].box == heron.box
    assert puffin.anchor == "A puffin" and puffin.nofollow and heron.position < puffin.position


def test_every_kind_of_link_is_found_once():
    hrefs = ["/one", "http://[your-site]/x", "mailto:a@example.org", "#top", "/one#b"]
    html = (
        "".join(f'<a href="{href}">x</a>' for href in hrefs)
        + '<pre>a <a href="/code">b</a></pre><iframe src=/f></iframe>'
    )
    html += '<span style="display:none"><a href="/unseen">c</a></span><map><area href="/area" alt="North"></map>'
    found = {path: link.anchor for path, link in by_path(read(html)).items()}
    assert found == {"/one": "x", "/code": "b", "/f": "", "/unseen": "c", "/area": "North"}


def test_a_link_knows_whether_it_is_in_the_content():
    links = by_path(on_site(f'<article>{PARAGRAPHS}<p>{PROSE[0]} So do <a href="/e">egrets</a>.</article>'))
    assert links["/e"].in_content and not links["/s1/"].in_content


FRONT_PAGE = f"{MENU}<main>{''.join(map(entry, range(8)))}{PAGER}</main>{FOOTER}"


def test_a_bare_front_page_of_excerpts_is_a_list():
    assert read(FRONT_PAGE, "http://a.test/").page_type == "list"


def test_an_entry_holds_its_own_title_excerpt_and_tags():
    document = read_tree(LexborHTMLParser(FRONT_PAGE), "http://a.test/", marks=Marks(page_type="list"))
    links = by_path(document)
    assert document.page_type == "list"
    assert (
        plain_text(document.blocks_in(links["/p1"].entry)) == f"How herons fish, part 1\n2024-03-02\n{PROSE[1]}\na1\nb1"
    )
    assert links["/p1"].leads_entry and links["/tags/a1/"].entry == links["/p1"].entry
    assert not links["/tags/a1/"].leads_entry
    assert [path for path, link in links.items() if link.is_pager] == ["/page/2/", "/page/3/"]


def test_a_year_of_an_archive_is_no_entry():
    def year(y):
        items = "".join(f'<li>03-0{n} <a href="/{y}/{n}">关于候鸟迁徙的第{n}号通知</a>' for n in range(1, 9))
        return f'<section><h2><a href="/{y}/">{y}</a></h2><ul>{items}</ul></section>'

    document = on_site(f"<main>{year(2023)}{year(2024)}</main>", url="http://a.test/archives/")
    assert plain_text(document.blocks_in(by_path(document)["/2024/3"].entry)) == "03-03 关于候鸟迁徙的第3号通知"


@pytest.mark.parametrize(
    ("own", "href", "anchor", "is_next"),
    [
        ("81.html", "81_2.html", "下一页", True),
        ("81_2.html", '81.html">上一页</a> <a href="81_3.html', "下一页", True),
        ("a?id=81", "a?id=81&page=2", "Next", True),
        ("81.html", "82.html", "下一页", False),
        ("release-15-1.html", "release-15-2.html", "下一页", False),
        ("herons.html", "herons-2.html", "Herons again", False),
    ],
)
def test_the_next_part(own, href, anchor, is_next):
    body = f'<article><h1>Herons</h1>{PARAGRAPHS}<div><a href="{href}">{anchor}</a></div></article>'
    expected = "http://a.test/n/" + href.rpartition('"')[2] if is_next else None
    assert on_site(body, url=f"http://a.test/n/{own}").next_part == expected
