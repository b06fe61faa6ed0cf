import json

import pytest

from focused.pages.parse import parse
from focused.records.page import Download
from tests.boards import MAKES, board_page

POSTS = [
    "Which heron builds its nest in the reeds, and not in trees like the grey one does?",
    "That is the purple heron. Look for it in May, early in the morning, along the canal.",
    "谢谢，我上个周末在湿地公园的芦苇丛里也看到了一只草鹭。",
    "Thanks",
]
ARTICLE = " ".join(f"Paragraph {n} of the report counts the herons that nested along the river." for n in range(20))


def text_of(html, url="http://example.org/a"):
    return parse(Download(url, 200, {"content-type": "text/html; charset=utf-8"}, html.encode())).text


def comments(posts):
    return "".join(MAKES["unknown"][1].format(n=n, text=text) for n, text in enumerate(posts))


@pytest.mark.parametrize("make", MAKES)
def test_a_thread_s_text_is_its_posts(make):
    assert text_of(board_page("Herons", POSTS, make=make)) == "\n\n".join(POSTS)


def test_a_quotation_is_read_once():
    quoting = '<blockquote><div class="content">Which heron?</div></blockquote>The purple one.'
    assert text_of(board_page("Herons", [quoting])).split() == ["Which", "heron?", "The", "purple", "one."]


def test_an_opening_post_in_other_markup_comes_first():
    html = f"<title>Herons - Bird Forum</title><h1>Herons</h1><div>{ARTICLE}</div>{comments(POSTS)}"
    assert text_of(html) == "\n\n".join([ARTICLE, *POSTS])


def test_posts_that_only_json_ld_holds():
    thread = {"@type": "DiscussionForumPosting", "text": POSTS[0], "comment": [{"@type": "Comment", "text": POSTS[1]}]}
    html = f'<script type="application/ld+json">{json.dumps(thread)}</script><div id="app"></div>'
    assert text_of(html) == "\n".join(POSTS[:2])


def test_a_thread_with_no_sign_of_a_forum_is_exported_whole():
    exported = text_of(f"<title>Herons</title>{comments([ARTICLE, *POSTS])}")
    assert all(post in exported for post in POSTS)


@pytest.mark.parametrize(
    ("url", "head"),
    [
        ("http://example.org/a", "<title>The economic forum opens today with a long speech about herons</title>"),
        ("http://community.example.org/a", '<script type="application/ld+json">{"@type": "BlogPosting"}</script>'),
    ],
)
def test_an_article_s_comments_are_no_posts(url, head):
    html = f'{head}<article><h1>Herons</h1><p>{ARTICLE}</p></article><div id="comments">{comments(POSTS)}</div>'
    assert "purple heron" not in text_of(html, url)


def test_a_board_s_list_of_threads_has_no_posts():
    row = '<tr><td><a href="/t/{0}">A long title about herons, number {0}</a><td><span>2024-03-0{0}</span><td>12'
    html = f"<title>Birds</title><table>{''.join(map(row.format, range(1, 9)))}</table>"
    page = parse(Download("http://forum.example.org/", 200, {}, html.encode()))
    assert page.notes == {"is_forum": True, "posts": 0}
