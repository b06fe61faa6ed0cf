"""What costly pages take to crawl, inspect and export, and whether other hosts wait. Each process has a cap."""

import json
import os
import resource
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from focused.demo.server import Answer, Site

FOCUSED = Path(sys.executable).with_name("focused")
MEMORY_CAP, CPU_CAP = 2 * 2**30, 120
TEXT = "<p>The bird builds a nest in the reeds.</p>"
PAGES = {
    "ordinary": TEXT * 20,
    "nested": "<div>" * 2800 + TEXT * 8400,
    "nested, light": "<div>" * 1500 + "<p>A bird." * 1490,
    "reopened, light": "<p>" + "".join(f"<b id={n}><table></b></table>" for n in range(370)) + "<p>A bird." * 1490,
    "attributes, light": TEXT + "<p " + " ".join(f"{n:x}" for n in range(20_000)) + ">",
    "spans": TEXT * 20 + "<table>" + ("<tr>" + "<td colspan=1000 rowspan=65534>bird" * 50) * 500 + "</table>",
    "links": TEXT + "".join(f'<a rel=nofollow href="/{n}">bird</a> ' for n in range(30_000)),
    "tags": TEXT * 250_000,
    "endless": "<div>" * 500 + "<p>A bird." * 390_000,
}


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_CAP, CPU_CAP))


def cost(*arguments: object) -> dict[str, float]:
    """CPU seconds of all its processes, and the memory of the largest."""
    command = [FOCUSED, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, preexec_fn=cap) as process:
        _, status, used = os.wait4(process.pid, 0)
    return {"exit": status >> 8, "cpu": round(used.ru_utime + used.ru_stime, 1), "mib": used.ru_maxrss >> 10}


def measure(body: str, folder: Path, flags: list[str]) -> dict[str, object]:
    times: list[float] = []

    def chain(asked):
        times.append(time.monotonic())
        return Answer(f'<title>{len(times)}</title><p>Trains. <a href="/{asked.path.strip("/")}x">next</a>')

    costly = Site(lambda asked: Answer(f"<title>Birds</title>{body}") if asked.path == "/" else Answer(status=404))
    other, store, file = Site(chain), ["--store", folder / "store"], folder / "page.html"
    file.write_text(body)
    topic = ["--keywords", "bird", "--seeds", f"{costly.origin}/,{other.origin}/"]
    found = {"crawl": cost("crawl", *topic, *store, "--delay", 0.1, "--max-pages", 30, *flags)}
    costly.close()
    other.close()
    return found | {
        "longest_wait": round(max(later - earlier for earlier, later in pairwise(times)), 2),
        "inspect": cost("inspect", file),
        "export": cost("export", *store, "--output", folder / "pages.md"),
    }


if __name__ == "__main__":  # any arguments go to the crawl, such as --processes 0
    for name, body in PAGES.items():
        with TemporaryDirectory() as folder:
            print(json.dumps({"page": name} | measure(body, Path(folder), sys.argv[1:])), flush=True)
