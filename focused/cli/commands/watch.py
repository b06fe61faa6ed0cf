"""`focused watch`."""

from typing import Any

from focused.cli.flags import CRAWL_FLAGS, as_arguments, with_flags
from focused.cli.spiders import Notify, Settings, Spider, SpiderArguments, TopicFiles, run
from focused.service.stores import store_address


@with_flags(CRAWL_FLAGS)
def watch(
    topics: TopicFiles = None,
    notify: Notify = None,
    spider: Spider = None,
    own: SpiderArguments = None,
    settings: Settings = None,
    **flags: Any,
) -> None:
    """Keep crawling and refreshing a topic, and tell what is new or changed. Ctrl-C stops it."""
    arguments = as_arguments(flags) | {"topic": topics, "watch": True}
    if not any(arguments.get(name) for name in ("topic", "keywords", "examples", "model", "concepts", "name", "seeds")):
        arguments["store"] = store_address(flags["store"])
    run(spider, arguments, own, settings, notify)
