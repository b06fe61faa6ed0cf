"""`focused.crawl`. Twisted cannot start twice, or inside a notebook's loop, so the crawl has a process of its own."""

import os
import re
import sys
import time
from collections.abc import Mapping
from typing import Any

from focused.records.errors import FocusedError
from focused.service.process import CrawlProcess
from focused.service.reader import StoreReader
from focused.topics.plan import make_plan

_PROGRESS = re.compile(r"[\d,]+( of [\d,]+)? pages · ")
_POLL = 0.05


class _Display:
    """Each line of progress overwrites the last."""

    def __init__(self) -> None:
        self._width = 0

    def __call__(self, line: str) -> None:
        is_progress = _PROGRESS.match(line) is not None
        sys.stderr.write("\r" * bool(self._width) + line.ljust(self._width) + ("" if is_progress else "\n"))
        sys.stderr.flush()
        self._width = len(line) if is_progress else 0


def crawl_and_open(
    arguments: Mapping[str, Any], spider: str | None, settings: Mapping[str, Any], progress: bool
) -> StoreReader:
    arguments = {name: _plain(value) for name, value in arguments.items() if value is not None}
    if spider and not arguments.get("store"):
        raise FocusedError("give a store together with a spider")
    address = arguments["store"] if spider else make_plan(arguments).store
    process = CrawlProcess(
        spider, arguments, {"FOCUSED_PROGRESS_INTERVAL": 1, **settings}, _Display() if progress else None
    )
    try:
        while process.is_running():
            time.sleep(_POLL)
    finally:  # on Ctrl-C, the requests that are out are still stored
        error = process.error()
        process.stop()
        try:
            process.wait()
        finally:
            process.kill()
    if error:
        raise FocusedError(error)
    return StoreReader(address)


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return list(map(_plain, value)) if isinstance(value, list | tuple | set) else value
