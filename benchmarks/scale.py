"""Whether cost and memory stay flat: one crawl of a generated web of 5,000 hosts, read at a tenth and at its end."""

import argparse
import asyncio
import json
import multiprocessing
import os
import resource
import shlex
import socket
import subprocess
import time
from ipaddress import IPv4Address
from itertools import accumulate, product
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from testweb import FOCUSED, focused

HOSTS = [str(IPv4Address("127.9.0.1") + n) for n in range(5000)]
WORDS = ["".join(parts) for parts in product(*[[c + v for c in "bdgklmnprt" for v in "aou"]] * 3)]
ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
SUBJECTS, SUBJECT_WORDS, LINKS = 10, 200, 26


def words(random: Random, subject: int, count: int) -> str:
    """A third are the subject's own."""
    own = WORDS[-(subject + 1) * SUBJECT_WORDS :][:SUBJECT_WORDS]
    return " ".join(random.choices(WORDS, cum_weights=ZIPF, k=count - count // 3) + random.choices(own, k=count // 3))


def page(number: int, port: int) -> bytes:
    random, subject, links = Random(number), number % SUBJECTS, []
    for _ in range(LINKS):
        other = subject if random.random() < 0.4 else random.randrange(SUBJECTS)
        target = random.randrange(10**9) * SUBJECTS + other
        url = f"http://{HOSTS[target // SUBJECTS % len(HOSTS)]}:{port}/{target}"
        links.append(f'<li><a href="{url}">{words(random, other, 3)}</a>')
    text = f"<title>{words(random, subject, 6)}</title><main><p>{words(random, subject, 300)}</main>"
    return f"{text}<ul>{''.join(links)}</ul>".encode()


def serve(port: int, served) -> None:
    class Answers(asyncio.Protocol):
        def connection_made(self, transport):
            self.transport = transport

        def data_received(self, data):
            path = data.split(b" ", 2)[1][1:]
            body = page(int(path), port) if path.isdigit() else b""
            served.value += bool(body)
            self.transport.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))

    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    loop = asyncio.new_event_loop()
    loop.run_until_complete(loop.create_server(Answers, HOSTS, port))
    served.value = 0
    loop.run_forever()


def usage(pid: int) -> tuple[float, float]:
    """CPU seconds and peak MiB, of the process and its children together."""
    tasks = Path(f"/proc/{pid}/task").glob("*/children")
    cpu = memory = 0.0
    for each in [pid, *(child for task in tasks for child in task.read_text().split())]:
        cpu += sum(map(int, Path(f"/proc/{each}/stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")
        memory += int(Path(f"/proc/{each}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
    return cpu, memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=200_000)
    parser.add_argument("--flags", default="", help="more flags for `focused crawl`")
    args = parser.parse_args()
    with socket.create_server((HOSTS[0], 0)) as probe:
        port = probe.getsockname()[1]
    served = multiprocessing.RawValue("q", -1)
    server = multiprocessing.Process(target=serve, args=(port, served), daemon=True)
    server.start()
    while served.value < 0:
        time.sleep(0.1)
    with TemporaryDirectory() as store:
        topic = ["--keywords", ",".join(WORDS[-5:]), "--seeds", f"http://{HOSTS[0]}:{port}/0", *shlex.split(args.flags)]
        command = [FOCUSED, "crawl", *topic, "--store", store, "--delay", "0", "--max-pages", str(2 * args.pages)]
        with subprocess.Popen(command) as crawl:
            for mark in range(args.pages // 10, args.pages + 1, args.pages // 10):
                while served.value < mark:
                    assert crawl.poll() is None, "the crawl ended"
                    time.sleep(0.2)
                cpu, memory = usage(crawl.pid)
                figures = {"pages": served.value, "cpu_ms_a_page": 1000 * cpu / served.value, "peak_mib": memory}
                written = Path(f"/proc/{crawl.pid}/io").read_text().split("write_bytes:")[1].split()[0]
                figures["written_kb_a_page"] = int(written) / 1000 / served.value
                # The server's work for a page is constant, so its cost shows how the machine's speed drifts.
                figures["server_ms_a_page"] = 1000 * usage(server.pid)[0] / served.value
                print(json.dumps({name: round(value, 3) for name, value in figures.items()}), flush=True)
            crawl.kill()
        status = json.loads(focused("status", "--store", store, "--json"))
        began, before = time.monotonic(), served.value
        with subprocess.Popen(command) as crawl:
            while served.value == before:
                assert crawl.poll() is None, "the crawl ended"
                time.sleep(0.05)
            figures = {"queued": status["queued"], "resume_s": time.monotonic() - began}
            crawl.kill()
        figures["disk_kb_a_page"] = (
            sum(file.stat().st_size for file in Path(store).iterdir()) / 1000 / status["fetched"]
        )
        print(json.dumps({name: round(value, 2) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
