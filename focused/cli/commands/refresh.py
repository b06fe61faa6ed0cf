"""`focused refresh`."""

from typing import Annotated, Any

from typer import Option

from focused.cli.common import StoreOption
from focused.cli.flags import as_arguments, with_flags
from focused.cli.spiders import Notify, Settings, SpiderArguments, run
from focused.service.stores import store_address


@with_flags(
    [
        "watch",
        "revisit",
        "pinned",
        "ignore",
        "alerts",
        "delay",
        "max_pages",
        "max_time",
        "host_concurrency",
        "concurrency",
        "allowed_networks",
    ]
)
def refresh(
    store: StoreOption = None,
    everything: Annotated[bool, Option("--all", help="Every stored page, due or not.")] = False,
    notify: Notify = None,
    own: SpiderArguments = None,
    settings: Settings = None,
    **flags: Any,
) -> None:
    """Revisit the pages that are due, and keep what has changed."""
    arguments = {"store": store_address(store), "refresh": "all" if everything else "due"}
    run(None, as_arguments(flags) | arguments, own, settings, notify)
