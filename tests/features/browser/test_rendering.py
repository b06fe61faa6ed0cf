import json
import shutil
import socket

import pytest

from focused.demo.server import Answer
from tests.harness import BIRDS, html

pytestmark = [
    pytest.mark.one_database,
    pytest.mark.skipif(shutil.which("chromium") is None, reason="there is no Chromium on the PATH"),
]

JSON = {"Content-Type": "application/json"}
CODE = {"Content-Type": "text/javascript"}
FILL = "fetch('/data').then(r => r.text()).then(t => { root.innerHTML = t })"


def shell(code="", head=""):
    return f'<title>Birds</title>{head}<div id="root"></div><script>{code}</script>'


def test_a_shop_whose_prices_arrive_by_script(serve, focused, address):
    prices = {"/kettle": "40.00", "/teapot": "25.00"}
    code = """fetch('/api' + location.pathname).then(r => r.json()).then(g => { document.title = g.name;
        root.innerHTML = `<h1>${g.name}</h1><p class=price>$${g.price}</p><button>Add to cart</button>` })"""
    page = '<link rel=stylesheet href=/a.css><img src=/a.png><div id=root></div><script src="/app.js"></script>'
    web = serve({"/": html("Shop", "Kettles and more", *prices), "/app.js": Answer(code, headers=CODE)})
    for path in prices:
        web.pages[path] = Answer(page, headers={"ETag": '"shell"'})
        web.pages[f"/api{path}"] = lambda asked, path=path: Answer(
            json.dumps({"name": f"Copper {path[1:]}", "price": prices[path]}), headers=JSON
        )
    flags = ["--store", address, "--delay", 0.2]

    def offers():
        return {row["name"]: row["price"] for row in focused("deals", "--store", address, "--json").ok().rows()}

    focused("crawl", "--spider", "deals", "--keywords", "copper", "--seeds", web.url(), "--render", *flags).ok()
    assert offers() == {"Copper kettle": "40.00", "Copper teapot": "25.00"}
    assert sorted(web.paths()) == sorted(web.pages) and min(web.gaps()) >= 0.2
    prices["/kettle"] = "30.00"
    focused("refresh", "--all", *flags).ok()
    assert offers()["Copper kettle"] == "30.00"
    assert not any("if-none-match" in asked.headers for _, asked in web.log)


def test_shells_are_counted_and_rendered_once_that_is_asked_for(serve, crawl, status, focused, address):
    text = f'<p>{BIRDS}</p><a href="/nest">nest</a>'
    web = serve({"/": Answer(shell(FILL), headers={"ETag": '"1"'}), "/data": text, "/nest": html("Nest", BIRDS)})
    assert "--render: 1." in crawl(web.url()).ok().err
    assert status()["shells"] == 1 and web.paths() == ["/"]
    crawl(web.url(), "--render").ok()
    assert (status()["shells"], status()["relevant"]) == (0, 2)
    assert web.paths() == ["/", "/", "/data", "/nest"]


def test_a_pattern_has_a_full_page_rendered_and_a_script_may_redirect(serve, crawl, focused, address, tmp_path):
    def full(word):
        return html("Birds", BIRDS * 20, "/b", "/away") + f"<script>document.title = '{word}'</script>"

    web = serve({"/a": full("Ran"), "/b": full("Wrong") + "<p>Another heron.", "/c": html("Moved", "A nest.")})
    web.pages["/away"] = shell("location.href = '/c'")
    crawl(web.url("/a"), "--render-urls", "/a").ok()
    focused("export", "--store", address, "--all", "--output", "pages.jsonl").ok()
    rows = map(json.loads, (tmp_path / "pages.jsonl").read_text().splitlines())
    titles = {row["url"].removeprefix(web.origin): row["title"] for row in rows}
    assert titles["/a"] == "Ran" and titles["/c"] == "Moved" and "Wrong" not in titles.values()


def test_the_browser_reaches_nothing_that_the_guard_or_robots_txt_forbid(serve, crawl, status, tmp_path):
    inner, web = serve(), serve({"/robots.txt": "User-agent: *\nDisallow: /private", "/data": f"<p>{BIRDS}"})
    with socket.socket(type=socket.SOCK_DGRAM) as datagrams:
        datagrams.bind(("127.0.0.1", 0))
        datagrams.setblocking(False)
        url, named = inner.url(), inner.url().replace("127.0.0.1", "inner.test")
        stun = f"stun:127.0.0.1:{datagrams.getsockname()[1]}"
        tries = [
            *(f"fetch('{each}')" for each in (url, named, "/go", "/private")),
            f"new WebSocket('{url.replace('http', 'ws')}')",
            f"new EventSource('{url}')",
            f"navigator.sendBeacon('{url}')",
            f"window.open('{url}')",
            f"new Worker(URL.createObjectURL(new Blob([`fetch('{url}')`])))",
            f"const c = new RTCPeerConnection({{iceServers: [{{urls: '{stun}'}}]}});"
            "c.createDataChannel('a'); c.setLocalDescription()",
        ]
        head = f'<link rel=prefetch href="{url}"><script src="{url}"></script><iframe src="{url}"></iframe>'
        web.pages["/"] = shell("".join(f"try {{ {each} }} catch {{}};" for each in tries) + FILL, head)
        web.pages["/go"] = Answer(status=302, headers={"Location": url})
        resolver = "FOCUSED_DNS_RESOLVER=tests.scrapy_ext.resolver.EveryNameIsLoopback"
        seed = web.url().replace("127.0.0.1", "seed.test")
        done = crawl(seed, "--render", "--set", resolver, env={"LOOKUPS": str(tmp_path / "lookups")}).ok()
        with pytest.raises(BlockingIOError):
            datagrams.recv(1)
    assert inner.log == [] and sorted(web.paths()) == ["/", "/data", "/go"]
    assert status()["relevant"] == 1 and "forbidden by robots.txt" in done.err


def test_a_revisit_without_its_data_leaves_the_stored_page(serve, crawl, focused, address, tmp_path):
    code = "fetch('/data').then(r => r.text()).then(t => { document.title = t })"
    web = serve({"/": html("Birds", BIRDS * 20) + f"<script>{code}</script>", "/data": "The bittern booms"})
    crawl(web.url(), "--render-urls", "/").ok()
    web.pages["/data"] = Answer(status=500)
    focused("refresh", "--store", address, "--all", "--delay", 0).ok()
    focused("export", "--store", address, "--all", "--output", "pages.jsonl").ok()
    assert web.paths().count("/data") > 1 and "bittern booms" in (tmp_path / "pages.jsonl").read_text()


def test_a_script_that_never_ends_costs_one_page(serve, crawl, status):
    web = serve({"/": html("Birds", BIRDS, "/loop"), "/loop": shell("while (true);")})
    crawl(web.url(), "--render", "--set", "DOWNLOAD_TIMEOUT=2").ok()
    assert status()["failures"] == {"rendering timed out": 1}


def test_inspect_renders(serve, focused):
    web = serve({"/": shell(FILL), "/data": "<p>候鸟每年迁徙。</p>"})
    assert focused("inspect", web.url(), "--render", "--json").ok().rows()[0]["text"] == "候鸟每年迁徙。"


def test_a_missing_browser_is_named_before_anything_is_fetched(serve, crawl):
    web = serve()
    crawl(web.url(), "--render", env={"FOCUSED_BROWSER": "no-such-browser"}).refused("no-such-browser")
    assert not web.log
