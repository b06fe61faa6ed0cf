"""What only a whole crawl can get right about a page's text."""

import pytest

from focused.service.reader import StoreReader
from focused.service.search import PageSearch
from tests.harness import Offline
from tests.sites import paragraphs, sentence

ORIGIN = "http://a.test"
PARTS = [f"{ORIGIN}/n/81{ending}.html" for ending in ("", "_2", "_3")]
TEXTS = [
    "候鸟每年春天回到这片湿地，今年的候鸟比往年来得更早，数量也更多，保护区的工作人员正在逐一记录。",
    "水位下降以后，滩涂露了出来，螺蛳和小鱼随处可见，附近的村民也自发地加入了巡护的队伍。",
    "到了秋天，巡护队把一年的记录整理成册，交给了省里的研究所，作为明年制定计划的依据。",
]
LATER = 1_900_000_000.0


def page(title, body):
    return f"<title>{title}</title><h1>{title}</h1><div>{body}</div>"


def in_parts(texts):
    pagers = [f'<div><a href="{PARTS[0]}">1</a> <a href="{url}">下一页</a></div>' for url in PARTS[1:]] + [""]
    return {url: page("湿地", paragraphs(text)) + pager for url, text, pager in zip(PARTS, texts, pagers, strict=True)}


def rows(address):
    with StoreReader(address) as reader:
        return {row["url"]: row["text"] for row in reader.pages(relevant_only=False)}


@pytest.mark.parametrize("seeds", [PARTS[:1], PARTS[::-1]], ids=["first", "last"])
def test_an_article_in_parts_is_one(store, address, seeds):
    Offline(in_parts(TEXTS), store, keywords="候鸟", seeds=seeds).run()
    ((url, text),) = rows(address).items()
    assert url == PARTS[0] and [line for line in text.splitlines() if len(line) > 20] == TEXTS
    assert [(hit.url, hit.relevant) for hit in PageSearch(store).search("研究所").hits] == [(PARTS[0], True)]


def test_a_page_that_is_only_numbered_like_a_part_stays_its_own(store, address):
    pages = in_parts(TEXTS) | {PARTS[1]: page("村民巡护队", paragraphs(TEXTS[1]))}
    Offline(pages, store, keywords="候鸟", seeds=PARTS[0]).run()
    found = rows(address)
    assert TEXTS[1] in found[PARTS[1]] and TEXTS[1] not in found[PARTS[0]]


@pytest.mark.parametrize("edited", [0, 1])
def test_it_stays_one_when_a_part_changes(store, address, edited):
    Offline(in_parts(TEXTS), store, keywords="候鸟", seeds=PARTS[0]).run()
    texts = [text + "详情请向管理处咨询。" * (at == edited) for at, text in enumerate(TEXTS)]
    Offline(in_parts(texts), store, now=LATER, refresh="all").run()
    assert [[line for line in text.splitlines() if len(line) > 20] for text in rows(address).values()] == [texts]


def test_a_copy_that_differs_by_a_comma_after_an_edit_is_still_one_page(store, address):
    body = paragraphs(*(sentence(n, 30) for n in range(6)))
    pages = dict.fromkeys([f"{ORIGIN}/a", "http://b.test/a"], page("Library", body))
    Offline(pages, store, keywords="library", seeds=list(pages)).run()
    for edited in pages:
        Offline(pages | {edited: page("Library", body.replace(" ", ", ", 1))}, store, now=LATER, refresh="all").run()
        assert len(rows(address)) == 1


def test_search_finds_words_under_ruby_and_between_code(store):
    body = "<p><ruby>漢<rt>hàn</rt>字<rt>zì</rt></ruby>要用 <code>lock</code> 或 <code>try_lock</code> 来保护。</p>"
    Offline({f"{ORIGIN}/": page("锁", body)}, store, keywords="锁", seeds=f"{ORIGIN}/").run()
    assert all(PageSearch(store).search(query).hits for query in ("漢字", "lock", '"或 try_lock"'))


def test_a_notice_that_the_page_is_missing_is_no_page(serve, crawl, status):
    web = serve({"/": '<a href="/n/1.html">bird</a>', "/n/1.html": page("提示", "您访问的信息不存在或已被删除")})
    crawl(web.url()).ok()
    assert status()["fetched"] == 1
