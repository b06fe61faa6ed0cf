"""Peak memory while 64 hosts each send 20 MiB at once. Linux only: it reads /proc.

Arguments: the ways of sending to try, or none for all. FOCUSED names another `focused` program to measure.
"""

import gzip
import json
import os
import random
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parent.parent))

from tests.harness import BIRDS, html
from tests.scrapy_ext.ftp_server import FtpSite
from tests.wire import Wire, reply

HOSTS, SIZE = int(os.getenv("HOSTS", "64")), 20 * 2**20 - 4096
WAYS = ("length", "no-length", "gzip", "ftp", "media", "text")
FOCUSED = os.getenv("FOCUSED") or str(Path(sys.executable).with_name("focused"))


def serve(way: str, stack: ExitStack, folder: Path) -> list[str]:
    start = html("Birds", BIRDS).encode()
    noise = random.Random(0).randbytes(SIZE // 2).hex().encode()
    page = start + b"<!--" + (b" " * SIZE if way == "gzip" else noise) + b"-->"
    if way == "text":
        page = start + f"<p>{BIRDS * 10}</p>".encode() * (SIZE // (10 * len(BIRDS) + 7))
    if way == "ftp":
        (folder / "page.html").write_bytes(page)
        sites = [stack.enter_context(FtpSite(folder / str(number), {})) for number in range(HOSTS)]
        for site in sites:
            os.link(folder / "page.html", site.root / "page.html")
        return [site.url("/page.html") for site in sites]
    if way == "media":
        picture = reply(b"\xff\xd8\xff\xe0" + noise, "Content-Type: image/jpeg")
        urls = [stack.enter_context(Wire({"/a.jpg": picture})).origin + "/a.jpg" for _ in range(HOSTS)]
        gallery = html("Birds", BIRDS + "".join(f'<img src="{url}" alt="A bird">' for url in urls))
        return [stack.enter_context(Wire({"/": reply(gallery.encode())})).origin]
    sent = (
        reply(gzip.compress(page), "Content-Encoding: gzip")
        if way == "gzip"
        else reply(page, length=way != "no-length")
    )
    return [stack.enter_context(Wire({"/": sent})).origin for _ in range(HOSTS)]


def resident(pid: int) -> list[int]:
    """MiB, for a process and then for each of its descendants."""
    sizes = []
    with suppress(OSError):
        sizes.append(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") >> 20)
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            sizes += [size for child in children.read_text().split() for size in resident(int(child))]
    return sizes or [0]


def measure(way: str) -> dict[str, object]:
    with TemporaryDirectory() as folder, ExitStack() as stack:
        store, seeds = ["--store", f"{folder}/store"], ",".join(serve(way, stack, Path(folder)))
        flags = ["--keywords", "bird,nest", "--seeds", seeds, "--delay", "0", *["--media", "image"] * (way == "media")]
        began, main, whole = time.monotonic(), 0, 0
        crawl = subprocess.Popen([FOCUSED, "crawl", *store, *flags], stderr=subprocess.DEVNULL)
        while crawl.poll() is None:
            sizes = resident(crawl.pid)
            main, whole = max(main, sizes[0]), max(whole, sum(sizes))
            time.sleep(0.02)
        seconds = round(time.monotonic() - began)
        status = json.loads(subprocess.check_output([FOCUSED, "status", "--json", *store]))
    counts = {name: status[name] for name in ("fetched", "media", "queued", "skipped", "failures")}
    return {"way": way, "main_mib": main, "with_workers_mib": whole, "seconds": seconds} | counts


if __name__ == "__main__":
    for name in sys.argv[1:] or WAYS:
        print(json.dumps(measure(name)), flush=True)
