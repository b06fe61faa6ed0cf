import json
import signal
import socket
from email import message_from_bytes, policy
from pathlib import Path

import pytest
from aiosmtpd.controller import Controller

from focused.demo.server import Answer
from focused.records.event import Edit, Event
from focused.service.events import moment
from focused.service.telling import Teller
from focused.watch.digest import Note, digests
from focused.watch.receivers import receivers
from tests.harness import BIRDS, Offline, html, wait_until

HOSTILE = "@everyone &lt;!channel&gt; [pay](http://evil.test)&#13;&#10;Bcc: x@evil.test"


class Hook:
    def __init__(self, serve):
        self.messages, self.is_down = [], False
        self.url = serve({"/s3cret": self._take}).url("/s3cret").replace("http:", "json:")

    def _take(self, asked):
        if not self.is_down:
            self.messages.append(json.loads(asked.body)["message"])
        return Answer("{}", status=503 if self.is_down else 200)


@pytest.fixture
def mail():
    class Box(list):
        async def handle_DATA(self, _server, _session, envelope):  # noqa: N802
            self.append(message_from_bytes(envelope.content, policy=policy.default))
            return "250 OK"

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = Controller(box := Box(), "127.0.0.1", port)
    server.start()
    box.url = f"mailto://127.0.0.1:{port}?from=crawl@example.org&to=me@example.org&smtp=127.0.0.1&mode=insecure"
    yield box
    server.stop()


def test_each_receiver_hears_once_also_after_an_outage(serve, crawl, focused, address, mail):
    web, hook = serve({"/": html("Birds", f"{BIRDS} Entries close on Monday.")}), Hook(serve)

    def refresh():
        flags = ["--all", "--delay", 0, "--store", address, "-s", "LOG_LEVEL=DEBUG"]
        return focused("refresh", *flags, env={"FOCUSED_NOTIFY": f"{hook.url}, {mail.url}"}).ok().err

    crawl(web.url()).ok()
    web.pages["/"], hook.is_down = html(f"Birds {HOSTILE}", f"{BIRDS} Entries close on Friday. {HOSTILE}"), True
    log = refresh()
    assert "Could not notify JSON" in log and "s3cret" not in log and len(mail) == 1
    hook.is_down = False
    refresh()
    (message,), (letter,) = hook.messages, mail
    assert (
        web.url() in message
        and "[-Monday-]{+Friday" in message
        and not {"@", "<"} & set(message)
        and "](" not in message
    )
    assert letter["Subject"] == "bird: 1 changed" and not letter["Bcc"] and "Friday" in letter.get_body().get_content()
    assert not any(b"s3cret" in file.read_bytes() for file in Path(address).glob("*") if file.is_file())


def test_a_watch_crawls_refreshes_and_tells_and_a_kill_loses_nothing(serve, start, address):
    web, hook = serve({"/": html("Home", BIRDS, "/old"), "/old": html("Old bird", BIRDS[:70])}), Hook(serve)
    flags = ["--keywords", "bird,nest", "--seeds", web.url(), "--revisit", "1s", "--delay", 0, "--lease", 2]
    hook.is_down, watch = True, start("focused", "watch", *flags, "--store", address, "--notify", hook.url)
    wait_until(lambda: "/old" in web.paths())
    web.pages |= {"/": html("Home", BIRDS, "/new", "/old"), "/new": html("A new bird nest", BIRDS[30:])}
    wait_until(lambda: "/new" in web.paths()[:-1])
    watch.signal(signal.SIGKILL)
    watch.wait()
    hook.is_down, watch = False, start("focused", "watch", "--store", address, "--delay", 0, "--notify", hook.url)
    wait_until(lambda: web.url("/new") in "".join(hook.messages))
    watch.signal(signal.SIGINT)
    watch.wait().ok()
    assert "".join(hook.messages).count("New:") == 1 and "Old bird" not in "".join(hook.messages)


def test_alerts_narrow_it(store, serve):
    def web(word):
        texts = {"a": "华为公司 feeds", "b": "Acme Ltd feeds", "c": "Nobody feeds"}
        return {
            f"http://a.test/{name}": html(f"Birds {name}", f"{BIRDS} {text} {word}.") for name, text in texts.items()
        }

    Offline(web("them"), store, keywords="bird", seeds=list(web("")), alerts=["华为", '"acme ltd" -goose']).run()
    teller = Teller(store, receivers([(hook := Hook(serve)).url]))
    assert teller.tell() == hook.messages == []
    Offline(web("owls"), store, now=1_900_000_000.0, refresh="all").run()
    teller.tell()
    assert [f"a.test/{name}" in hook.messages[0] for name in "abc"] == [True, True, False]


def test_a_long_digest_is_split_between_events():
    events = [
        Event(n, "00", f"http://a.test/{n}", "候鸟", "changed", moment(0), edits=[Edit("", "鸟" * (900 + n))])
        for n in range(9)
    ]
    found = list(digests("birds", map(Note, events), 2048))
    assert all(len(f"{each.title}\r\n{each.body}".encode()) <= 2048 for each in found) and found[-1].sequence == 8
    assert "".join(each.body for each in found).count("http://a.test/") == 9


def test_a_mistyped_address_is_refused_without_its_secret(focused):
    done = focused("watch", "--keywords", "bird", "--seeds", "http://127.0.0.1:1/", "--notify", "slak://s3cret")
    assert "s3cret" not in done.refused("slak://", "Apprise").err


def test_one_edit_all_over_a_site_is_told_once():
    def note(number, host, new):
        edits = [Edit("Seats 20", new)]
        return Note(Event(number, "0", f"http://{host}/{number}", "Course", "changed", moment(0), edits=edits))

    notes = [note(n, "b.test" if n in (3, 4) else "a.test", "Full" if n == 5 else "Seats 30") for n in range(1, 11)]
    (digest,) = digests("courses", notes, 4000)
    assert (digest.title, digest.sequence, digest.body.count("Changed: ")) == ("courses: 10 changed", 10, 4)
    assert "the same change on 6 more pages of this site" in digest.body
    assert [each.sequence for each in digests("courses", notes, 200)] == [2, 4, 10]
