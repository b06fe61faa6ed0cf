"""Mistakes, waits and undoing, in a real Chromium."""

import json
import socket
import time

from playwright.sync_api import expect

from focused.demo.server import Answer
from focused.store import Store
from tests.harness import BIRDS, html


def test_a_mistake_is_answered_at_its_field_and_the_form_can_be_sent_again(dashboard, serve, page, say):
    board, web = dashboard(), serve({"/": html("Heron", BIRDS)})
    page.goto(board.origin)
    start, seeds, depth = page.locator("form button"), page.locator("[name=seeds]"), page.locator("[name=max_depth]")
    page.fill("[name=keywords]", "bird, nest")
    page.fill("[name=name]", "C# / C++ 🐦")
    seeds.fill("example.test")
    start.click()
    expect(page.get_by_role("alert")).to_contain_text("https://example.test")
    expect(seeds).to_be_focused()

    with socket.create_server(("127.0.0.1", 0)) as closed:
        dead = f"127.0.0.1:{closed.getsockname()[1]}"
    seeds.fill(dead)
    page.click("summary")
    depth.fill("-1")
    page.click("summary")
    start.click()
    expect(page.get_by_role("alert")).to_contain_text(say("Most links from a seed"))
    expect(page.get_by_role("alert")).to_contain_text(say("it must be at least {}", 0), ignore_case=True)
    expect(page.get_by_role("alert")).to_be_in_viewport()
    expect(depth).to_be_focused()

    depth.fill("3")
    for _ in range(2):
        with page.expect_navigation():
            page.click("[data-keep]")
        expect(depth).to_have_value("3")
    start.click()
    expect(page.locator("h1")).to_have_text("C# / C++ 🐦")
    expect(page.locator("#waits")).to_contain_text(dead)
    expect(page.locator("#waits")).to_contain_text(say("connection refused"))
    expect(page.locator("#waits time")).to_be_visible()

    again = {"name": "C# / C++ 🐦", "keywords": "bird", "seeds": web.url().removeprefix("http://"), "delay": 0}
    board.api("", again, 201)
    expect(page.locator("#fetched")).to_have_text("1")
    expect(page.locator("#waits")).to_have_count(0)
    assert board.api("", again, 409)["field"] == "name"


def test_blocks_seeds_and_answers_say_what_they_did_and_can_be_undone(dashboard, birds, page, say):
    board, questions = dashboard(), []
    page.on("dialog", lambda dialog: questions.append(dialog.message) or dialog.accept())
    page.goto(f"{board.origin}/crawls/birds")
    for typed in ("Berlin", "b.test/later/"):
        page.fill("input[name=domains]", typed)
        page.keyboard.press("Enter")
        expect(page.locator(".blocks")).to_contain_text(typed.lower())
    assert questions == [
        say("Block {}? This crawl has met no such place: check the spelling.", "berlin"),
        say("Fetch no more from {}? Pages fetched there: {}. Links that wait: {}.", "b.test/later/", 0, 1),
    ]
    expect(page.locator("#queue")).not_to_contain_text("b.test/later")
    for url, said in (("egret", "{} has been fetched already"), ("later/1", "{} is blocked: lift the block first")):
        page.fill("[name=urls]", address := f"http://{'ba'[url == 'egret']}.test/{url}")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text(say(said, address))
    page.locator(".blocks li", has_text="later").get_by_role("button").click()
    expect(page.locator("#queue")).to_contain_text("b.test/later")

    kept = page.locator("#sample li", has_text="Egret")
    expect(kept.locator(".reasons")).to_contain_text("plumage")
    kept.locator("[value=no]").click()
    expect(kept).to_have_count(0)
    page.goto(f"{board.origin}/crawls/birds/answers")
    for expected in ([True], []):
        with page.expect_response("**/labels"):
            page.click("[value=yes]")
        assert [each["relevant"] for each in board.api("/birds/labels")] == expected


def test_an_answered_row_leaves_although_a_routine_renewal_overtakes_its_own(dashboard, birds, page):
    page.goto(f"{dashboard().origin}/crawls/birds")
    kept = page.locator("#sample li", has_text="Egret")
    expect(kept).to_have_count(1)
    page.evaluate("""() => {
        const fetchNow = fetch;
        let delay = 0;
        window.fetch = async (url, options) => {
            const wait = delay;
            delay = 0;
            const response = await fetchNow(url, options);
            if (String(url).includes("/labels")) delay = 4000;
            await new Promise((resume) => setTimeout(resume, wait));
            return response;
        };
    }""")
    kept.locator("[value=no]").click()
    expect(kept).to_have_count(0, timeout=20_000)


def test_keys_answer_the_card_that_was_chosen(dashboard, birds, page, say):
    board = dashboard()
    page.goto(f"{board.origin}/crawls/birds/review")
    cards = page.locator(".review > li")
    urls = [each["url"] for each in board.api("/birds/review")]
    cards.nth(2).locator(".snippet").click()
    with page.expect_response("**/labels"):
        page.keyboard.press("n")
    cards.nth(1).locator("h2 a").click()
    expect(page.locator(".asking .answers")).to_be_in_viewport()
    page.go_back()
    expect(cards.nth(1)).to_have_attribute("aria-current", "true")

    held = []
    page.route("**/labels", lambda route: held.append(route))
    page.keyboard.press("n")
    page.click("#more")
    expect(page.locator("#more")).to_have_text(say("Learning from your answers…"))
    page.keyboard.press("y")
    with page.expect_navigation():
        held.pop().continue_()
    assert not held
    assert {each["url"]: each["relevant"] for each in board.api("/birds/labels")} == dict.fromkeys(urls[1:3], False)

    page.goto(f"{board.origin}/crawls/birds/export")
    page.check("[value=jsonl]")
    page.route("**/exports", lambda route: held.append(route), times=1)
    page.locator("form button").click()
    while not held:
        page.wait_for_timeout(20)
    started = held[0].fetch()
    page.route("**/exports/*", lambda route: held.append(route), times=1)
    with page.expect_request("**/exports/*"):  # the file is too small to be caught half written
        held[0].fulfill(response=started, json=started.json() | {"written": 1, "total": 9, "is_ready": False})
    expect(page.locator("#progress")).to_have_text("1 / 9")
    with page.expect_download() as download:
        held[1].continue_()
    count = len(download.value.path().read_text().splitlines())
    expect(page.locator("#progress")).to_have_text(say("Pages in the file: {}", count))
    expect(page.locator("#kept")).to_have_text(say("{} pages, best first", count))


def test_edit_rename_and_delete(dashboard, birds, page, say):
    board = dashboard()
    (broken := birds.with_name("broken")).mkdir()
    (broken / "store.sqlite").write_text("no database " * 200)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{board.origin}/crawls/birds/topic")
    page.fill("[name=keywords]", "locomotive, railway, train")
    page.fill("[name=revisit]", "6小时")
    page.fill("[name=alerts]", "steam\ncoal, iron")
    page.check("[name=render]")
    page.keyboard.press("Enter")
    expect(page.locator("#collection")).to_contain_text(f"1 {say('relevant of {} fetched', 4)}")
    topic = board.api("/birds/topic")
    assert (topic["revisit"], topic["alerts"], topic["render"]) == (21600, ["steam", "coal, iron"], True)
    assert [each["title"] for each in board.api("/birds/pages")] == ["Train"]

    page.fill("[name=title]", "火车")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("火车")
    page.get_by_role("button", name=say("Delete this crawl")).click()
    expect(page.locator(".tile")).to_contain_text(say("Damaged"))
    expect(page.locator(".tile")).to_contain_text("not a database")
    with page.expect_navigation():
        page.get_by_role("button", name=say("Delete this crawl")).click()
    assert list(birds.parent.iterdir()) == []


def test_a_crawl_that_will_not_stop_is_forced_and_keeps_its_delay(dashboard, serve, page, say, tmp_path):
    shell = '<html><body><div id="root"></div><script src="/app.js"></script></body></html>'
    web, board = serve({"/": html("Heron", BIRDS, ("/app", "bird nest")), "/app": shell}), dashboard()
    busy = serve({"/": Answer(status=429, headers={"retry-after": "500"})})
    slow = serve({"/": lambda _asked: time.sleep(25) or html("Late")})
    board.api("", {"name": "b", "keywords": "bird", "seeds": [web.url(), busy.url(), slow.url()], "delay": 0.01}, 201)
    board.api("/b/stop", {"force": True})
    page.goto(f"{board.origin}/crawls/b")
    expect(page.locator("#heading")).to_contain_text(say("it was interrupted"))
    page.get_by_role("button", name=say("Resume")).click()
    expect(page.locator("#waits")).to_contain_text("HTTP 429")
    expect(page.locator("#waits time")).to_be_visible()
    expect(page.get_by_role("button", name=say("Run the scripts of pages that come back empty"))).to_be_visible()
    with Store.open(tmp_path / "crawls/b") as store, store.read() as db:
        assert json.loads(db.runs.latest().options)["delay"] == 0.01

    stop = page.get_by_role("button", name=say("Stop"), exact=True)
    stop.focus()
    page.route("**/crawls/b", lambda route: time.sleep(1.5) or route.continue_(), times=1)
    for _ in range(2):  # after a slow answer, the next comes within the usual pause
        page.wait_for_event("response", lambda response: response.url.endswith("/crawls/b"), timeout=12_000)
    expect(stop).to_be_focused()
    stop.click()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name=say("Force it to stop")).click()
    expect(page.locator(".state")).to_have_text(say("Stopped"))
