"""Fetching a few URLs outside any crawl, with a crawl's politeness and limits."""

from collections.abc import Iterator
from tempfile import TemporaryDirectory
from typing import Any

from focused.records.errors import FocusedError
from focused.records.page import Download, Page
from focused.scrapy_ext.running import run_named
from focused.service.pages import fetch_result
from focused.service.stores import exists, reading
from focused.spiders import FocusedSpider
from focused.topics.fields import validate
from focused.topics.topic import Topic


class OnceSpider(FocusedSpider):
    name = "once"
    strategy = "breadth-first"
    custom_settings = {"EXTENSIONS": {"focused.scrapy_ext.progress.Progress": None}}

    def follow_page(self, response: Any) -> Iterator[Any]:
        return iter(())


def fetch_once(urls: list[str], fields: dict[str, Any]) -> dict[str, tuple[Download, Page] | str]:
    """For each URL its page, or why there is none. A process can do this only once."""
    resolved = {url: validate(Topic, {"seeds": [url]}).seeds[0] for url in urls}
    with TemporaryDirectory() as folder:
        try:
            arguments = {"seeds": list(resolved.values()), "store": folder, **fields}
            run_named(f"{__name__}.OnceSpider", arguments, {})
        except FocusedError:
            if not exists(folder):
                raise
        with reading(folder) as db:
            return {url: fetch_result(db, address) for url, address in resolved.items()}
