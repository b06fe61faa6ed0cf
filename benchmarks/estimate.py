"""How well a crawl knows what is left of its topic, when it has fetched one and two times the topic's size.

python benchmarks/estimate.py blogs --start home      # the arguments go to the test web's judge
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from testweb import FOCUSED, TESTWEB


def main() -> None:
    with TemporaryDirectory() as folder:
        said = Path(folder, "status.jsonl")
        crawl = f"{FOCUSED} crawl {{topic}} --store {{dir}}/s --delay 0 --max-pages $(({{pages}} / 3))"
        command = f"for _ in 1 2; do {crawl} && {FOCUSED} status --store {{dir}}/s --json >> {said}; done"
        judge = [sys.executable, TESTWEB / "judge.py", *sys.argv[1:], "--", "sh", "-c", command]
        lines = subprocess.run(judge, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()[:-1]
        estimates = (json.loads(line)["remaining"] or 0 for line in said.read_text().splitlines())
    close = [0, 0]
    for line in lines:
        size, *found = map(float, re.findall(r"(?:size|found@[12]x) (\S+)", line))
        pairs = [(next(estimates), round(size * (1 - share))) for share in found]
        print(line.split()[0], "estimated and true:", pairs, file=sys.stderr)
        close = [count + (true / 2 <= guess <= true * 2) for count, (guess, true) in zip(close, pairs, strict=True)]
    print(f"within a factor of two: {close[0]} of {len(lines)} at 1x, {close[1]} at 2x")


if __name__ == "__main__":
    main()
