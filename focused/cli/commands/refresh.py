"""`focused refresh`."""

from typing import Annotated, Any

from typer import Option

from focused.cli.common import StoreOption
from focused.cli.flags import as_arguments, with_flags
from focused.cli.spiders import Settings, run
from focused.service.stores import reading, store_address


@with_flags(["watch", "delay", "max_pages", "max_time", "host_concurrency", "concurrency", "allowed_networks"])
def refresh(
    store: StoreOption = None,
    everything: Annotated[bool, Option("--all", help="Every stored page, due or not.")] = False,
    settings: Settings = None,
    **flags: Any,
) -> None:
    """Revisit the pages that are due, and keep what has changed."""
    from focused.service.runs import latest_run

    with reading(store) as db:
        latest = latest_run(db)
    arguments = {"store": store_address(store), "refresh": "all" if everything else "due"}
    run(latest.spider if latest else "topic", as_arguments(flags) | arguments, settings)
