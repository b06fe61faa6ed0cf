import pytest
from selectolax.lexbor import LexborHTMLParser

from focused.pages.html.reader import Marks, read_tree
from tests.documents import FOOTER, MENU, PARAGRAPHS, PROSE, URL, on_site, read, text_of

ARTICLE = "\n".join(PROSE)


class Repeats:
    """Whatever stood in the same place on another page."""

    def __init__(self, document):
        self.seen = {(document.boxes[block.box].signature, block.text) for block in document.blocks}

    def is_content(self, signature, block):
        return False if (signature, block.text) in self.seen else None


@pytest.mark.parametrize(
    "html",
    [
        f"<body>{MENU}<article>{PARAGRAPHS}</article>{FOOTER}",
        f"<body>{MENU}</body></html><div>{PARAGRAPHS}</div>",
        f'<body>{MENU}<div style="display: none">{PARAGRAPHS}</div>{FOOTER}',
        f"<body>{MENU}<main>{PARAGRAPHS}</main><aside><h3>热门</h3><a href=/x>信号量</a></aside>",
    ],
)
def test_the_article_and_no_furniture(html):
    assert text_of(read(html)) == ARTICLE


def test_a_short_notice_under_a_large_menu():
    assert (
        text_of(read(f"{MENU * 10}<div><p>三月五日停水一天，请提前储水。</p></div>{FOOTER}"))
        == "三月五日停水一天，请提前储水。"
    )


def test_a_post_with_code_is_an_article_and_is_whole():
    body = "".join(f"<p>{text}</p><pre>x = {n}\nprint(x)</pre>" for n, text in enumerate(PROSE))
    document = on_site(f"<article><h1>Herons</h1>{body}</article>")
    assert document.page_type == "article"
    assert all(text in text_of(document) for text in [*PROSE, "x = 0", "x = 2"])


def test_selectors_overrule_the_model_and_the_template():
    body = f'<article>{PARAGRAPHS}</article><aside>Rain<span class="n"> 17</span><p class="n">Buy</p></aside>'
    document = on_site(body, content=["aside"], exclude=[".n"])
    assert text_of(document) == text_of(document, Repeats(document)) == "Rain"
    assert ARTICLE in text_of(on_site(body, content=[".absent"]))


def test_a_feature_can_mark_the_content_and_the_type():
    tree = LexborHTMLParser(f"{PARAGRAPHS}<table><tr><td>ann<td class=post>Yes<tr><td>bob<td class=post>No</table>")
    document = read_tree(tree, URL, marks=Marks(tree.css(".post"), page_type="thread"))
    assert (text_of(document), document.page_type) == ("Yes\nNo", "thread")


def test_the_content_is_chosen_anew_once_the_template_is_known():
    def notice(text):
        return on_site(f"<main><article>{PARAGRAPHS * 3}</article></main><div class=side><p>{text}</div>")

    page = notice("Closed on Monday")
    assert "Closed" not in text_of(page)
    assert text_of(page, Repeats(notice("Open on Sunday"))) == "Closed on Monday"


def test_a_place_has_one_signature_on_all_pages():
    def signature(html):
        document = read(html)
        return document.boxes[document.blocks[-1].box].signature

    first = signature('<body class="home"><div class="post-17 active"><p>a')
    assert first == signature('<body class="single"><p>b</p><div class="current post-4"><p>c')
    assert first != signature('<body><div class="side"><p>a')
