import json
from urllib.parse import parse_qsl, urlsplit

import pytest

from focused.features.engines.merging import merge, spread
from focused.features.engines.registry import checked_ask, checked_results, make_engine
from focused.features.engines.wording import next_query
from focused.language.segmenter import Segmenter
from focused.records.errors import FocusedError
from focused.sources.engines import Ask, Download, EngineError, Hit
from tests.engines import Keyed

SEARXNG, WIKI = "searxng=http://s.test/", "mediawiki=https://w.test/w/api.php"
GENERAL = {"server": "//w.test", "articlepath": "/wiki/$1"}


def read(engine, body, status=200, cursor=None, **headers):
    body = body if isinstance(body, str) else json.dumps(body)
    return checked_results(make_engine(engine), Download("", status, headers, body.encode()), cursor)


def asked(engine, query, cursor=None):
    parts = urlsplit(checked_ask(make_engine(engine), query, cursor).url)
    return parts.path, dict(parse_qsl(parts.query))


@pytest.mark.parametrize("path", ["/x", "/x/", "/x/search"])
def test_searxng_keeps_the_users_parameters_and_takes_no_word_for_syntax(path):
    found = asked(f"searxng=http://s.test{path}?language=zh&format=html", "!!g 候鸟 :fr a&b", 2)
    assert found == ("/x/search", {"language": "zh", "format": "json", "q": "g 候鸟 fr a&b", "pageno": "2"})


def test_only_distinct_web_urls_are_hits_and_their_text_is_plain():
    urls = ["http://a.test/", "magnet:?xt=1", None, "http://a.test/#x", "file:///x", "http://me:pw@b.test/"]
    results = read(SEARXNG, {"results": [{"url": url, "title": "A\n\ud800 b\0"} for url in urls]})
    (hit,) = results.hits
    assert hit.url == "http://a.test/" and hit.title.isprintable() and results.cursor == 2


def test_an_empty_page_is_the_last():
    assert read(SEARXNG, {"results": []}).cursor is None
    assert read(SEARXNG, {"results": [], "unresponsive_engines": [["bing", "timeout"]]}, cursor=2).cursor is None
    assert read(WIKI, {"query": {"general": GENERAL, "search": []}}).cursor is None


def test_a_wikis_titles_become_its_own_urls():
    search = [{"title": "What? A & B (鸟)", "snippet": '<span class="searchmatch">bird</span> &amp; egg'}]
    (hit,) = read(WIKI, {"query": {"general": GENERAL, "search": search}}).hits
    assert hit == Hit("https://w.test/wiki/What%3F_A_%26_B_(%E9%B8%9F)", "What? A & B (鸟)", "bird & egg")
    assert asked(WIKI, "bird")[1]["maxlag"] == "5" and asked(f"{WIKI}?maxlag=1", "bird")[1]["maxlag"] == "1"


@pytest.mark.parametrize(
    ("engine", "body", "status", "words", "may_pass"),
    [
        (SEARXNG, "<h1>Forbidden</h1>", 403, "add json to search.formats", False),
        (SEARXNG, {"error": "Invalid value for language"}, 400, "Invalid value", False),
        (SEARXNG, {"results": [], "unresponsive_engines": [["bing", "CAPTCHA"]]}, 200, "bing .CAPTCHA", False),
        (SEARXNG, "<html>", 200, "not JSON", False),
        (SEARXNG, "[" * 100_000, 200, "not JSON", False),
        (SEARXNG, {"results": [7]}, 200, "not what SearXNG expects", False),
        (WIKI, "", 404, "api.php", False),
        (WIKI, {"error": {"code": "readapidenied", "info": "You need read permission"}}, 200, "permission", False),
        (WIKI, {"error": {"code": "maxlag", "info": "7 seconds lagged"}}, 200, "lagged", True),
        (WIKI, {"error": {"code": "ratelimited"}}, 200, "ratelimited", True),
    ],
    ids=range(10),
)
def test_errors_name_their_cause(engine, body, status, words, may_pass):
    with pytest.raises(EngineError, match=words) as raised:
        read(engine, body, status)
    assert (raised.value.wait is not None) == may_pass


def test_a_plug_in_may_ask_only_its_own_origin():
    engine = Keyed("http://k.test/")
    engine.ask = lambda *_: Ask("http://other.test/")
    with pytest.raises(FocusedError, match="may ask only"):
        checked_ask(engine, "bird", None)


def test_agreement_outranks_one_first_place_and_hosts_take_turns():
    a1, a2, a3, b = "http://a.test/1", "http://a.test/2", "http://a.test/3", "http://b.test/"
    assert merge([[a1, a2, b], [a3, f"{a2}?utm_source=x"]]) == [a2, a1, a3, b]
    assert spread([a2, a1, a3, b]) == [a2, b, a1, a3]


def test_queries_never_repeat_keep_to_one_script_and_run_out():
    queries, segmenter = [], Segmenter()
    while query := next_query(["bird", "候鸟", "nests", "迁徙"], ["plumage", "湿地", "beak"], queries, segmenter):
        queries.append(query)
    assert queries[:2] == ["bird nests", "bird plumage"] and {"候鸟 迁徙", "bird", "迁徙"} < set(queries)
    assert len(set(queries)) == len(queries) and any("湿地" in query for query in queries)
    assert all(len({word.isascii() for word in query.split()}) == 1 for query in queries)
