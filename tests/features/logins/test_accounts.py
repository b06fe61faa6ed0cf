"""An account only reads, and what it opens stays private."""

import json
import shutil
from base64 import b64encode

import pytest
from scrapy import FormRequest, Request
from sqlalchemy import select, update

from focused.demo.server import Answer
from focused.records.packing import pack_body
from focused.spiders import FocusedSpider
from focused.store import Store, schema
from tests.engines import BIRD_WORDS, SearXNGServer, article, bird, train
from tests.harness import html

TOKEN = "tok-51f0c7d2a9b84e63"
ENV = {"FOCUSED_LOGIN_TOKEN": TOKEN}
XML = {"Content-Type": "application/xml"}


def login(web):
    return "--logins", json.dumps({"site": web.origin, "headers": {"Cookie": "sid=$FOCUSED_LOGIN_TOKEN"}})


def is_signed(asked):
    return TOKEN in repr(asked.headers)


def signed(web):
    return {asked.path for _, asked in web.log if is_signed(asked)} - {"/robots.txt"}


def members(page):
    return lambda asked: page if is_signed(asked) else Answer("", 302, {"Location": "/login"})


def moved(to):
    return Answer("", 302, {"Location": to})


@pytest.fixture
def titles(address):
    def titles():
        with Store.open(address) as store, store.read() as db:
            return set(db.connection.scalars(select(schema.pages.c.title)))

    return titles


@pytest.fixture
def stored(address):
    def stored():
        with Store.open(address) as store, store.read() as db:
            tables = schema.metadata.sorted_tables
            return repr([tuple(row) for table in tables for row in db.connection.execute(select(table))])

    return stored


ACTIONS = """<a href="/posts/7/delete">x</a> <a href="/unsubscribe?list=2">x</a> <a href="/p?id=1">删除</a>
<a href="/p/2" data-method="post">x</a> <a href="/p/3" data-confirm="Sure?">x</a> <a href="/p?_wpnonce=9f">x</a>"""


def test_actions_are_left_alone_and_articles_about_them_are_not(serve, crawl, titles, focused, address):
    articles = ["/wiki/Delete_key", "/docs/sql-delete.html", "/blog/how-to-delete-your-account"]
    web = serve({path: members(bird(path)) for path in articles})
    web.pages["/"] = bird("home", *articles, "/sql/delete", "/account/close", "/a", "/b") + ACTIONS
    web.pages |= {"/sql/delete": bird("public"), "/account/close": members("Closed"), "/a": moved("/posts/8/remove")}
    web.pages["/b"] = '<meta http-equiv="refresh" content="0; url=/posts/9/remove">'
    assert "expired" not in crawl(web.url(), *login(web), env=ENV).ok().err
    focused("refresh", "--store", address, "--all", "--delay", 0, env=ENV).ok()
    assert signed(web) == {"/", "/a", "/b", *articles}
    assert set(web.paths()) - signed(web) == {"/sql/delete", "/account/close"}
    assert titles() == {f"Bird {name}" for name in ["home", "public", *articles]}


def test_another_site_cannot_use_the_account(serve, crawl, titles):
    web, other = serve(), serve()
    web.fallback = members("Done")
    web.pages["/"] = members(bird("home", other.url("/back"), "/inner"))
    web.pages["/inner"] = members(bird("inner", "/later", "/teaser"))
    web.pages["/later"] = members(bird("later"))
    web.pages["/teaser"] = lambda asked: bird("whole" if is_signed(asked) else "teaser")
    web.pages |= {"/go?to=5": moved("/5"), "/out?to=6": html("Leaving", "", "/6"), "/open": bird("open")}
    paths = ["/1", "/go?to=5", "/out?to=6", "/open", "/later", "/teaser"]
    other.pages |= {"/": bird("other", "/2", *map(web.url, paths)), "/2": moved(web.url("/2"))}
    other.pages |= {"/back": moved(web.url("/3")), "/robots.txt": f"Sitemap: {other.url('/map')}"}
    other.pages["/robots.txt"] += f"\nSitemap: {web.url('/8')}"
    other.pages["/map"] = Answer(f"<urlset><url><loc>{web.url('/4')}</loc></url></urlset>", headers=XML)
    third = serve({"/robots.txt": moved(web.url("/7")), "/": bird("third")})
    crawl(f"{other.url()},{third.url()}", *login(web), "--strategy", "breadth-first", env=ENV).ok()
    assert signed(web) == {"/", "/inner", "/later", "/teaser"}
    assert {f"/{number}" for number in range(1, 9)} <= set(web.paths())
    assert {"Bird open", "Bird later", "Bird whole"} <= titles()


def test_links_that_were_queued_before_the_login(serve, crawl):
    web = serve({"/start": bird("start", "/a") + ACTIONS, "/a": members(bird("a"))})
    crawl(web.url("/start"), "--max-pages", 1).ok()
    crawl(web.url("/start"), *login(web), env=ENV).ok()
    assert web.paths() == ["/start", "/a"] and signed(web) == {"/a"}


@pytest.mark.skipif(shutil.which("chromium") is None, reason="there is no Chromium on the PATH")
def test_a_pages_scripts_only_read(serve, crawl, titles):
    code = """const post = (url, body) => fetch(url, {method: 'POST', body}).catch(() => 0);
        post('/api/7/delete'); post('/graphql', 'mutation { x }'); post('/api/comments', 'hi');
        post('/api/list').then(r => r.text()).then(t => { document.title = t; root.innerHTML = t })"""
    web = serve({"/": f'<div id="root"></div><script>{code}</script>', "/api/list": members("Herons")})
    crawl(web.url(), *login(web), "--render", env=ENV).ok()
    assert signed(web) == {"/", "/api/list"} and titles() == {"Herons"}


def test_no_word_of_members_pages_goes_to_an_engine_or_another_sites_form(serve, focused, address):
    def club_page(number):
        return members(article(f"Bird {number}", ["zanzibar", "quokka", "bird"], *(f"/{n}" for n in range(6))))

    form = '<form action="/search" role="search"><input type="search" name="q"><button>Search</button></form>'
    web = serve({f"/{number}": club_page(number) for number in range(6)})
    other = serve({f"/b{n}": bird(n) for n in range(4)} | {f"/t{n}": train(n) for n in range(6)})
    other.pages["/"] = bird("other", *other.pages) + form
    engine = SearXNGServer(serve())
    flags = ["--keywords", "bird", "--engines", engine.configured, "--store", address, "--delay", 0, "--fill-forms"]
    flags += ["--seeds", f"{web.url('/0')},{other.url()}", "--max-engine-requests", 8]
    focused("crawl", *flags, *login(web), "--examples", web.url("/1"), env=ENV).ok()
    focused("crawl", *flags, "--name", "second").ok()
    sent = " ".join(engine.queries() + other.paths())
    assert len(signed(web)) == 6 and "/search?q=" in sent and "zanzibar" not in sent and "quokka" not in sent
    assert set(BIRD_WORDS) & set(" ".join(engine.queries()).split())


class KeyedSpider(FocusedSpider):
    """Its first request has one token, and its callback gives another."""

    name = "keyed"

    async def start(self):
        yield Request(self.settings["HOME"], headers={"Authorization": f"Bearer {TOKEN}"})

    def parse(self, response):
        yield from response.follow_all(css="a", callback=self.item, headers={"X-Api-Key": f"{TOKEN}-2"})
        yield response.follow("/same", self.item, headers={"Authorization": f"Bearer {TOKEN}"})
        yield response.follow("/cookie", self.item, cookies={"sid": TOKEN}, cb_kwargs={"password": TOKEN})
        yield FormRequest(response.urljoin("/in"), self.item, formdata={"password": TOKEN})
        yield Request(response.url.replace("//", f"//ann:{TOKEN}@") + "basic", self.item)

    def item(self, response, password=TOKEN):
        assert password == TOKEN


BASIC = b64encode(f"ann:{TOKEN}".encode()).decode()


@pytest.fixture
def keyed(serve, focused, address):
    other = serve({"/": bird("elsewhere")})
    web = serve({path: members(bird(path)) for path in ("/a", "/b", "/same", "/cookie")})
    web.pages |= {"/": members(bird("home", "/a", "/old", "/away") + ACTIONS), "/old": members(moved("/b"))}
    web.pages["/away"] = moved(other.url())
    web.pages["/in"] = lambda asked: bird("/in") if TOKEN.encode() in asked.body else Answer(status=401)
    web.pages["/basic"] = lambda asked: bird("/basic") if BASIC in repr(asked.headers) else Answer(status=401)

    def run(*flags):
        spider = ["--spider", f"{__name__}.KeyedSpider", "--set", f"HOME={web.url()}", "--set", "LOG_LEVEL=DEBUG"]
        return focused("crawl", *spider, "--store", address, "--delay", 0, *flags).ok().err

    yield web, run
    assert not any(asked.headers.keys() & {"x-api-key", "authorization"} for _, asked in other.log)
    assert not any("delete" in path or path.startswith("/p") for path in web.paths())


ALL_KEYED = {f"Bird {name}" for name in ("home", "elsewhere", "/a", "/b", "/same", "/cookie", "/in", "/basic")}


@pytest.mark.parametrize("first_run", [1, 100])
def test_a_spiders_credentials_work_and_are_not_stored(first_run, keyed, titles, stored):
    web, run = keyed
    seen = run("--max-pages", first_run) + stored() + run() + stored()
    assert titles() == ALL_KEYED and web.paths().count("/") == (2 if first_run == 1 else 1)
    assert not any(secret in seen for secret in (TOKEN, BASIC, b64encode(f"password={TOKEN}".encode()).decode()))


def test_the_migration_takes_credentials_out(keyed, titles, stored, address):
    web, run = keyed
    run("--max-pages", 1)
    old = json.dumps({"callback": "item", "headers": {"Authorization": [f"Bearer {TOKEN}"]}, "cookies": {"sid": TOKEN}})
    with Store.open(address) as store, store.write() as db:
        db.connection.execute(update(schema.queue).where(schema.queue.c.url == web.url("/same")).values(request=old))
        db.connection.execute(update(schema.meta).where(schema.meta.c.name == "schema").values(value="1"))
        home = {"url": web.url(), "title": "Bird home", "text": "", "links": []}
        db.connection.execute(update(schema.versions).values(page=pack_body(json.dumps(home).encode())))
        db.connection.execute(update(schema.features).values(terms=bytes(4)))
        db.connection.exec_driver_sql("DROP INDEX evidence_first")
        db.connection.exec_driver_sql("CREATE INDEX evidence_best ON evidence (host)")
        db.connection.exec_driver_sql("ALTER TABLE evidence RENAME COLUMN bonus TO bias")
        db.connection.exec_driver_sql("ALTER TABLE hosts RENAME COLUMN backoff_until TO rest_until")
        db.connection.exec_driver_sql("ALTER TABLE hosts ADD mark BIGINT")
        db.connection.exec_driver_sql("CREATE INDEX ix_hosts_mark ON hosts (mark)")
        db.connection.exec_driver_sql("ALTER TABLE workers ADD seen BIGINT")
    assert TOKEN not in stored()
    run()
    assert titles() == ALL_KEYED


def test_searxngs_limiter_is_named_and_not_asked_again(serve, focused):
    engine = SearXNGServer(serve())
    engine.failures = [Answer("Too Many Requests", 429)] * 9
    focused("crawl", "--keywords", "bird", "--delay", 0, "--engines", engine.configured).refused("limiter", "pass_ip")
    assert len(engine.queries()) == len(set(engine.queries()))
