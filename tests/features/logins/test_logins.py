import gzip
import json
from base64 import b64encode
from urllib.parse import parse_qsl, quote

import pytest
from scrapy import Request
from sqlalchemy import select

from focused.demo.server import Answer
from focused.spiders import FocusedSpider
from focused.store import Store
from focused.store.schema import queue
from tests.harness import BIRDS, Web, html
from tests.scrapy_ext.ftp_server import FtpSite

pytestmark = pytest.mark.one_database

PASSWORD, TOKEN = "correct horse&密码", "tok-51f0c7d2a9b84e63"
ENV = {"FOCUSED_LOGIN_PASSWORD": PASSWORD, "FOCUSED_LOGIN_TOKEN": TOKEN}
ACCOUNT = {"user": "ann", "password": "$FOCUSED_LOGIN_PASSWORD"}
LOGIN_PAGE = """<meta charset="gbk"><title>会员登录</title><form action="/search"><input name="q"></form>
<form method="post" action="{}"><input type="hidden" name="csrf" value="c1">
用户名 <input name="u"> 密码 <input type="password" name="p"><button name="go" value="1">登录</button></form>"""


class Club(Web):
    """Its pages are for members. It repeats the session in them, as careless sites do."""

    def __init__(self):
        super().__init__()
        self.sessions, self.logins, self.action = set(), 0, "/login"
        self.wall = Answer("", 302, {"Location": "/login?next=x"})
        self.pages |= {"/login": self._log_in, "/login?next=x": self._log_in}

    def new_session(self):
        self.logins += 1
        self.sessions.add(session := f"5e55104a7c3b9d1f{self.logins}")
        return session

    def add(self, path, *links, ends_session=False):
        def page(asked):
            session = asked.headers.get("cookie", "").removeprefix("sid=")
            if session not in self.sessions:
                return self.wall
            if ends_session:
                self.sessions.clear()
            body = gzip.compress(html(f"Page {path}", f"{BIRDS} {path} {session}", *links).encode())
            return Answer(body, headers={"Content-Encoding": "gzip", "Set-Cookie": f"sid={session}; Path=/"})

        self.pages[path] = page

    def form(self):
        return Answer(LOGIN_PAGE.format(self.action).encode("gbk"), headers={"Content-Type": "text/html"})

    def _log_in(self, asked):
        if dict(parse_qsl(asked.body.decode(), encoding="gbk")) != {"csrf": "c1", "u": "ann", "p": PASSWORD, "go": "1"}:
            return self.form()
        return Answer("", 303, {"Location": "/", "Set-Cookie": f"sid={self.new_session()}; Path=/; HttpOnly"})


@pytest.fixture
def club():
    yield (club := Club())
    club.site.close()


@pytest.fixture
def titles(store):
    def titles():
        with store.read() as db:
            return {page.title for page in db.pages.get_many(db.connection.scalars(select(queue.c.key))).values()}

    return titles


@pytest.fixture
def everything_kept(focused, address, tmp_path):
    def everything_kept():
        focused("export", "--store", address, "--all", "--output", "all.warc").ok()
        with Store.open(address) as store, store.read() as db:
            rows = [row for table in queue.metadata.sorted_tables for row in db.connection.execute(select(table))]
        return (tmp_path / "all.warc").read_text() + repr([tuple(row) for row in rows])

    return everything_kept


def logins(site, **fields):
    return "--logins", json.dumps({"site": site.origin} | fields)


def test_a_form_login_is_renewed_and_leaves_no_secret(club, serve, crawl, status, titles, everything_kept):
    other = serve({"/": html("Other"), "/moved": html("Moved")})
    ways_out = [("/bye", "安全退出"), ("/m.php?action=logout", "x"), ("/end", "Sign out"), "/leave"]
    club.add("/", "/a", "/login", "/away", other.url(), *ways_out)
    club.add("/a", "/b", ends_session=True)
    club.add("/b")
    club.pages["/away"] = Answer("", 307, {"Location": other.url("/moved")})
    club.pages["/leave"] = Answer("", 302, {"Location": "/logout"})
    debug = ("--set", "LOG_LEVEL=DEBUG", "--set", "COOKIES_DEBUG=1", "--delay", 0.05)
    log = crawl(club.url(), *logins(club, form=club.url("/login"), **ACCOUNT), *debug, env=ENV).ok().err
    assert titles() == {"Page /", "Page /a", "Page /b", "Other", "Moved"} and club.logins == 2
    assert not {"/bye", "/m.php?action=logout", "/end", "/logout"} & set(club.paths())
    assert status()["links_not_queued"] == {"log-out link": 3} and min(club.gaps()) >= 0.05
    assert not any("cookie" in asked.headers for _, asked in other.log)
    kept = everything_kept()
    assert "DEBUG" in log and "/b redacted" in kept
    assert not any(secret in kept + log for secret in ("horse", "5e55104a7c3b9d1f"))


@pytest.mark.parametrize("wall", ["redirect", "form"])
def test_pages_wait_for_a_cookie_file_that_has_expired(wall, club, tmp_path, focused, address, status, titles):
    def save_cookies():
        cookie = {"domain": "127.0.0.1", "name": "sid", "value": club.new_session(), "hostOnly": True}
        (tmp_path / "topic/cookies.json").write_text(json.dumps([cookie]))

    paths = [f"/{number}" for number in range(8)]
    club.add("/", *paths, ends_session=True)
    for path in paths:
        club.add(path)
    club.wall = club.form() if wall == "form" else club.wall
    (tmp_path / "topic").mkdir()
    (tmp_path / "topic/birds.toml").write_text(
        f'keywords = ["bird"]\nseeds = ["{club.url()}"]\n[[logins]]\nsite = "{club.origin}"\ncookies = "cookies.json"'
    )
    save_cookies()
    assert "has expired" in focused("crawl", "topic/birds.toml", "--store", address, "--delay", 0).ok().err
    assert titles() == {"Page /"} and len(club.paths()) == 1 + 5
    assert "has expired or failed. Pages that wait for it: 8." in focused("status", "--store", address).ok().out

    save_cookies()
    focused("crawl", "--store", address, "--delay", 0).ok()
    assert len(titles()) == 9 and status()["awaiting_login"] == {}

    club.sessions.clear()
    focused("refresh", "--store", address, "--all", "--delay", 0).ok()
    found = status()
    assert (len(titles()), found["gone"], list(found["awaiting_login"].values())) == (9, 0, [9])
    save_cookies()
    club.add("/", *paths)
    focused("refresh", "--store", address, "--delay", 0).ok()
    assert status()["awaiting_login"] == {}


def test_a_cookie_file_may_be_saved_again_during_the_crawl(club, tmp_path, crawl, titles):
    def renew(asked):
        club.sessions.clear()
        (tmp_path / "cookies.txt").write_text(f"sid={club.new_session()}")
        return html("Start", BIRDS, "/a")

    club.pages["/"] = renew
    club.add("/a")
    (tmp_path / "cookies.txt").write_text("sid=old")
    crawl(club.url(), *logins(club, cookies="cookies.txt")).ok()
    assert titles() == {"Start", "Page /a"}


def test_headers_and_passwords_go_to_their_own_site_alone(serve, tmp_path, crawl, titles, everything_kept):
    basic = b64encode(f"ann:{PASSWORD}".encode()).decode()

    def guarded(header, value, answer):
        return lambda asked: answer if asked.headers.get(header) == value else Answer("No", 401)

    other = serve({"/1": html("One"), "/2?key=redacted": html("Two")})
    first = serve(
        {"/": guarded("authorization", f"Basic {basic}", html("Basic", f"{BIRDS} {basic}", "/away", "/shut"))}
    )
    first.pages["/away"] = Answer("", 302, {"Location": other.url("/1")})
    first.pages["/robots.txt"] = guarded("authorization", f"Basic {basic}", "User-agent: *\nDisallow: /shut")
    second = serve({"/": guarded("x-key", TOKEN, html("Keyed", BIRDS, "/away", f"/x?key={quote(TOKEN)}"))})
    second.pages["/away"] = Answer("", 308, {"Location": other.url(f"/2?key={TOKEN}")})
    with FtpSite(tmp_path / "ftp", {"a.html": html("By FTP")}, account=("ann", PASSWORD)) as ftp:
        given = [*logins(first, **ACCOUNT), *logins(second, headers={"X-Key": "$FOCUSED_LOGIN_TOKEN"})]
        given += [*logins(ftp, **ACCOUNT), "--set", "LOG_LEVEL=DEBUG"]
        seeds = ",".join([first.url(), second.url(), ftp.url("/a.html")])
        wrong = crawl(seeds, *given, env=ENV | {"FOCUSED_LOGIN_PASSWORD": "wrong horse"}).ok().err
        assert wrong.count("was not accepted") == 2 and titles() == {"Keyed", "Two"}
        log = crawl(seeds, *given, env=ENV).ok().err
    assert titles() == {"Basic", "Keyed", "By FTP", "One", "Two"} and "/shut" not in first.paths()
    seen = everything_kept() + wrong + log + repr(other.log)
    assert not any(secret in seen for secret in ("horse", basic, TOKEN))


def test_a_form_that_fails_is_sent_once_and_never_elsewhere(club, serve, crawl, titles):
    other = serve()
    club.add("/", "/a")
    club.add("/a")
    given = logins(club, form=club.url("/login"), **ACCOUNT)
    crawl(club.url(), *given).refused("needs the environment variable FOCUSED_LOGIN_PASSWORD")
    failed = crawl(f"{club.url()},{club.url('/a')}", *given, env={"FOCUSED_LOGIN_PASSWORD": "wrong"})
    assert failed.status and "was not accepted" in failed.err
    assert [asked.method for _, asked in club.log].count("POST") == 1

    club.action = other.url("/login")
    assert f"would send the password to {other.origin}" in crawl(club.url(), *given, env=ENV).err
    club.action, club.pages["/pass"] = "/pass", Answer("", 307, {"Location": other.url("/login")})
    assert crawl(club.url(), *given, env=ENV).status
    assert not other.log and not titles()


def test_pages_that_were_refused_before_there_was_a_login_are_fetched(club, crawl, titles):
    club.pages["/"] = html("Start", BIRDS, "/a")
    club.add("/a")
    crawl(club.url()).ok()
    crawl(club.url(), *logins(club, form=club.url("/login"), **ACCOUNT), env=ENV).ok()
    assert "Page /a" in titles()


class SideSpider(FocusedSpider):
    name = "side"

    async def parse(self, response):
        for path in ("/data", "/away"):
            answer = await self.crawler.engine.download_async(Request(response.urljoin(path)))
            print(answer.status, answer.text, answer.request.headers, response.request.headers)


def test_a_request_beside_the_queue_has_the_login_and_does_not_show_it(serve, crawl):
    other = serve({"/": "Elsewhere"})
    web = serve({"/": html("Start"), "/data": lambda asked: f"Key {asked.headers.get('x-key')}"})
    web.pages["/away"] = Answer("", 302, {"Location": other.url()})
    given = logins(web, headers={"X-Key": "$FOCUSED_LOGIN_TOKEN"})
    out = crawl(web.url(), *given, "--spider", f"{__name__}.SideSpider", env=ENV | {"PYTHONUNBUFFERED": "1"}).ok().out
    assert "200 Key redacted" in out and "200 Elsewhere" in out and TOKEN not in out + repr(other.log)


def test_a_form_on_another_origin_and_a_phrase_for_strangers(club, serve, crawl, titles, status):
    def page(asked):
        return html("Whole", BIRDS, "/dear") if "sid=5e55" in asked.headers.get("cookie", "") else teaser

    teaser = html("Teaser", f"{BIRDS * 9} <b>Subscribe</b> to read on")
    web = serve({"/": page, "/dear": teaser})
    club.add("/")
    given = logins(web, form=club.url("/login"), logged_out_text="subscribe to read on", **ACCOUNT)
    crawl(web.url(), *given, env=ENV).ok()
    assert titles() == {"Whole"} and status()["failures"] == {"login expired": 1} and club.logins == 2
