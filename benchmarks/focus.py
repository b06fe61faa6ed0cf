"""How much of a topic a crawl finds, as the test web's judge scores it. Other flags go to the judge.

python benchmarks/focus.py wiki:near zhref:far --flags="--strategy shark" --rounds 3
"""

import argparse
import subprocess
import sys
from pathlib import Path

from testweb import FOCUSED, TESTWEB

EVERY_CASE = [f"{web}:{start}" for web in ("wiki", "zhref", "campus") for start in ("near", "far")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", default=EVERY_CASE, metavar="WEB:START")
    parser.add_argument("--flags", default="", help="more flags for `focused crawl`")
    parser.add_argument("--export", action="store_true", help="export too, for kept_f1")
    parser.add_argument("--addon", action="store_true", help="crawl with a stock CrawlSpider and the add-on")
    args, judge_flags = parser.parse_known_args()
    command = f"{FOCUSED} crawl {{topic}} --store {{dir}}/s --max-pages {{pages}} --delay 0 {args.flags}"
    if args.addon:
        spider = Path(__file__).resolve().with_name("crawl_spider.py")
        command = (
            f"cd {{dir}} && {sys.executable} -m scrapy runspider {spider}"
            " -a urls={seeds} -s ADDONS='{\"focused.Addon\": 100}' -s FOCUSED_TOPIC={topic} -s FOCUSED_STORE=s"
            " -s CLOSESPIDER_PAGECOUNT={pages} -s DOWNLOAD_DELAY=0 -L WARNING"
        )
    if args.export:
        command += f" && {FOCUSED} export --store {{dir}}/s --output {{dir}}/kept.jsonl"
    for case in args.cases:
        web, start = case.split(":")
        judge = [sys.executable, TESTWEB / "judge.py", web, "--start", start, *judge_flags, "--", "sh", "-c", command]
        lines = subprocess.run(judge, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
        print(*lines[:-1], sep="\n", file=sys.stderr)
        print(case, args.flags, lines[-1], flush=True)


if __name__ == "__main__":
    main()
