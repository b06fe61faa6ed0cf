"""Running a spider from a command."""

from typing import Annotated, Any

from typer import Argument, Exit, Option

from focused.records.errors import FocusedError

Settings = Annotated[list[str] | None, Option("--set", "-s", metavar="NAME=VALUE", help="A Scrapy setting.")]


Notify = Annotated[
    list[str] | None,
    Option(metavar="URL", help="Send a digest to this Apprise URL. By default those in FOCUSED_NOTIFY."),
]
TopicFiles = Annotated[list[str] | None, Argument(metavar="TOPIC", help="Topic files, or the names of ready topics.")]
Spider = Annotated[
    str | None,
    Option(metavar="NAME", help="The spider: a name or a dotted path. By default the store's own, or topic."),
]


SpiderArguments = Annotated[
    list[str] | None, Option("--argument", "-a", metavar="NAME=VALUE", help="An argument for a spider of your own.")
]


def run(
    spider: str | None,
    arguments: dict[str, Any],
    own: list[str] | None,
    settings: list[str] | None,
    notify: list[str] | None = None,
) -> None:
    from focused.scrapy_ext.running import run_named

    overrides = pairs(settings, "--set") | ({"FOCUSED_NOTIFY": " ".join(notify)} if notify else {})
    raise Exit(run_named(spider, pairs(own, "--argument") | arguments, overrides))


def pairs(given: list[str] | None, flag: str) -> dict[str, str]:
    for each in given or ():
        if "=" not in each:
            raise FocusedError(f"{flag} takes NAME=VALUE, not {each!r}")
    return dict(each.split("=", 1) for each in given or ())
