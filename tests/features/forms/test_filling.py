from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from focused.demo.server import Answer
from tests.harness import BIRDS, TRAINS, html

BOX = '<form action="/search"><input name=q><button>Search</button></form>'
POST_BOX = '<form action="/search" method=post>{}<input name=q><button>Search</button></form>'
# The egrets' pages have no keyword: only a word learned from the others leads to them.
RECORDS = {f"Finch {n}": f"{BIRDS} Finch number{n}." for n in range(7)}
RECORDS |= {f"Heron {n}": f"{BIRDS} The heron wades with the egret. Heron number{n}." for n in range(4)}
RECORDS |= {f"Egret {n}": f"The egret wades in the marsh, and has white feathers. Egret number{n}." for n in range(2)}
RECORDS |= {f"Train {n}": f"{TRAINS} Train number{n}." for n in range(5)}


class Catalogue:
    """Records that only a search leads to, four to a page."""

    def __init__(self, serve, form=BOX, records=RECORDS, encoding="utf-8"):
        self.form, self.records, self.encoding, self.asked = form, list(records.items()), encoding, []
        self.web = serve({"/": lambda asked: self.page("Catalogue", '<a href="/about">About</a>')})
        self.web.fallback = self.answer

    def page(self, title, body):
        text = f"<title>{title}</title>{self.form}<main>{body}</main>"
        return Answer(text.encode(self.encoding), headers={"Content-Type": f"text/html; charset={self.encoding}"})

    def answer(self, asked):
        url = urlsplit(asked.path)
        if url.path.startswith("/record/"):
            title, text = self.records[int(url.path.rpartition("/")[2])]
            return self.page(title, f"<p>{text}</p>")
        if url.path != "/search":
            return Answer(status=404)
        sent = asked.body.decode() if asked.method == "POST" else url.query
        self.asked.append(values := dict(parse_qsl(sent, keep_blank_values=True, encoding=self.encoding)))
        return self.search(values, asked)

    def search(self, values, asked):
        word, page = values["q"], int(values.get("page", 1))
        found = [(at, title) for at, (title, text) in enumerate(self.records) if word.lower() in text.lower()]
        rows = "".join(f'<li><a href="/record/{at}">{title}</a>' for at, title in found[4 * page - 4 : 4 * page])
        pager = self.pager(word, page, -(-len(found) // 4))
        return self.page(f"Search: {word}", f"<ul>{rows}</ul>{pager}" if rows else "<p>No results.</p>")

    def pager(self, word, page, pages):
        query = urlencode({"q": word}, encoding=self.encoding)
        numbers = "".join(f'<a href="/search?{query}&amp;page={n}">{n}</a> ' for n in range(1, pages + 1) if n != page)
        return f'{numbers}<a href="/search?{query}&amp;sort=date">By date</a>'

    def words(self):
        return [values["q"] for values in self.asked if "page" not in values]

    def fetched(self):
        return {self.records[int(path[8:])][0] for path in self.web.paths() if path.startswith("/record/")}


@pytest.fixture
def forms(focused, address):
    return lambda: focused("forms", "--store", address, "--json").ok().rows()


@pytest.fixture
def exported(focused, address, tmp_path):
    def exported(*flags):
        focused("export", "--store", address, "--output", "pages.jsonl", *flags).ok()
        return (tmp_path / "pages.jsonl").read_text()

    return exported


def test_a_form_is_listed_and_left_alone_until_filling_is_turned_on(serve, crawl, forms, exported, focused, address):
    site = Catalogue(serve)
    crawl(site.web.url()).ok()
    (row,) = forms()
    assert (row["action"], row["page"], row["queries"]) == (site.web.url("/search"), site.web.url(), [])
    assert not site.asked

    crawl(site.web.url(), "--fill-forms").ok()
    assert site.words()[:3] == ["bird", "nest", "plumage"] and len(set(site.words())) == len(site.words())
    assert site.asked[:3] == [{"q": "bird"}, {"q": "bird", "page": "2"}, {"q": "bird", "page": "3"}]
    assert not any("sort" in values or values.get("page") == "1" for values in site.asked)
    assert site.fetched() >= {title for title in RECORDS if not title.startswith("Train")}
    first, second = forms()[0]["queries"][:2]
    assert (first["pages"], first["results"], first["new"], second["results"], second["new"]) == (3, 11, 11, 11, 0)
    assert "q=bird: 11 results, 11 new" in focused("forms", "--store", address, "--queries").ok().out
    assert "/record/" in (rows := exported()) and "/search" not in rows

    sent = len(site.asked)
    crawl(site.web.url(), "--fill-forms").ok()
    focused("refresh", "--store", address, "--all", "--delay", 0).ok()
    assert len(site.asked) == sent


def test_a_word_of_the_topic_is_asked_before_a_common_one_that_more_results_have(serve, crawl):
    records = {
        f"Entry {n}": f"The bird and its nest, including several years, number{n}. {'A heron.' * (n > 1)}"
        for n in range(12)
    }
    site = Catalogue(serve, records=records)
    crawl(site.web.url(), "--fill-forms", "--max-queries-per-form", 4).ok()
    assert site.words() == ["bird", "nest", "plumage", "heron"]


def test_the_budget_and_the_delay_hold_and_a_query_goes_on_in_the_next_run(serve, crawl, status):
    site = Catalogue(serve)
    crawl(site.web.url(), "--fill-forms", "--max-pages", 3, "--delay", 0.1).ok()
    assert status()["fetched"] == 3 and len(site.asked) == 2 and min(site.web.gaps()) >= 0.1
    crawl(site.web.url(), "--fill-forms", "--max-queries-per-form", 2).ok()
    assert [(each["q"], each.get("page")) for each in site.asked] == [
        (word, page) for word in ("bird", "nest") for page in (None, "2", "3")
    ]


def test_a_queued_query_is_not_sent_once_filling_is_off(serve, crawl):
    site = Catalogue(serve)
    crawl(site.web.url(), "--fill-forms", "--max-pages", 1).ok()
    crawl(site.web.url(), "--no-fill-forms").ok()
    assert not site.asked
    crawl(site.web.url(), "--fill-forms", "--max-queries-per-form", 1, "--max-pages-per-query", 1).ok()
    assert site.asked == [{"q": "bird"}]


@pytest.mark.parametrize("method", ["get", "post"])
def test_a_gbk_form_gets_gbk_and_its_pages_are_turned(serve, focused, address, method):
    class Chinese(Catalogue):
        def pager(self, word, page, pages):
            hidden = f"<input type=hidden name=q value={word}><input type=hidden name=page value={page + 1}>"
            form = f"<form action=/search method={method}>{hidden}<input type=submit value=下一页></form>"
            return form if page < pages else ""

    form = f"<form action=/search method={method}>关键词：<input name=q><input type=submit value=搜索></form>"
    site = Chinese(serve, form, {f"候鸟{n}": f"候鸟每年迁徙，这是第{n}种。" for n in range(6)}, "gbk")
    flags = ["--keywords", "bird,候鸟", "--seeds", site.web.url(), "--store", address, "--delay", 0]
    focused("crawl", *flags, "--fill-forms", "--max-queries-per-form", 1).ok()
    assert site.asked == [{"q": "候鸟"}, {"q": "候鸟", "page": "2"}] and len(site.fetched()) == 6
    first = next(asked for _, asked in site.web.log if asked.path.startswith("/search"))
    assert first.method == method.upper() and "q=%BA%F2%C4%F1" in first.path + first.body.decode()


def test_no_other_form_is_submitted(serve, crawl):
    elsewhere = serve()
    others = """<form action=/a method=post><input name=q><input type=password name=p><button>Search</button></form>
    <form action=/search/subscribe><input name=q placeholder=Search><button>Search</button></form>
    <form action=/b method=post>关键词<input name=keyword><input type=submit value=订阅></form>
    <form action=/c method=post><input name=qty><button>Add to cart</button></form>
    <form action=/d method=post><textarea name=t></textarea><button>发表评论</button></form>"""
    web = serve({"/": html("Birds", BIRDS) + others + BOX.replace("/search", elsewhere.url("/search"))})
    crawl(web.url(), "--fill-forms").ok()
    assert web.paths() == ["/"] and not elsewhere.log


def test_robots_rules_and_the_scope_hold(serve, crawl, forms):
    forbidden, blocked = Catalogue(serve), Catalogue(serve)
    forbidden.web.pages["/robots.txt"] = "User-agent: *\nDisallow: /search"
    crawl(f"{forbidden.web.url()},{blocked.web.url()}", "--fill-forms", "--blocked-urls", blocked.web.url("/s")).ok()
    assert not forbidden.asked and not blocked.asked
    assert {row["closed_because"] for row in forms()} == {"forbidden by robots.txt", "blocked URL"}


def test_errors_close_a_form(serve, focused, address, forms):
    site = Catalogue(serve)
    site.search = lambda values, asked: (
        Answer(status=500) if values["q"] == "aa" else site.page("Search", "<p>The query is too short.</p>")
    )
    flags = ["--keywords", "aa,bb,cc,dd,ee,ff", "--seeds", site.web.url(), "--store", address, "--delay", 0]
    focused("crawl", *flags, "--fill-forms").ok()
    assert site.words() == ["aa", "bb", "cc", "dd"]
    (row,) = forms()
    assert row["queries"][0]["reason"] == "HTTP 500" and "too short" in row["closed_because"]


def test_a_search_that_lives_in_a_session_survives_a_restart(serve, crawl):
    site, sessions = Catalogue(serve, POST_BOX.format("")), {}

    def home(asked):
        sessions[token := f"t{len(sessions)}"] = None
        form = POST_BOX.format(f"<input type=hidden name=csrf value={token}>")
        return Answer(f"<title>Catalogue</title>{form}", headers={"Set-Cookie": f"s={token}"})

    def search(values, asked):
        if asked.headers.get("cookie") != f"s={values['csrf']}":
            return Answer(status=403)
        sessions[values["csrf"]] = values["q"]
        return Answer(status=303, headers={"Location": "/results"})

    def results(asked):
        return Catalogue.search(site, {"q": sessions[asked.headers["cookie"][2:]]}, asked)

    site.search, site.pager = search, lambda *_: ""
    site.web.pages |= {"/": home, "/results": results}
    flags = ["--fill-forms", "--keywords", "heron", "--max-queries-per-form", 5]
    crawl(site.web.url(), *flags, "--max-pages", 1).ok()
    crawl(site.web.url(), *flags).ok()
    assert site.words() == ["bird", "bird", "nest", "plumage", "heron"]
    assert site.fetched() == {f"{name} {n}" for name in ("Finch", "Heron") for n in range(4)}


def test_the_topic_file_gives_values_and_a_table_of_records_is_kept(serve, focused, address, tmp_path, exported):
    form = """<h2>Search the ringing records</h2><form action=/search>
    <label>Country of origin <select name=c><option value="">Any<option value=1>China (12)<option value=2>Peru</select>
    </label><label>Year <input name=y></label><button>Search</button></form>"""
    site = Catalogue(serve, form)
    site.search = lambda values, asked: site.page(f"Records of {values['y']}", f"<p>{BIRDS} {values['y']}</p>")
    (tmp_path / "birds.toml").write_text(
        f"keywords = ['bird']\nseeds = ['{site.web.url()}']\nfill_forms = true\n"
        "[form_values]\nCountries = ['china', 'Japan']\n'year, 年份' = [2001, 2002]"
    )
    focused("crawl", "birds.toml", "--store", address, "--delay", 0).ok()
    assert site.asked == [{"c": "1", "y": "2001"}, {"c": "1", "y": "2002"}]
    assert "Records of 2002" in exported("--all")
