"""`focused label`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from focused.cli.common import StoreOption, typed_url
from focused.records.errors import FocusedError
from focused.service.stores import store_address


def label(
    source: Annotated[str, Argument(metavar="URL_OR_FILE", help="A page's URL, or a list of URLs with their labels.")],
    answer: Annotated[str | None, Argument(metavar="yes|no", help="For a file: the label of all its URLs.")] = None,
    store: StoreOption = None,
    topic: Annotated[str | None, Option("--topic", metavar="NAME", help="Needed if the store has several.")] = None,
) -> None:
    """Say whether a page is on the topic. The verdicts, the queue and exports follow."""
    from focused.service.steering import label_pages

    labels = _labels(source, answer)
    done = label_pages(store_address(store), topic, labels)
    report = [f"Labelled {done.pages:,} {'page' if done.pages == 1 else 'pages'}."]
    if done.relevant_after is None:
        report.append("The running crawl takes it from here.")
    else:
        report.append(f"Relevant pages: {done.relevant_after:,}, from {done.relevant_before:,}.")
    if done.unfetched:
        report.append(f"Not fetched yet, and so first in the queue: {done.unfetched:,}.")
    print(" ".join(report), file=sys.stderr)


def _labels(source: str, answer: str | None) -> dict[str, bool]:
    from focused.topics.lists import is_list_file, read_labels, read_urls, yes_or_no

    relevant = None if answer is None else yes_or_no(answer)
    if answer is not None and relevant is None:
        raise FocusedError(f"a label is yes or no, not {answer!r}")
    if is_list_file(source):
        path = Path(source).expanduser()
        return read_labels(path) if relevant is None else dict.fromkeys(read_urls(path), relevant)
    url = typed_url(source)
    if relevant is None:
        raise FocusedError(f"say yes or no after {source}")
    return {url: relevant}
