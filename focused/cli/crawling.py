"""`focused crawl` and `focused refresh`."""

from typing import Annotated, Any

from typer import Argument, Exit, Option

from focused.cli.common import StoreOption, reading, store_address
from focused.cli.flags import FIELDS, as_arguments, with_flags
from focused.records.errors import FocusedError

Settings = Annotated[list[str] | None, Option("--set", "-s", metavar="NAME=VALUE", help="A Scrapy setting.")]


@with_flags(name for name in FIELDS if name != "refresh")
def crawl(
    topics: Annotated[
        list[str] | None, Argument(metavar="[TOPIC]...", help="Topic files, or the names of ready topics.")
    ] = None,
    spider: Annotated[str, Option(metavar="NAME", help="The spider: a name or a dotted path.")] = "topic",
    settings: Settings = None,
    **flags: Any,
) -> None:
    """Collect the pages on a topic. Run it again to continue.

    A LIST is separated by commas, or given by repeating its flag. Flags overrule the topic file.
    """
    _run(spider, as_arguments(flags) | {"topic": topics}, settings)


@with_flags(["delay", "max_pages", "max_time", "host_concurrency", "concurrency"])
def refresh(
    store: StoreOption = None,
    everything: Annotated[bool, Option("--all", help="Every stored page, due or not.")] = False,
    settings: Settings = None,
    **flags: Any,
) -> None:
    """Revisit stored pages, and keep what has changed."""
    with reading(store) as db:
        run = db.runs.latest()
    arguments = {"store": store_address(store), "refresh": "all" if everything else "due"}
    _run(run.spider if run else "topic", as_arguments(flags) | arguments, settings)


def _run(spider: str, arguments: dict[str, Any], settings: list[str] | None) -> None:
    from focused.scrapy_ext.running import new_process, run_spider

    for setting in settings or ():
        if "=" not in setting:
            raise FocusedError(f"--set takes NAME=VALUE, not {setting!r}")
    overrides = dict(setting.split("=", 1) for setting in settings or ())
    raise Exit(run_spider(new_process(overrides), spider, arguments))
