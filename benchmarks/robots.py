"""Our robots.txt rules against Google's robotstxt-spec-test cases (Apache-2.0)."""

import ast
import json
import re
from collections import Counter

from testweb import SHARED

from focused.frontier.robots import Rules
from focused.records.urls import resolve

STRING = r'"(?:[^"\\\n]|\\.)*"'
FIELD = re.compile(rf"#.*|(\w+):\s*((?:{STRING}\s*)+|[A-Z_]+)|(\}})")


def cases():
    for file in sorted((SHARED / "samples" / "robots").glob("*.textproto")):
        case = {}
        for name, value, closing in FIELD.findall(file.read_bytes().decode("latin-1")):
            if name:
                parts = [ast.literal_eval(part).encode("latin-1") for part in re.findall(STRING, value)]
                case[name] = b"".join(parts) if parts else value
            elif closing and "testurl" in case:
                yield file.stem, case
                case = {"robotstxt": case["robotstxt"]}


def main() -> None:
    counts = Counter()
    for name, case in cases():
        written = case["testurl"].decode(errors="replace")
        is_allowed = Rules.parse(case["robotstxt"], 0).allows(resolve(written) or written, case["useragent"].decode())
        kind = "google_specific" if case.get("test_type") == "GOOGLE_SPECIFIC" else "standard"
        is_right = is_allowed == (case["expected_outcome"] == "ALLOWED")
        counts[kind] += 1
        counts[f"{kind}_right"] += is_right
        if not is_right:
            print(kind, name, case["robotstxt"][:200], written, case["useragent"], case["expected_outcome"])
    print(json.dumps(counts))


if __name__ == "__main__":
    main()
