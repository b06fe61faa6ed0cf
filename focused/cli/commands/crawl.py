"""`focused crawl`."""

from typing import Any

from focused.cli.flags import CRAWL_FLAGS, as_arguments, with_flags
from focused.cli.spiders import Settings, Spider, SpiderArguments, TopicFiles, run


@with_flags(CRAWL_FLAGS)
def crawl(
    topics: TopicFiles = None,
    spider: Spider = None,
    own: SpiderArguments = None,
    settings: Settings = None,
    **flags: Any,
) -> None:
    """Collect the pages on a topic. Run it again to continue.

    A LIST is separated by commas. Repeat a flag to add to a LIST, or for a second REGEX. Flags overrule the topic file.
    """
    run(spider, as_arguments(flags) | {"topic": topics}, own, settings)
