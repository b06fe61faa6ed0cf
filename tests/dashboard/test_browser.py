"""The flows, in a real Chromium."""

from playwright.sync_api import expect

from tests.harness import wait_until


def test_start_watch_steer_and_stop(dashboard, endless, serve, page, say):
    page.goto(dashboard().origin)
    page.fill("[name=keywords]", "bird, nest")
    page.get_by_role("button", name=say("Start crawling")).click()
    expect(page.get_by_role("alert")).to_contain_text(say("Start from"))
    expect(page.get_by_role("alert")).to_contain_text(say("give at least one page to start from"), ignore_case=True)
    page.fill("[name=seeds]", endless.url() + "\n")
    page.get_by_role("button", name=say("Start crawling")).click()
    expect(page.locator(".state")).to_have_text(say("Running"))
    expect(page.locator(".chart polyline")).to_be_attached()
    expect(page.locator("#fetched")).not_to_have_text(page.inner_text("#fetched"))

    other = serve()
    page.fill("[name=urls]", other.url("/added"))
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text(say("Added to the head of the queue"))
    wait_until(lambda: "/added" in other.paths())
    page.get_by_role("button", name=say("Stop"), exact=True).click()
    expect(page.locator("#heading")).to_contain_text(say("it was interrupted"))
    page.fill("[name=max_pages]", "1")
    page.get_by_role("button", name=say("Resume")).click()
    expect(page.locator("#heading")).to_contain_text(say("it fetched the {:d} pages asked for", 1))


def test_review_by_key_then_search_block_and_export(dashboard, birds, page):
    board = dashboard("--store", birds, "--token", "open sesame;")
    page.goto(board.printed)
    assert "token" not in page.url and page.evaluate("document.cookie") == ""
    page.get_by_role("link", name="Review").click()
    page.wait_for_load_state()
    first = page.locator(".review h2").first.inner_text()
    for key in "nnkkynnn":  # the first answer is corrected
        page.keyboard.press(key)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Nothing to review")).to_be_visible()

    page.get_by_role("link", name="Search").click()
    expect(page.locator(".results h2")).to_have_text([first])
    page.get_by_role("searchbox").fill("locomotives")
    page.keyboard.press("Enter")
    expect(page.locator("mark")).to_have_text("locomotive")

    page.get_by_role("link", name="Overview").click()
    page.wait_for_load_state()
    page.on("dialog", lambda dialog: dialog.accept())
    host = page.locator(".hosts li", has_text="b.test")
    host.get_by_role("button").click()
    expect(host).to_contain_text("Blocked")
    page.get_by_role("button", name="Lift").click()
    expect(host.get_by_role("button")).to_have_text("Block")

    page.get_by_role("link", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == "birds.csv"


def test_on_a_phone_in_chinese_crawled_text_stays_text(dashboard, birds, hostile, page):
    board, asked = dashboard(), []
    page.on("request", lambda request: asked.append(request.url))
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(board.origin)
    page.get_by_role("link", name="中文").click()
    expect(page.locator("h1")).to_have_text("抓取任务")
    odd, egret = (board.api(f"/birds/search?q={word}")["hits"][0]["id"] for word in ("onerror", "egret"))
    for path in ("", "/search", "/search?q=script", "/review", "/changes", f"/pages/{odd}", f"/pages/{egret}"):
        page.goto(f"{board.origin}/crawls/birds{path}")
        assert hostile in page.text_content("main") and "概览" in page.inner_text(".tabs"), path
        assert page.locator("main img, main script, [onmouseover]").count() == 0, path
        assert page.evaluate("[window.hacked, document.documentElement.scrollWidth]") == [None, 360], path
    assert all(url.startswith(board.origin) for url in asked)


def test_another_site_in_the_same_browser_gets_nothing(dashboard, birds, serve, page):
    board = dashboard()
    page.goto(serve({"/": f'<iframe src="{board.origin}/crawls/birds"></iframe>'}).url())
    attempt = """async (api) => {
        const body = JSON.stringify({domains: ["a.test"]});
        await fetch(api + "/blocks", {method: "POST", mode: "no-cors", body}).catch(() => {});
        const headers = {"content-type": "application/json"};
        await fetch(api + "/blocks", {method: "POST", headers, body}).catch(() => {});
        await fetch(api + "/start", {method: "POST", mode: "no-cors"}).catch(() => {});
        return fetch(api).then((response) => response.text(), () => "refused");
    }"""
    assert page.evaluate(attempt, f"{board.origin}/api/crawls/birds") == "refused"
    assert not page.frames[1].url.startswith(board.origin)
    assert board.api("/birds/hosts")["blocked"] == [] and board.api("/birds")["state"] == "stopped"
