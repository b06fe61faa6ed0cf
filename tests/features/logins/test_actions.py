import pytest

from focused.features.logins.actions import Sign, sign_of_post, sign_of_url, signs_of_links
from focused.pages.parse import parse
from focused.records.page import Download

SITE = "https://a.test"
URLS = {
    Sign.ACTS: """/posts/7/delete /unsubscribe?list=2 /Posts/Delete/7 /deletePost.do?id=7 /post_del.php?id=7 /?del=7
    /index.php?title=A&action=markpatrolled /w?action=watch /?add-to-cart=7 /forum.php?mod=x&formhash=1a2b /posts/7/like
    /x?_wpnonce=9f /x?sesskey=aB /x?token=a1 /帖子/7/删除 /x?do=%C9%BE%B3%FD /shanchu.php?id=1 /?r=post/delete&id=1
    /u/7/unfollow /confirm/9f8e7d6c5b4a /a.php?act=del_msg /x?op=取消關注 /orders/7/cancel /wiki/delete?id=1
    /x?delete_id=7""",
    Sign.MAY_ACT: """/account/delete /delete-account /cancel_subscription /follow/ann /vote?id=3 /cart/add/7 /x?like=7
    /notifications/mark-all-as-read /mail/7/archive /wipe-everything /qiandao.php /user/delete.html /x?hash=9f /取消收藏
    /blog/delete /x?what=delete /x?path=cart/remove /x?grant_id=7""",
    Sign.READS: """/wiki/Delete_key /docs/sql-delete.html /sql-delete.html /blog/how-to-delete-your-account /wiki/Delete
    /index.php?title=Delete_key /index.php/Delete_key /search?q=delete /help/delete-account /archive/2020 /watch?v=7
    /docs/16/commands/delete.html /save-the-whales /address /settings /watchlist /list?pageToken=a1 /a.jpg?token=a1
    /news/如何删除账号 /x?action=view&id=7 /posts/7 /reports/7 /tag/like /bookmarks /2020/05/remove-a-tick /addons
    /show.php?report_id=7 /show?archiveId=7""",
}


@pytest.mark.parametrize("sign", URLS)
def test_urls(sign):
    assert [path for path in URLS[sign].split() if sign_of_url(SITE + path) is not sign] == []


@pytest.mark.parametrize(
    ("markup", "sign"),
    [
        ('<a href="/p/7" data-method="delete">x</a>', Sign.OTHER_METHOD),
        ('<a href="/p/7" data-turbo-method="DELETE">Delete</a><a href="/p/7">Herons</a>', Sign.READS),
        ('<a href="/p/7" data-confirm="Sure?">x</a><a href="/p/7">Herons</a>', Sign.ACTS),
        ('<a href="/p/7" onclick="return confirm(1)">x</a>', Sign.ACTS),
        ('<a href="/p?id=7">[刪除]</a>', Sign.ACTS),
        ('<a href="/p/7" title="Remove this item">×</a>', Sign.MAY_ACT),
        ('<a href="/p/7"><i class="fa fa-trash"></i></a>', Sign.MAY_ACT),
        ('<a href="/p/7">点赞 (3)</a>', Sign.DOUBTED),
        ('<a href="/p/7">Cancel</a><a href="/p/7">Herons</a>', Sign.READS),
        ('<a href="/sql-delete.html">DELETE</a>', Sign.READS),
        ('<a href="/p?id=7">如何删除重复的照片</a>', Sign.READS),
    ],
)
def test_links(markup, sign):
    download = Download(f"{SITE}/", 200, {"content-type": "text/html; charset=utf-8"}, markup.encode())
    assert list(signs_of_links(parse(download), download).values()) == [sign]


@pytest.mark.parametrize(
    ("path", "body", "sign"),
    [
        ("/api/getPosts?token=a1", "page=2", Sign.READS),
        ("/graphql", '{"query": "query { me }"}', Sign.READS),
        ("/graphql", '{"query": "mutation { seen }"}', Sign.ACTS),
        ("/ajax.php", "action=delete_post&id=7", Sign.ACTS),
        ("/api/comments", '{"text": "hi"}', Sign.MAY_ACT),
    ],
)
def test_a_scripts_posts(path, body, sign):
    assert sign_of_post(SITE + path, body.encode()) is sign
