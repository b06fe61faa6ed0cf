import pytest

from focused.features.forums.addresses import other_pages, other_views
from focused.pages.parse import parse
from focused.records.page import Download
from tests.boards import board_page

SITE = "http://example.org"


def thread(path, *links):
    return parse(Download(SITE + path, 200, {}, board_page("Herons", ["One", "Two"], links).encode()))


def paths(page, keys):
    return [link.url.removeprefix(SITE) for link in page.links if link.key in keys]


@pytest.mark.parametrize(
    ("own", "later", "another"),
    [
        ("/viewtopic.php?f=2&t=5", "/viewtopic.php?t=5&start=10", "/viewtopic.php?t=51&start=10"),
        ("/thread-5-1-1.html", "/thread-5-2-1.html", "/thread-51-2-1.html"),
        ("/forum.php?mod=viewthread&tid=5", "/forum.php?mod=viewthread&tid=5&page=2", "/forum.php?tid=6&page=2"),
        ("/threads/herons.5/", "/threads/herons.5/page-2", "/threads/owls.6/page-2"),
        ("/showthread.php?5-Herons/page2", "/showthread.php?5-Herons/page3", "/showthread.php?6-Owls/page3"),
        ("/index.php?topic=5.0", "/index.php?topic=5.15", "/index.php?topic=51.15"),
        ("/t/herons/5", "/t/herons/5?page=2", "/t/owls/6?page=2"),
        ("/topic/5-herons/", "/topic/5-herons/page/2/", "/topic/6-owls/page/2/"),
        ("/talk/5.html", "/talk/5_2.html", "/talk/51_2.html"),
    ],
)
def test_a_thread_s_other_pages(own, later, another):
    page = thread(own, (later, "2"), (another, "2"))
    assert paths(page, other_pages(page)) == [later] and not other_views(page)


@pytest.mark.parametrize(
    "view",
    [
        "/posting.php?mode=quote&p=9",
        "/viewtopic.php?p=9",
        "/viewtopic.php?t=5&view=print",
        "/memberlist.php?mode=viewprofile&u=2",
        "/forum.php?mod=post&action=reply&tid=5",
        "/forum.php?mod=viewthread&tid=5&authorid=2",
        "/forum.php?mod=redirect&goto=findpost&pid=9",
        "/forum.php?mod=forumdisplay&fid=2&orderby=views",
        "/threads/herons.5/post-9",
        "/posts/9/",
        "/printthread.php?t=5",
        "/index.php?topic=5.msg9",
        "/index.php?action=printpage;topic=5.0",
        "/topic/5-herons/?do=findComment&comment=9",
        "/t/herons/5/9",
    ],
)
def test_other_views_are_told_on_the_forum_s_own_site(view):
    page = thread("/threads/herons.5/", (view, "x"), (f"http://example.net{view}", "x"))
    assert paths(page, other_views(page)) == [view]


def test_a_forum_may_call_its_threads_posts():
    assert not other_views(thread("/posts/5", ("/posts/6", "Owls")))


def test_each_page_has_one_address():
    links = [f"/viewtopic.php?f=2&t=6&sid={'a' * 32}", "/viewtopic.php?t=6&start=0", "/viewtopic.php?t=5&hilit=nest"]
    links += ["/thread-7-1-3.html", "/forum.php?mod=viewthread&tid=8&extra=page%3D2&page=1", "/node/9?page=1"]
    page = thread("/viewtopic.php?f=2&t=5", *((link, "x") for link in links))
    assert [link.url.removeprefix(SITE) for link in page.links] == [
        "/viewtopic.php?t=6",
        "/thread-7-1-1.html",
        "/forum.php?mod=viewthread&tid=8",
        "/node/9?page=1",
    ]
