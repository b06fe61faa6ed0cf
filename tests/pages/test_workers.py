import os
import sys
from contextlib import closing
from threading import Event

import pytest

from focused.pages.limits import MAX_MEMORY, Unreadable
from focused.pages.workers import Workers
from focused.records.reasons import TOO_COSTLY
from tests.harness import BIRDS, html, wait_until

pytestmark = pytest.mark.one_database

SLOW = f"<title>Endless</title><!--{' ' * 200_000}-->"


@pytest.fixture
def workers():
    with closing(Workers()) as made:
        yield made


def test_a_worker_is_kept_and_hands_back_errors(workers):
    first = workers.call(os.getpid)
    with pytest.raises(ValueError, match="heron"):
        workers.call(int, "heron")
    assert workers.call(print, "noise") is None and workers.call(os.getpid) == first != os.getpid()


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
@pytest.mark.parametrize(
    "code",
    [
        "from focused.pages.workers import end_process_after; end_process_after(0.2); sum(range(10**15))",
        "from focused.pages.workers import end_process_after; end_process_after(0.1); __import__('time').sleep(999)",
        f"bytearray({MAX_MEMORY})",
        "import os; os.abort()",
    ],
    ids=["busy in C", "stuck", "memory", "crash"],
)
def test_a_call_past_a_limit_ends_only_its_worker(workers, code):
    with pytest.raises(Unreadable, match=str(TOO_COSTLY)):
        workers.call(exec, code)
    assert workers.call(len, "heron") == 5


def test_other_hosts_go_on_while_a_page_runs_into_its_deadline(serve, start, status, address):
    is_sent = Event()
    slow = serve({"/": lambda _: is_sent.set() or SLOW})
    large = f"<!--{' ' * 200_000}-->"  # these need a worker too
    other = serve({f"/{n}": html(f"Part {n}", f"{BIRDS} {n}", f"/{n + 1}") + large * (n % 2) for n in range(1, 5)})
    other.pages["/"] = lambda _: is_sent.wait() and html("Home", BIRDS, "/1")
    flags = ["--keywords", "bird", "--store", address, "--delay", 0, "--processes", 0]
    env = {"FOCUSED_FEATURES": "tests.pages.endless"}
    command = start("focused", "crawl", "--seeds", f"{slow.url()},{other.url()}", *flags, env=env)
    wait_until(lambda: "/5" in other.paths())
    assert not status()["skipped"]
    command.wait().ok()
    found = status()
    assert found["fetched"] == 5 and found["skipped"] == {str(TOO_COSTLY): 1}
