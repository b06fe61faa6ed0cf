"""Whether a polite crawl keeps every host's delay, and how close it comes to the rate that the delay allows."""

import argparse
import json
import shlex
from tempfile import TemporaryDirectory

from testweb import focused, serve, some_seeds

SPREADING_SECONDS = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hosts", type=int, default=32)
    parser.add_argument("--latency", type=float, default=0)
    parser.add_argument("--seconds", type=int, default=40)
    parser.add_argument("--flags", default="--strategy breadth-first", help="more flags for `focused crawl`")
    args = parser.parse_args()
    server = serve("wiki", args.hosts, crawl_delay=1, latency=args.latency)
    with TemporaryDirectory() as store:
        topic = ["--keywords", "history,war,empire", "--seeds", some_seeds(server), *shlex.split(args.flags)]
        focused("crawl", *topic, "--store", store, "--max-time", args.seconds, "--delay", 0)
    start, end = server.log[0].time + SPREADING_SECONDS, server.log[-1].time - 1
    rate = sum(start <= hit.time < end and hit.path in server.pages for hit in server.log) / (end - start)
    share = rate / (args.hosts / (1 + args.latency))
    figures = {"least_gap_s": server.least_gap(), "pages_a_second": rate, "share_of_possible": share}
    print(json.dumps({name: round(value, 3) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
