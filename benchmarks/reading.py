"""Score the reading of saved pages, each with models that never saw its site.

usage: python -m benchmarks.reading FOLDS SCORE.py SAMPLES.jsonl.xz ...

FOLDS is the folder that the trainings in models/ filled. SCORE.py comes with the samples, and has their measures. As
there, a page is read as a saved file, without its address.
"""

import json
import lzma
import runpy
import sys
from functools import cache
from pathlib import Path
from unittest.mock import patch

import numpy as np

from focused.export.commonmark import markdown
from focused.pages.parse import parse
from focused.records.page import Download
from models.content.samples import fold_of


@cache
def arrays(path: Path) -> dict:
    return dict(np.load(path))


def seen(sample: dict, folds: Path) -> dict:
    weights, trees = (arrays(folds / f"{model}{fold_of(sample['url'])}.npz") for model in ("content", "page_types"))
    download = Download("file:///page.html", 200, {"content-type": "text/html; charset=utf-8"}, sample["html"].encode())
    with (
        patch("focused.pages.html.content._weights", lambda: weights),
        patch("focused.pages.html.page_types._trees", lambda: trees),
    ):
        document = parse(download)
    blocks = document.content
    fields = {name: getattr(document, name) for name in ("title", "published", "page_type")}
    return fields | {"text": document.text, "markdown": markdown(blocks)}


def main() -> None:
    folds, score = Path(sys.argv[1]), runpy.run_path(sys.argv[2])
    for file in sys.argv[3:]:
        with lzma.open(file) as lines:
            pairs = [(sample, seen(sample, folds)) for sample in map(json.loads, lines)]
        measure = "structure" if "headings" in pairs[0][0] else "mixed" if "page_type" in pairs[0][0] else "texts"
        print(Path(file).name, {name: round(value, 3) for name, value in score[measure](pairs).items()})


if __name__ == "__main__":
    main()
