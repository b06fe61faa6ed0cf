import json
import re
import shutil
import signal
from functools import partial
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from playwright.sync_api import expect, sync_playwright

from focused.dashboard.languages import translate
from focused.store import Store
from tests.harness import BIRDS, TRAINS, Offline, html, wait_until

HOSTILE = '<img src=x onerror="window.hacked=1"></title><script>window.hacked=1</script>{{7*7}}\''


class Dashboard:
    """`focused serve` on a free port."""

    def __init__(self, command):
        self.command = command
        wait_until(lambda: "Ctrl-C" in command._read("err") or not command.process.is_alive())
        self.printed = re.search(r"http://\S+", command._read("out"))[0]
        self.origin = self.printed.partition("/?")[0].rstrip("/")

    def ask(self, path, body=None, **headers):
        """The response, whatever its status."""
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        headers = {"content-type": "application/json"} | {k.replace("_", "-"): v for k, v in headers.items()}
        try:
            return build_opener(ProxyHandler({})).open(Request(self.origin + quote(path, "/?=&%"), data, headers))
        except HTTPError as error:
            return error

    def api(self, path, body=None, status=200):
        response = self.ask(f"/api/crawls{path}", body)
        answer = json.load(response)
        assert response.status == status, answer
        return answer

    def close(self):
        if self.command.process.is_alive():
            self.command.signal(signal.SIGINT)
        return self.command.wait()


@pytest.fixture
def dashboard(start):
    """dashboard(*flags) serves the test's crawls/ folder."""
    started = []

    def serve(*flags):
        started.append(Dashboard(start("focused", "serve", "--port", 0, *flags)))
        return started[-1]

    yield serve
    for each in started:
        assert "Traceback" not in each.close().err


@pytest.fixture
def hostile():
    return HOSTILE


@pytest.fixture
def birds(tmp_path):
    """A stopped crawl, crawls/birds, with a link still queued. One page is as hostile as it can be."""
    text = HOSTILE.replace("<", "&lt;")
    odd = "http://a.test/odd?q='onmouseover=window.hacked=1//%22%3E%3Cimg%20src=x%3E"
    pages = {
        "http://a.test/": html("Heron", BIRDS, (odd, text), "http://b.test/train", "http://a.test/missing"),
        odd.replace("'", "%27"): html(text, f"{text} A bird has a nest and plumage.", ("http://a.test/egret", text)),
        "http://a.test/egret": html("Egret", "An egret is a white bird. Its plumage and nest are well known."),
        "http://b.test/train": html("Train", TRAINS, ("http://b.test/later", text)),
    }
    with Store.open(tmp_path / "crawls" / "birds", create=True) as store:
        topic = {"name": "birds", "keywords": "bird,nest,plumage", "classifier": "vector-space"}
        Offline(pages, store, now=1.7e9, seeds="http://a.test/", strategy="breadth-first", max_pages=4, **topic).run()
    return tmp_path / "crawls" / "birds"


@pytest.fixture
def endless(serve):
    """A site about birds that never runs out of links."""
    web = serve()

    def page(asked):
        number = len(web.log)
        words = " ".join(f"w{number}x{n}" for n in range(30))
        return html(f"Bird {number}", f"{BIRDS} {words}", *((f"/{number:x}-{side}", "bird nest") for side in "ab"))

    web.fallback = page
    return web


CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync"

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("there is no Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE.split())


@pytest.fixture
def page(browser):
    context, errors = browser.new_context(locale="en-GB", timezone_id="Asia/Shanghai"), []
    context.set_default_timeout(60_000)
    context.on("weberror", lambda error: errors.append(error.error))
    yield context.new_page()
    context.close()
    assert not errors


@pytest.fixture(params=["en", "zh"])
def say(request, page):
    """English on a desk, and Chinese on a phone. say(text) is the text in that language."""
    page.context.add_cookies([{"name": "focused-language", "value": request.param, "url": "http://127.0.0.1"}])
    if request.param == "zh":
        page.set_viewport_size({"width": 360, "height": 700})
    return partial(translate, request.param)
