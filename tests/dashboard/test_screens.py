"""What the screens show, in a real Chromium."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from focused.store import Store
from tests.features.deals.stock import fill, put
from tests.harness import BIRDS, TRAINS, Offline, html

MANUAL = f"""<title>Counting birds</title><article><h1>Counting birds</h1><p>{BIRDS}</p><h2>Method</h2>
<ol start="3"><li>Find a <a href="/x">nest</a><ul><li>Wait</li></ul></li><li>Count</li></ol>
<pre><code class="language-python">if nest:\n    count(&lt;b&gt;)</code></pre>
<table><tr><th>Bird</th><th>Eggs</th></tr><tr><td><em>Heron</em></td><td>4</td></tr></table>
<p>The share of nests is <math alttext="\\frac{{a}}{{b}}"><mi>x</mi></math> in every year that was counted.</p>
<figure><img src="http://c.test/a.png" alt="A heron" width="400"><figcaption>At dawn</figcaption></figure>
<p>Report each bird by DAY.</p></article>"""


@pytest.fixture
def watched(tmp_path):
    """Fetched at 22:13 UTC on 14 November 2023, and refreshed. A relevant page and another have changed."""
    pages = {"http://a.test/": MANUAL.replace("DAY", "Monday"), "http://b.test/": html("Train", TRAINS)}
    with Store.open(tmp_path / "crawls/birds", create=True) as store:
        Offline(pages, store, now=1.7e9, name="birds", keywords="bird,nest,plumage", seeds=list(pages)).run()
        pages = {"http://a.test/": MANUAL.replace("DAY", "Friday"), "http://b.test/": html("Train", f"{TRAINS} Late.")}
        Offline(pages, store, now=1.7e9 + 60, refresh="all").run()


@pytest.fixture
def shops(tmp_path):
    with Store.open(tmp_path / "crawls/shops", create=True) as store:
        fill(store)
        yield store


def test_pages_changes_and_search(dashboard, watched, page, say):
    board, asked = dashboard(), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{board.origin}/crawls/birds/search")
    page.fill("[name=q]", "nest")
    page.click("summary")
    for day, count in (("2023-11-14", 0), ("2023-11-15", 1)):  # in Shanghai it was the next morning
        page.fill("[name=until]", day)
        with page.expect_navigation():
            page.locator("form button").click()
        expect(page.locator(".results li")).to_have_count(count)
    expect(page.locator("#count")).to_have_text(say("Matching pages: {}", 1))

    page.click(".results a")
    prose = page.locator(".prose")
    expect(prose.locator("h3")).to_have_text("Method")
    assert prose.locator("pre").inner_text() == "if nest:\n    count(<b>)"
    expect(prose.locator("td em")).to_have_text("Heron")
    expect(prose.locator('ol > li[value="3"] ul li')).to_have_text("Wait")
    expect(prose.locator("math mfrac")).to_have_text("ab")
    expect(prose.locator("a mark")).to_have_text("nest")
    expect(prose.locator(".picture")).to_have_text("A heron")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.locator(".counts a").last.click()
    expect(prose).to_contain_text("Monday")

    page.goto(f"{board.origin}/crawls/birds/changes?change=changed")
    assert [page.locator(tag).all_inner_texts() for tag in ("del", "ins")] == [["Monday"], ["Friday"]]
    page.get_by_role("link", name=say("Off the topic too")).click()
    expect(page.locator(".changes li")).to_have_count(2)
    assert all(url.startswith(board.origin) for url in asked)
    assert b"&lt;ins&gt;Friday" in board.ask("/api/crawls/birds/changes.atom").read()
    assert board.api("/birds/changes?topic=birds")[0]["added"] == ["Report each bird by Friday."]


def test_deals(dashboard, shops, page, say):
    board = dashboard()
    put(shops, "https://c.example/0", {"name": "Acme K1 kettle", "category": "Home", "price": 80})
    for shop, prices in zip("abcdefgh", [(200, 95), (90,), *[(200,)] * 3, (190,), (180,), (170,)], strict=True):
        for at, price in enumerate(prices):
            put(shops, f"https://{shop}.example/fan", {"name": "Acme F2 fan", "price": price}, days_ago=50 - 30 * at)
    page.goto(f"{board.origin}/crawls/shops/deals?query=kettle")
    page.get_by_role("link", name=say("See all")).click()
    page.fill("[name=max_price]", "$85")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.locator("#ranked li time")).to_have_count(2)
    page.fill("[name=max_price]", "x")
    page.keyboard.press("Enter")
    expect(page.locator("[name=max_price][aria-invalid]")).to_be_focused()
    expect(page.get_by_role("alert")).to_contain_text(say("highest"))

    page.goto(f"{board.origin}/crawls/shops/deals?query=lamp")
    put(shops, "https://a.example/lamp", {"name": "Acme L1 lamp", "price": 100}, days_ago=9)
    put(shops, "https://a.example/lamp", {"name": "Acme L1 lamp", "price": 60, "availability": "sold out"})
    expect(page.locator("#ranked")).to_contain_text(say("sold out"))
    expect(page.locator(".change.good")).to_have_count(0)

    page.goto(f"{board.origin}/crawls/shops/deals?query=fan&min_price=91")
    expect(page.locator(".cheapest")).to_have_text(say("Cheapest: {} at {}", "90 USD", "b.example"))
    page.click("#ranked .named a")
    expect(page.locator("polyline")).to_have_count(8)
    lines = page.locator("polyline").evaluate_all("all => all.map(e => [[...e.points].pop(), e])"
        ".map(([end, e]) => [end.y, getComputedStyle(e).stroke])")  # fmt: skip
    assert [len(set(each)) for each in zip(*lines, strict=True)] == [8, 8]


def test_axe_finds_nothing_serious(dashboard, watched, shops, page, say):
    board, axe = dashboard(), Axe()
    one, product = board.api("/birds/pages")[0]["id"], board.api("/shops/deals")[0]["product"]
    board.api("/birds/labels", {"url": "http://b.test/", "relevant": False})
    page.emulate_media(color_scheme="light" if say("Yes") == "Yes" else "dark")
    tabs = ("", "/search?q=nest", "/review", "/answers", "/changes", "/export", "/topic", f"/pages/{one}?version=2")
    shop = ("/crawls/shops/deals", f"/crawls/shops/products/{product}")
    for path in ("/", "/new", *(f"/crawls/birds{tab}" for tab in tabs), *shop):
        assert page.goto(board.origin + path).ok, path
        found = axe.run(page).response["violations"]
        serious = [
            (each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")
        ]
        assert not serious, path
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path
