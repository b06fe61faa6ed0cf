"""What `focused train` measures on the wiki test web: its top subjects as classes."""

import csv
import json
import sys
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from testweb import focused

PAGES = 1500

if __name__ == "__main__":
    from server import load

    labelled = [page for page in load("wiki").values() if len({label.split(".")[0] for label in page.labels}) == 1]
    with TemporaryDirectory() as folder:
        with Path(folder, "pages.csv").open("w", newline="") as table:
            writer = csv.writer(table)
            writer.writerow(["file", "label"])
            for number, page in enumerate(labelled[:: max(len(labelled) // PAGES, 1)]):
                Path(folder, f"{number}.html").write_text(page.html, encoding="utf-8-sig")
                writer.writerow([f"{number}.html", page.labels[0].split(".")[0]])
        output = focused("train", table.name, "--output", Path(folder, "model.npz"), "--json")
    rows = [json.loads(line) for line in output.splitlines()]
    sys.stdout.write(output)
    weights = [row["pages"] for row in rows]
    means = {name: round(fmean([row[name] for row in rows], weights), 3) for name in ("precision", "recall")}
    print(json.dumps({"classes": len(rows), "pages": sum(weights)} | means))
